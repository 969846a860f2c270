/* Where one plan searched. It is written by that plan alone, and shared once the plan is over. */
#pragma once

#include "planner/fleet/route.h"
#include "planner/map/grid.h"
#include "planner/search/search.h"

enum { RECORDING_MOST_NODES = 1 << 20, RECORDING_MOST_LEGS = 50000 };

typedef struct {
    Point from, to;
} TreeLeg;

typedef struct {
    Refcount refs;
    Layer *expanded; /* 1 in the cell of each node */
    size_t node_count;
    TreeLeg *legs; /* of a sampled tree; from the budget */
    size_t leg_count;
    bool is_partial; /* a limit was reached, or memory ran out */

    /* Of a session's replan. */
    Frame *frame;
    Trip trip;
    uint64_t map_version;
    RouteStats stats;
} Recording;

/* NULL without memory. */
Recording *recording_new(const Grid *grid, Budget *budget);

/* Both take NULL. */
Recording *recording_retain(Recording *recording);
void recording_release(Recording *recording);

void recording_add(Recording *recording, const SearchStep *step);

/* Ends the recording of this route's replan. It takes the place of `*latest`, unless it expanded nothing. */
void recording_conclude(Recording *recording, const Route *route, RouteStats stats, Recording **latest);
