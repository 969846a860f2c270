/* A planner's way, read out in the judge's terms. */
#pragma once

#include "planner/fleet/trace.h"
#include "tests/support/shapes.h"

enum { TRACK_MAX_STOPS = 1024 };

typedef struct {
    size_t count;
    Dot dots[TRACK_MAX_STOPS];
    Pace paces[TRACK_MAX_STOPS]; /* of the leg that ends there */
} Track;

/* As a client is given it. */
void track_read(Track *track, const Way *way, TraceForm form);

void track_read_line(Track *track, const Line *line, const Frame *frame);

/* Every cell of its path, without the straight links from the very start and to the very goal. */
void track_read_cells(Track *track, const Way *way);

/* Whether `whole` ends with the places of `rest`. */
bool track_ends_with(const Track *whole, const Track *rest);

/* Whether a client could tell two ways apart. */
bool ways_look_alike(const Way *a, const Way *b);
