#include "planner/fleet/lane_course.h"

#include "planner/fleet/lane_way.h"
#include "planner/map/graph/lanes.h"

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

/* Steps through the edges that a vehicle is on, or that leave its node. Start with zeros. */
typedef struct {
    uint32_t edge;
    uint32_t end, passed;
} Exit;

static bool next_exit(const LaneEnds *ends, Exit *exit) {
    const Graph *graph = ends->space->graph;
    const Footing *footing = ends->footing;
    const GraphEdge *lane = footing->node == GRAPH_NONE ? &graph->edges[footing->edge] : NULL;
    for (; exit->end <= (lane && lane->from != lane->to); exit->end++, exit->passed = 0) {
        const uint32_t rank = graph->nodes[!lane ? footing->node : exit->end ? lane->to : lane->from].rank;
        while (links_begin(&graph->out, rank) + exit->passed < links_end(&graph->out, rank)) {
            exit->edge = links_begin(&graph->out, rank)[exit->passed++].edge;
            if (!lane || footing_is_on(graph, footing, ends->pose, exit->edge)) {
                return true;
            }
        }
    }
    return false;
}

static bool start_is_closed(const LaneEnds *ends) {
    Terrain *terrain = ends->space->terrain;
    if (ends->footing->node != GRAPH_NONE) {
        return (terrain_moves(terrain, element_cell(ends->footing->node)) & (MOVES_CLOSED | LANE_HAS_EXIT)) ==
               MOVES_CLOSED;
    }
    for (Exit exit = {0}; next_exit(ends, &exit);) {
        if (terrain_is_clear(terrain, edge_cell(ends->space->graph, exit.edge)) ||
            footing_lets_on(ends->space, ends->footing, ends->pose, exit.edge)) {
            return false;
        }
    }
    return true;
}

/* Whether the search itself chooses the first edge. */
static bool starts_on_node(const LaneEnds *ends) {
    return ends->footing->node != GRAPH_NONE && !ends->space->by_stances;
}

/* Steps through the first legs that a way may have. Start with zeros. */
typedef struct {
    Exit exit;
    uint32_t stance, stances_left;
    Terminal terminal;
} Departure;

static bool next_departure(const LaneEnds *ends, Departure *departure) {
    const GraphSpace *space = ends->space;
    for (;;) {
        while (!departure->stances_left) {
            if (!next_exit(ends, &departure->exit)) {
                return false;
            }
            const uint32_t edge = departure->exit.edge;
            const bool open = footing_lets_on(space, ends->footing, ends->pose, edge);
            departure->stances_left = open ? space->graph->edges[edge].stances.count : 0;
        }
        const uint32_t index = departure->exit.edge;
        const GraphEdge *edge = &space->graph->edges[index];
        departure->stance = edge->stances.first + edge->stances.count - departure->stances_left--;
        const Cost turn = footing_turn(space, ends->footing, ends->pose, departure->stance);
        if (turn < COST_INFINITE) {
            const Cost toll = cost_share(lane_toll(space->terrain, space->graph, index, edge->micrometres),
                                         footing_ahead(space->graph, ends->footing, ends->pose, index));
            departure->terminal = (Terminal){graph_space_after(space, departure->stance), turn + toll};
            return true;
        }
    }
}

static void list_starts(const LaneEnds *ends, TerminalList *starts) {
    terminals_restart(starts);
    if (starts_on_node(ends)) {
        terminals_add(starts, (Terminal){ends->space->graph->nodes[ends->footing->node].rank, 0});
        return;
    }
    for (Departure departure = {0}; next_departure(ends, &departure);) {
        terminals_add(starts, departure.terminal);
    }
}

static void add_arrivals(const GraphSpace *space, const Place *goal, TerminalList *roots) {
    const Graph *graph = space->graph;
    const uint32_t rank = graph->nodes[goal->node].rank;
    if (!space->by_stances) {
        terminals_add(roots, (Terminal){rank, 0});
        return;
    }
    for (const Link *link = links_begin(&graph->in, rank); link < links_end(&graph->in, rank); link++) {
        const Span stances = graph->edges[link->edge].stances;
        for (uint32_t i = stances.first; i < stances.first + stances.count; i++) {
            const Cost turn =
                graph_space_turn(space, goal->node, stance_exit(graph, &graph->stances[i]), attitude_of_place(goal));
            if (turn < COST_INFINITE) {
                terminals_add(roots, (Terminal){i, turn});
            }
        }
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
    const bool closed = start_is_closed(&ends);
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
        add_arrivals(ends.space, &ends.goals[i], &navigator->roots);
    }
    navigator->phase = NAVIGATOR_CATCHING_UP;
    return SEARCH_PAUSED;
}

static bool lower(const Navigator *navigator, Search *search, Rect fall, int64_t *work) {
    return graph_space_lower(&navigator->lanes, search, fall, work);
}

static uint32_t stance_to(const LaneEnds *ends, Edge target) {
    Departure departure = {0};
    while (next_departure(ends, &departure) &&
           (departure.terminal.node != target.node || departure.terminal.entry != target.cost)) {
    }
    return departure.stance;
}

static SearchResult take_found(Navigator *navigator, const Search *search) {
    LaneEnds ends;
    find_ends(navigator, &ends);
    size_t count = 0;
    const Edge *legs = search_legs(search, &count);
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
