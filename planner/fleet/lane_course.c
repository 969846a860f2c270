#include "planner/fleet/lane_course.h"

#include "planner/fleet/lane_ends.h"
#include "planner/fleet/lane_way.h"

/* A replan's ends. */
typedef struct {
    Navigator *navigator;
    const GraphSpace *space;
    const Footing *footing;
    const Place *pose;
    Place goals[STATION_MAX_PLACES]; /* the nodes that are open */
    size_t goal_count;
    Potentials potentials; /* the greatest of all its goals, open or not */
} LaneEnds;

static void prepare(Navigator *navigator) {
    navigator->lanes = trip_graph_space(trip_of(navigator), navigator->replan.terrain);
    navigator->space = &navigator->lanes.space;
    if (old_way(navigator)->frame) {
        navigator->way.footing = old_way(navigator)->footing;
    }
}

static SearchResult finish_with(Navigator *navigator, WayStatus status) {
    way_clear(&navigator->way, status);
    return SEARCH_FOUND;
}

static void find_ends(Navigator *navigator, LaneEnds *ends) {
    const Trip *trip = trip_of(navigator);
    Terrain *terrain = navigator->replan.terrain;
    const Graph *graph = navigator->lanes.graph;
    ends->navigator = navigator;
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
}

static const Place *goal_at(const LaneEnds *ends, uint32_t node) {
    for (const Place *goal = ends->goals; goal < ends->goals + ends->goal_count; goal++) {
        if (goal->node == node) {
            return goal;
        }
    }
    return NULL;
}

/* Whether the search itself chooses the first edge. */
static bool starts_on_node(const LaneEnds *ends) {
    return ends->footing->node != GRAPH_NONE && !ends->space->by_stances;
}

static LaneStart first_start(const LaneEnds *ends) {
    return (LaneStart){.space = ends->space, .footing = ends->footing, .pose = ends->pose};
}

static void list_starts(const LaneEnds *ends, TerminalList *starts) {
    terminals_restart(starts);
    if (starts_on_node(ends)) {
        terminals_add(starts, (Terminal){ends->space->graph->nodes[ends->footing->node].rank, 0});
        return;
    }
    for (LaneStart start = first_start(ends); lane_start_next(&start);) {
        terminals_add(starts, start.terminal);
    }
}

/* Makes a trail whose stances are set the best way so far, if it can be driven. It takes the trail. */
static void take_trail(const LaneEnds *ends, Trail *trail, const Place *goal) {
    Way *way = &ends->navigator->way;
    trail->goal = goal->node;
    trail->goals = ends->potentials;
    trail_price(trail, ends->space, attitude_of_place(goal));
    Way taken = *way;
    taken.trail = trail;
    taken.next = 0;
    taken.goal_place = *goal;
    taken.goal = place_metres(goal);
    if (lane_way_fit(&taken, trip_of(ends->navigator), ends->space) && taken.cost < COST_INFINITE &&
        (!trail->count || footing_lets_on(ends->space, ends->footing, ends->pose, trail->edges[0]))) {
        trail_release(way->trail);
        *way = taken;
    } else {
        trail_release(trail);
    }
}

/* False without memory. */
static bool take_old_trail(const LaneEnds *ends) {
    const Way *old = old_way(ends->navigator);
    const Place *goal = old->trail ? goal_at(ends, old->trail->goal) : NULL;
    if (!goal ||
        footing_leg(ends->space->graph, ends->footing, ends->pose, (Expected){old->trail, old->next}) != old->next) {
        return true;
    }
    Trail *trail = trail_new(old->trail->count - old->next);
    for (uint32_t i = 0; trail && i < trail->count; i++) {
        trail->legs[i].stance = old->trail->legs[old->next + i].stance;
    }
    if (trail) {
        take_trail(ends, trail, goal);
    }
    return trail != NULL;
}

static SearchResult stay(const LaneEnds *ends, const Place *goal) {
    Trail *trail = trail_new(0);
    if (trail) {
        take_trail(ends, trail, goal);
    }
    return trail ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

static SearchResult ask(Navigator *navigator, int64_t *work) {
    if (footing_is_off(&navigator->way.footing)) {
        return finish_with(navigator, WAY_OFF_ROUTE);
    }
    LaneEnds ends;
    find_ends(navigator, &ends);
    const bool closed = lane_start_is_closed(ends.space, ends.footing, ends.pose);
    if (closed || !ends.goal_count) {
        return finish_with(navigator, closed ? WAY_START_BLOCKED : WAY_GOAL_BLOCKED);
    }
    const Place *reached = goal_at(&ends, ends.footing->node);
    if (reached) {
        return stay(&ends, reached);
    }
    if (!take_old_trail(&ends)) {
        return SEARCH_NO_MEMORY;
    }
    *work -= (int64_t)way_steps(&navigator->way) / 2;
    if (keeps_old_way(navigator)) {
        return SEARCH_FOUND;
    }
    list_starts(&ends, &navigator->starts);
    terminals_restart(&navigator->roots);
    for (size_t i = 0; i < ends.goal_count; i++) {
        lane_add_arrivals(ends.space, &ends.goals[i], &navigator->roots);
    }
    navigator->phase = NAVIGATOR_CATCHING_UP;
    return SEARCH_PAUSED;
}

static bool lower(const Navigator *navigator, Search *search, Rect fall, int64_t *work) {
    return graph_space_lower(&navigator->lanes, search, fall, work);
}

static uint32_t stance_to(const LaneEnds *ends, Edge target) {
    LaneStart start = first_start(ends);
    while (lane_start_next(&start) && (start.terminal.node != target.node || start.terminal.entry != target.cost)) {
    }
    return start.stance;
}

static SearchResult take_found(Navigator *navigator, const Edge *legs, size_t count) {
    LaneEnds ends;
    find_ends(navigator, &ends);
    const size_t skipped = starts_on_node(&ends);
    Trail *trail = trail_new((uint32_t)(count - skipped));
    if (!trail) {
        return SEARCH_NO_MEMORY;
    }
    for (size_t i = skipped; i < count; i++) {
        trail->legs[i - skipped].stance = i ? graph_space_stance(ends.space, legs[i]) : stance_to(&ends, legs[i]);
    }
    take_trail(&ends, trail,
               goal_at(&ends, cell_element(navigator->space->place(navigator->space, legs[count - 1].node))));
    return SEARCH_FOUND;
}

const Course LANE_COURSE = {prepare, ask, NULL, lower, take_found, finish_with};
