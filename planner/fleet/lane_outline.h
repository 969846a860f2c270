/* The nodes and edges that a change touches, in a form that rules out most trails at a glance. */
#pragma once

#include "planner/fleet/way.h"

enum { LANE_OUTLINE_WORDS = 1024 };

typedef struct {
    Sieve districts;
    uint32_t first_edge;
    uint64_t elements[LANE_OUTLINE_WORDS]; /* a bit for each, which several may share */
} LaneOutline;

void lane_outline(const GridUpdate *update, LaneOutline *outline);

/* For a way with a trail. False only if neither its goal nor a leg ahead is touched. */
bool lane_outline_meets(const LaneOutline *outline, const Way *way);
