/* A progress bar on standard error. It shows only on a terminal, and only once a run has taken a second. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double began_s, due_s;
    bool is_on_terminal, is_shown;
} Progress;

double clock_seconds(void);

Progress progress_begin(void);

/* Without a total it shows the count alone. */
void progress_show(Progress *progress, const char *unit, uint64_t done, uint64_t total);
void progress_clear(Progress *progress);
