#include "planner/fleet/lane_course.h"

#include "planner/fleet/lane_ends.h"
#include "planner/fleet/lane_ramps.h"
#include "planner/fleet/lane_way.h"

/* A plan that is cut short may end on any node. */
static void prepare(Navigator *navigator) {
    const Tactics *tactics = navigator->replan.tactics;
    navigator->lanes = aisle_space(trip_graph_space(trip_of(navigator), navigator->replan.terrain),
                                   !tactics || !tactics_cut_short(tactics), &navigator->way.watch.hindrances);
    navigator->space = aisle_space_to_search(&navigator->lanes);
    if (old_way(navigator)->frame) {
        navigator->way.footing = old_way(navigator)->footing;
        navigator->way.watch = old_way(navigator)->watch;
    }
}

static SearchResult finish_with(Navigator *navigator, WayStatus status) {
    way_clear(&navigator->way, status);
    return SEARCH_FOUND;
}

static void find_ends(const Navigator *navigator, LaneEnds *ends) {
    const Trip *trip = trip_of(navigator);
    Terrain *terrain = navigator->replan.terrain;
    const Graph *graph = navigator->lanes.ground.graph;
    ends->space = &navigator->lanes;
    ends->footing = &navigator->way.footing;
    ends->pose = &trip->position;
    ends->goal_count = 0;
    const size_t count = trip_goal_nodes(trip, terrain->grid, ends->goals);
    for (size_t i = 0; i < count; i++) {
        const Place goal = ends->goals[i];
        const Potentials *own = &graph->potentials[graph->nodes[goal.node].rank];
        for (size_t k = 0; k < GRAPH_POTENTIALS; k++) {
            ends->potentials.of[k] = i ? max_i32(ends->potentials.of[k], own->of[k]) : own->of[k];
        }
        ends->goals[ends->goal_count] = goal;
        ends->goal_count += terrain_is_clear(terrain, element_cell(goal.node));
    }
    ends->has_closed_goal = ends->goal_count < count;
}

static const Place *goal_at(const LaneEnds *ends, uint32_t node) {
    for (const Place *goal = ends->goals; goal < ends->goals + ends->goal_count; goal++) {
        if (goal->node == node) {
            return goal;
        }
    }
    return NULL;
}

static void add_root(void *context, const Ramp *ramp) {
    terminals_add(&((Navigator *)context)->roots, ramp->terminal);
}

/* Each start adds to the work of every estimate, and turning back seldom gives a new one. */
static void add_start(void *context, const Ramp *ramp) {
    Navigator *navigator = context;
    TerminalList *starts = &navigator->starts;
    for (size_t i = 0; ramp->steps[1].count && i < starts->count; i++) {
        if (starts->items[i].node == ramp->terminal.node && starts->items[i].entry <= ramp->terminal.entry) {
            return;
        }
    }
    terminals_add(starts, ramp->terminal);
    if (ramp->goal) {
        terminals_add(&navigator->roots, (Terminal){ramp->terminal.node, 0});
    }
}

/* Makes a trail the best way so far, if it can be driven from that leg. It takes the trail. */
static void follow(Navigator *navigator, Trail *trail, uint32_t next, const Place *goal) {
    const GraphSpace *ground = &navigator->lanes.ground;
    const Trip *trip = trip_of(navigator);
    Way *way = &navigator->way;
    Way taken = *way;
    taken.trail = trail;
    taken.next = next;
    taken.watch.districts = trail->districts;
    taken.goal_place = *goal;
    taken.goal = place_metres(goal);
    if (lane_way_fit(&taken, trip, ground) && taken.cost < COST_INFINITE &&
        (next == trail->count || footing_lets_on(ground, &way->footing, &trip->position, trail->edges[next]))) {
        trail_release(way->trail);
        *way = taken;
    } else {
        trail_release(trail);
    }
}

/* The same for a new trail, whose steps are set. */
static void take_trail(Navigator *navigator, const LaneEnds *ends, Trail *trail, const Place *goal) {
    trail->goal = goal->node;
    trail->goals = ends->potentials;
    trail_price(trail, &ends->space->ground, attitude_of_place(goal));
    follow(navigator, trail, 0, goal);
}

/* False without memory. */
static bool take_old_trail(Navigator *navigator, const LaneEnds *ends) {
    const Way *old = old_way(navigator);
    const Graph *graph = ends->space->ground.graph;
    const Place *goal = old->trail ? goal_at(ends, old->trail->goal) : NULL;
    if (!goal || footing_leg(graph, ends->footing, ends->pose, (Expected){old->trail, old->next}) != old->next) {
        return true;
    }
    /* A contested way may have gone back to legs whose prices were not kept up to date. */
    if (!(navigator->replan.concern & CONCERN_OWN_COST) && !old->contested) {
        follow(navigator, trail_retain(old->trail), old->next, &old->goal_place);
        return true;
    }
    if (trail_is_barred(old->trail, &ends->space->ground, old->next + 1)) {
        return true;
    }
    Trail *trail = trail_new(old->trail->count - old->next);
    for (uint32_t i = 0; trail && i < trail->count; i++) {
        trail->legs[i].step = old->trail->legs[old->next + i].step;
    }
    if (trail) {
        take_trail(navigator, ends, trail, goal);
    }
    return trail != NULL;
}

static SearchResult stay(Navigator *navigator, const LaneEnds *ends, const Place *goal) {
    Trail *trail = trail_new(0);
    if (trail) {
        take_trail(navigator, ends, trail, goal);
    }
    return trail ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

/* Begins the way's hindrances with those of the searches that are kept, and those that its ramps may meet. */
static void heed_ends(const Navigator *navigator, const LaneEnds *ends) {
    const AisleSpace *space = ends->space;
    const Footing *footing = ends->footing;
    if (ends->has_closed_goal) {
        *space->hindrances = SIEVE_FULL;
    } else if (!race_bytes(&navigator->race)) {
        *space->hindrances = (Sieve){0};
    }
    if (footing->node != GRAPH_NONE) {
        aisle_space_heed(space, footing->node, EDGES_OUT);
    } else {
        aisle_space_heed(space, space->ground.graph->edges[footing->edge].from, EDGES_OUT);
        aisle_space_heed(space, space->ground.graph->edges[footing->edge].to, EDGES_OUT);
    }
    for (size_t i = 0; i < ends->goal_count; i++) {
        aisle_space_heed(space, ends->goals[i].node, EDGES_IN);
    }
}

static SearchResult ask(Navigator *navigator, int64_t *work) {
    if (footing_is_off(&navigator->way.footing)) {
        return finish_with(navigator, WAY_OFF_ROUTE);
    }
    LaneEnds ends;
    find_ends(navigator, &ends);
    const bool closed = lane_start_is_closed(&ends.space->ground, ends.footing, ends.pose);
    if (closed || !ends.goal_count) {
        return finish_with(navigator, closed ? WAY_START_BLOCKED : WAY_GOAL_BLOCKED);
    }
    const Place *reached = goal_at(&ends, ends.footing->node);
    if (reached) {
        return stay(navigator, &ends, reached);
    }
    if (!take_old_trail(navigator, &ends)) {
        return SEARCH_NO_MEMORY;
    }
    *work -= (int64_t)way_steps(&navigator->way) / 2;
    if (keeps_old_way(navigator)) {
        return SEARCH_FOUND;
    }
    heed_ends(navigator, &ends);
    terminals_restart(&navigator->starts);
    terminals_restart(&navigator->roots);
    ramps_from_start(&ends, add_start, navigator);
    ramps_to_goals(&ends, add_root, navigator);
    navigator->phase = NAVIGATOR_CATCHING_UP;
    return SEARCH_PAUSED;
}

static bool lower(const Navigator *navigator, Search *search, Rect fall, int64_t *work) {
    return aisle_space_lower(&navigator->lanes, search, fall, work);
}

/* The context is the best so far, which has the node that is wanted. */
static void keep_cheapest(void *context, const Ramp *ramp) {
    Ramp *best = context;
    if (ramp->terminal.node == best->terminal.node && ramp->terminal.entry < best->terminal.entry) {
        *best = *ramp;
    }
}

/* Returns the leg after them. */
static TrailLeg *lay_steps(TrailLeg *legs, Span steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        legs[i].step = steps.first + i;
    }
    return legs + steps.count;
}

static SearchResult take_found(Navigator *navigator, const Edge *legs, size_t count) {
    LaneEnds ends;
    find_ends(navigator, &ends);
    Ramp on = {.terminal = {legs[0].node, COST_INFINITE}};
    Ramp off = {.terminal = {legs[count - 1].node, COST_INFINITE}};
    ramps_from_start(&ends, keep_cheapest, &on);
    ramps_to_goals(&ends, keep_cheapest, &off);
    const Place *goal = on.goal ? on.goal : off.goal;
    uint32_t steps = on.steps[0].count + on.steps[1].count + off.steps[0].count;
    for (size_t i = 1; i < count; i++) {
        steps += aisle_space_leg(ends.space, legs[i]).count;
    }
    Trail *trail = goal && on.terminal.entry < COST_INFINITE ? trail_new(steps) : NULL;
    if (!trail) {
        return SEARCH_NO_MEMORY;
    }
    TrailLeg *next = lay_steps(lay_steps(trail->legs, on.steps[0]), on.steps[1]);
    for (size_t i = 1; i < count; i++) {
        next = lay_steps(next, aisle_space_leg(ends.space, legs[i]));
    }
    lay_steps(next, off.steps[0]);
    take_trail(navigator, &ends, trail, goal);
    return SEARCH_FOUND;
}

const Course LANE_COURSE = {prepare, ask, NULL, lower, take_found, finish_with};
