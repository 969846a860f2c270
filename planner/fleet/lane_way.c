#include "planner/fleet/lane_way.h"

static bool has_arrived(const Way *way, const Trip *trip) {
    if (trip->position.form == PLACE_NODE) {
        return way->next == way->trail->count;
    }
    const double tolerance = vehicle_tolerance(&trip->vehicle, way->frame) + POINT_EPSILON;
    /* With a loop or a lift between them, near is not there. */
    bool arrived = point_distance(way->start, way->goal) <= tolerance && trip->position.floor == way->goal_place.floor;
    /* Nor is it with an edge of no length to go, by the vehicle's own word: that is a turn, or another job. */
    const bool is_short = trip->position.has_last_node && trip->position.node != way->trail->goal;
    double left = 0;
    for (uint32_t i = way->next; arrived && i < way->trail->count; i++) {
        const double length = lane_way_leg_length(way, i);
        left += length;
        arrived = left <= 2 * tolerance && (length > 0 || !is_short);
    }
    return arrived;
}

bool lane_way_fit(Way *way, const Trip *trip, const GraphSpace *space) {
    const Trail *trail = way->trail;
    const Place *pose = &trip->position;
    Cost turn = cost_of_turn(
        space->turn_cost, bearing_between(attitude_of_place(pose).facing, attitude_of_place(&way->goal_place).facing));
    way->ahead = 1;
    way->cost = 0;
    if (way->next < trail->count) {
        const TrailLeg *leg = &trail->legs[way->next];
        way->ahead = footing_ahead(space->graph, &way->footing, pose, trail->edges[way->next]);
        way->cost = cost_share(leg->toll, way->ahead) + leg->rest;
        turn = footing_turn(space, &way->footing, pose, leg->stance);
    }
    way->turning = turn == COST_INFINITE ? 0 : turn;
    way->status = has_arrived(way, trip) ? WAY_ARRIVED : WAY_OK;
    return turn < COST_INFINITE;
}

/* Moves its footing to the trip's position, and returns the leg there, or GRAPH_NONE. A pose that was taken for a node
 * may next be short of it, so the leg before counts too. */
static uint32_t step_on(Way *way, const Trip *trip, const GraphSpace *space) {
    const Graph *graph = space->graph;
    const Footing before = way->footing;
    const Expected behind = {way->trail, way->next - (way->next && before.node != GRAPH_NONE)};
    Footing *footing = &way->footing;
    *footing = footing_find(space, trip, behind);
    uint32_t leg = footing_leg(graph, footing, &trip->position, (Expected){way->trail, way->next});
    leg = leg == GRAPH_NONE ? footing_leg(graph, footing, &trip->position, behind) : leg;
    if (leg != GRAPH_NONE && footing->node == GRAPH_NONE) {
        footing->came_by = way->trail->legs[leg].stance;
    } else if (leg != GRAPH_NONE && leg > way->next) {
        footing->came_by = way->trail->legs[leg - 1].stance;
    } else if (footing->node == before.node && footing->edge == before.edge) {
        footing->came_by = before.came_by;
    }
    return leg;
}

bool lane_way_advance(Way *way, const Trip *trip, Terrain *terrain) {
    const GraphSpace space = trip_graph_space(trip, terrain);
    const Way before = *way;
    const uint32_t leg = step_on(way, trip, &space);
    way->start = place_metres(&trip->position);
    if (leg == GRAPH_NONE) {
        /* Its status is planned again, and is news only if it is another. */
        way->contested = true;
        return !way->trail;
    }
    way->next = leg;
    const bool turns_onto = lane_way_fit(way, trip, &space);
    /* What lies behind a vehicle is not kept up to date, and on a lane it may have other choices than on a node. */
    way->contested |=
        !turns_onto || space.by_stances || leg < before.next || (leg == before.next && way->ahead > before.ahead);
    return true;
}

bool lane_way_inherit(Way *way, const Way *last, const Trip *trip, Terrain *terrain) {
    if (!way->frame || !way->frame->graph || way->frame != last->frame) {
        return false;
    }
    const GraphSpace space = trip_graph_space(trip, terrain);
    Way probe = *last;
    step_on(&probe, trip, &space);
    if (probe.footing.came_by == GRAPH_NONE) {
        return false;
    }
    way->footing = probe.footing;
    return true;
}

void lane_way_recall(Way *way, const Trip *trip) {
    const Graph *graph = way->frame->graph;
    Footing *footing = &way->footing;
    if (graph && trip->came_by && trip->came_by <= graph->stance_count && !footing_is_off(footing)) {
        const uint32_t edge = graph->stances[trip->came_by - 1].edge;
        const bool fits = footing->node == GRAPH_NONE ? footing_is_on(graph, footing, &trip->position, edge)
                                                      : graph->edges[edge].to == footing->node;
        footing->came_by = fits ? trip->came_by - 1 : GRAPH_NONE;
    }
}

bool lane_ways_alike(const Way *a, const Way *b) {
    const uint32_t count = a->trail->count - a->next;
    bool alike = count == b->trail->count - b->next && a->trail->goal == b->trail->goal && a->ahead == b->ahead;
    for (uint32_t i = 0; alike && a->trail != b->trail && i < count; i++) {
        const TrailLeg *one = &a->trail->legs[a->next + i];
        const TrailLeg *other = &b->trail->legs[b->next + i];
        alike = one->stance == other->stance && pace_equal(one->pace, other->pace);
    }
    return alike;
}
