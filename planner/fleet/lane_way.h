/* A way on a graph. */
#pragma once

#include "planner/fleet/way.h"

/* Sets all that follows from its trail, `next` and footing. False if the vehicle may not turn onto the trail. */
bool lane_way_fit(Way *way, const Trip *trip, const GraphSpace *space);

/* As way_advance. Its footing is the new one whatever the result. */
bool lane_way_advance(Way *way, const Trip *trip, Terrain *terrain);

/* Gives a way that was planned by itself what the vehicle's last one knows of how it came there. True if that is
 * anything, since the way may then be one that it cannot turn onto. */
bool lane_way_inherit(Way *way, const Way *last, const Trip *trip, Terrain *terrain);

/* Takes what a stored trip knows of that, if it fits its footing. */
void lane_way_recall(Way *way, const Trip *trip);

/* Both have trails. */
bool lane_ways_alike(const Way *a, const Way *b);

/* The metres that are left of a leg. */
static inline double lane_way_leg_length(const Way *way, uint32_t leg) {
    return trail_step(way->trail, way->frame->graph, leg)->length * (leg == way->next ? way->ahead : 1);
}
