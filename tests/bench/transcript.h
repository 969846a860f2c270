/* A workload written out as HTTP calls, which tests/bench/http/fleets.py plays to a daemon. Each line is a JSON array:
 * ["setup" or "timed", method, path below the map, body], or ["baseline", microseconds, the sum of all costs].
 * Until a file is opened, nothing is written. */
#pragma once

#include "tests/support/yard.h"

/* Ends the program if it cannot. */
void transcript_open(const char *path);

__attribute__((format(printf, 1, 2))) void transcribe(const char *format, ...);

void transcribe_floor(const Floor *floor, double resolution);

/* `unit` is the length of a cell. */
void transcribe_baseline(Yard *yard, double baseline_us, double unit);
