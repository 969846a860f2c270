/* Where on a graph a vehicle is: on a node, on a lane between two, or off them all. */
#pragma once

#include "planner/fleet/trail.h"
#include "planner/fleet/trip.h"
#include "planner/map/graph/nearby.h"

/* What does not apply is GRAPH_NONE. */
typedef struct {
    uint32_t node;
    uint32_t edge;    /* any one of its lane */
    uint32_t came_by; /* the stance that it was last driving, as far as its route tells */
} Footing;

/* The legs that a vehicle is expected on. `trail` may be NULL. */
typedef struct {
    const Trail *trail;
    uint32_t first;
} Expected;

/* Where a pose could mean several, its last node decides; then its route; then which is nearest. */
Footing footing_find(const GraphSpace *space, const Trip *trip, Expected expected);

/* Whether a vehicle on a lane is also on this edge, as it is on both directions of a two-way lane. */
bool footing_is_on(const Graph *graph, const Footing *footing, const Place *pose, uint32_t edge);

/* The first expected leg that it is on or at the start of; at the goal, their number. Or GRAPH_NONE. */
uint32_t footing_leg(const Graph *graph, const Footing *footing, const Place *pose, Expected expected);

/* What turning into a stance costs, on its node or lane. COST_INFINITE if it may not turn so there. */
Cost footing_turn(const GraphSpace *space, const Footing *footing, const Place *pose, uint32_t stance);

/* Whether it may drive on to the end of an edge that leaves its node, or that it is on. */
bool footing_lets_on(const GraphSpace *space, const Footing *footing, const Place *pose, uint32_t edge);

/* The share of such an edge that lies ahead of it. */
double footing_ahead(const Graph *graph, const Footing *footing, const Place *pose, uint32_t edge);

static inline GraphSpace trip_graph_space(const Trip *trip, Terrain *terrain) {
    return graph_space(terrain, vehicle_turn_cost(&trip->vehicle, terrain_frame(terrain)));
}

static inline bool footing_is_off(const Footing *footing) {
    return footing->node == GRAPH_NONE && footing->edge == GRAPH_NONE;
}

static inline Attitude attitude_of_place(const Place *place) {
    return (Attitude){place->has_yaw ? bearing_of_angle(place->yaw) : BEARING_ANY, 0, false};
}

static inline Cost cost_share(Cost cost, double share) {
    return share == 1 ? cost : (Cost)llround((double)cost * share);
}
