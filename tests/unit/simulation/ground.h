/* The referee's map: what may be driven, and what is shared or gated. Geometry is by brute force, with no code of the
 * planner's. Edges count as straight. */
#pragma once

#include "scripts/simulator/chart.h"

/* From one place to the next, or a single place twice. A ride is its two ends alone. */
typedef struct {
    Location from, to;
} Leg;

static inline Leg leg_at(Location place) {
    return (Leg){place, place};
}

double leg_gap(Leg a, Leg b);

typedef struct {
    const Chart *chart;
    Locations blocks;
    json_t *group_names, *gate_names; /* in a mask, each has the bit of its index */
} Ground;

Ground ground_new(const Chart *chart);
void ground_free(Ground *ground);

void ground_set_blocked(Ground *ground, Location place, bool blocked);

/* Why a vehicle may not drive it, or NULL. */
const char *ground_forbids(const Ground *ground, Leg leg, double radius);

/* Of the lane, and of the place that it ends at. A group admits one vehicle. */
uint64_t ground_groups(const Ground *ground, Leg leg);
uint64_t ground_gates(const Ground *ground, Leg leg);

/* Whether the place is in a gate that is no lift's car. */
bool ground_is_doorway(const Ground *ground, Location place);
