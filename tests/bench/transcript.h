/* A workload written out as HTTP calls, which tests/bench/http/fleets.py plays to a daemon. Each line is a JSON array:
 * ["upload", "setup" or "timed", method, path below the map, body], ["baseline", name, microseconds], or last of all
 * ["costs", their sum]. Until a file is opened, nothing is written. */
#pragma once

#include "tests/support/yard.h"

/* Ends the program if it cannot. */
void transcript_open(const char *path);

void transcript_close(void);

__attribute__((format(printf, 1, 2))) void transcribe(const char *format, ...);

void transcribe_floor(const Floor *floor, double resolution);
void transcribe_block(Rect area, bool lands);

/* The name needs no escapes in JSON. */
void transcribe_baseline(const char *name, double baseline_us);

/* `unit` is what a Cost of 1 is in a reply. */
void transcribe_costs(Yard *yard, double unit);
