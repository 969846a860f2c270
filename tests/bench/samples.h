#pragma once

#include <stddef.h>

/* Zero is empty. */
typedef struct {
    double *values;
    size_t count, capacity;
    double sum;
} Samples;

/* This thread's CPU time would cost a system call, which is as long as a short replan. So this is the wall clock. */
double now_us(void);

void samples_add(Samples *samples, double value);
double samples_mean(const Samples *samples);
double samples_percentile(Samples *samples, size_t percent);
void samples_free(Samples *samples);
