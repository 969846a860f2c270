#include "tests/bench/samples.h"

#include "planner/array.h"

#include <math.h>
#include <time.h>

double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void samples_add(Samples *samples, double value) {
    samples->values = array_grow(samples->values, samples->count, &samples->capacity, sizeof value);
    if (!samples->values) {
        abort();
    }
    samples->values[samples->count++] = value;
    samples->sum += value;
}

double samples_mean(const Samples *samples) {
    return samples->sum / (double)samples->count;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double samples_percentile(Samples *samples, size_t percent) {
    if (!samples->count) {
        return NAN;
    }
    qsort(samples->values, samples->count, sizeof(double), ascending);
    return samples->values[(samples->count - 1) * percent / 100];
}

void samples_free(Samples *samples) {
    free(samples->values);
}
