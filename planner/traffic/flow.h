/* What the fleet's own routes add to the cost of each link. Driving against a flow costs more, so aisles become one-way
 * as they get busy, in whichever directions the trips call for; and so does a crowded place. Compare Chen et al.,
 * "Traffic Flow Optimisation for Lifelong Multi-Agent Path Finding" (AAAI 2024), which counts exact paths. This keeps a
 * running mean of recent trips, and each trip keeps the surcharges that it began with. */
#pragma once

#include "planner/traffic/network.h"

enum { SURCHARGE_SHIFT = 4 };

/* For each link, in sixteenths of its toll. Immutable. */
typedef struct {
    size_t users;
    uint16_t of[];
} Surcharges;

typedef struct {
    const Network *network;
    float *trips, *waits; /* for each link */
    bool *is_against;     /* likewise: it goes against the direction that suits the layout */
    float *loads;         /* scratch, for each spot */
    double trip_count, step_count, beats;
    size_t fresh_trips;
    Surcharges *surcharges;
} Flow;

/* False without memory. Free it whatever the result. */
bool flow_init(Flow *flow, const Network *network);
void flow_free(Flow *flow);

/* `fleet` is the number of vehicles that are under way. */
void flow_add_trip(Flow *flow, const Itinerary *itinerary, size_t fleet);

/* A vehicle has waited so many beats for a link. */
static inline void flow_add_wait(Flow *flow, uint32_t link, double beats) {
    flow->waits[link] += (float)beats;
}

Surcharges *surcharges_retain(Surcharges *surcharges);
void surcharges_release(Surcharges *surcharges);
