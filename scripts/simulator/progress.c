#include "scripts/simulator/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define REDRAW_S 0.2

static const char FULL_BAR[] = "##############################";

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Progress progress_begin(void) {
    const double now_s = clock_seconds();
    return (Progress){.began_s = now_s, .due_s = now_s + 1, .is_on_terminal = isatty(STDERR_FILENO)};
}

void progress_show(Progress *progress, const char *unit, uint64_t done, uint64_t total) {
    const double now_s = clock_seconds();
    if (!progress->is_on_terminal || now_s < progress->due_s) {
        return;
    }
    progress->due_s = now_s + REDRAW_S;
    progress->is_shown = true;
    if (!total) {
        fprintf(stderr, CLEAR_LINE "%" PRIu64 " %s", done, unit);
        return;
    }
    const int width = (int)sizeof FULL_BAR - 1;
    fprintf(stderr, CLEAR_LINE "[%-*.*s] %" PRIu64 " of %" PRIu64 " %s, %.0f s", width,
            (int)((uint64_t)width * done / total), FULL_BAR, done, total, unit, now_s - progress->began_s);
}

void progress_clear(Progress *progress) {
    if (progress->is_shown) {
        fputs(CLEAR_LINE, stderr);
        progress->is_shown = false;
    }
}
