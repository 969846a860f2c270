/* How a vehicle and its goals join a space of aisles: by the part of an aisle that lies between them and a junction. */
#pragma once

#include "planner/fleet/footing.h"
#include "planner/search/aisle_space.h"

/* A replan's ends. */
typedef struct {
    const AisleSpace *space;
    const Footing *footing;
    const Place *pose;
    Place goals[STATION_MAX_PLACES]; /* the nodes that are open */
    size_t goal_count;
    bool has_closed_goal;
    Potentials potentials; /* the greatest of all its goals, open or not */
} LaneEnds;

typedef struct {
    Terminal terminal;
    Span steps[2];     /* one after the other; the second only if it turns back at its first node */
    const Place *goal; /* where it ends, unless that is a junction on the way */
} Ramp;

typedef void RampVisitor(void *context, const Ramp *ramp);

/* The vehicle is not on a goal. A ramp from it that has a goal ends at a berth, and costs all of that way. */
void ramps_from_start(const LaneEnds *ends, RampVisitor *visit, void *context);

void ramps_to_goals(const LaneEnds *ends, RampVisitor *visit, void *context);
