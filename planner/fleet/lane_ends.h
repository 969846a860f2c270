/* How a vehicle and a goal join a graph's space. */
#pragma once

#include "planner/fleet/footing.h"
#include "planner/search/terminals.h"

/* Steps through the first legs that a way may have. Start with the first three, and zeros. */
typedef struct {
    const GraphSpace *space;
    const Footing *footing;
    const Place *pose;
    uint32_t stance;
    Terminal terminal;
    uint32_t edge, end, passed, stances_left;
} LaneStart;

bool lane_start_next(LaneStart *start);
bool lane_start_is_closed(const GraphSpace *space, const Footing *footing, const Place *pose);

/* Steps through the nodes of the space that are on a node of the graph, each with the cost of turning there to face as
 * `departure`. Start with the first three, and zeros. */
typedef struct {
    const GraphSpace *space;
    uint32_t node;
    Attitude departure;
    Terminal terminal;
    uint32_t passed, stances_left;
} LaneArrival;

bool lane_arrival_next(LaneArrival *arrival);

void lane_add_arrivals(const GraphSpace *space, const Place *goal, TerminalList *roots);
