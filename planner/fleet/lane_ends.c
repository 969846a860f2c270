#include "planner/fleet/lane_ends.h"

#include "planner/map/graph/lanes.h"

/* Steps through the edges that a vehicle is on, or that leave its node. */
static bool next_exit(LaneStart *start) {
    const Graph *graph = start->space->graph;
    const Footing *footing = start->footing;
    const GraphEdge *lane = footing->node == GRAPH_NONE ? &graph->edges[footing->edge] : NULL;
    for (; start->end <= (lane && lane->from != lane->to); start->end++, start->passed = 0) {
        const uint32_t rank = graph->nodes[!lane ? footing->node : start->end ? lane->to : lane->from].rank;
        while (links_begin(&graph->out, rank) + start->passed < links_end(&graph->out, rank)) {
            start->edge = links_begin(&graph->out, rank)[start->passed++].edge;
            if (!lane || footing_is_on(graph, footing, start->pose, start->edge)) {
                return true;
            }
        }
    }
    return false;
}

bool lane_start_is_closed(const GraphSpace *space, const Footing *footing, const Place *pose) {
    Terrain *terrain = space->terrain;
    if (footing->node != GRAPH_NONE) {
        return (terrain_moves(terrain, element_cell(footing->node)) & (MOVES_CLOSED | LANE_HAS_EXIT)) == MOVES_CLOSED;
    }
    for (LaneStart start = {.space = space, .footing = footing, .pose = pose}; next_exit(&start);) {
        if (terrain_is_clear(terrain, edge_cell(space->graph, start.edge)) ||
            footing_lets_on(space, footing, pose, start.edge)) {
            return false;
        }
    }
    return true;
}

bool lane_start_next(LaneStart *start) {
    const GraphSpace *space = start->space;
    for (;;) {
        while (!start->stances_left) {
            if (!next_exit(start)) {
                return false;
            }
            const bool open = footing_lets_on(space, start->footing, start->pose, start->edge);
            start->stances_left = open ? space->graph->edges[start->edge].stances.count : 0;
        }
        const GraphEdge *edge = &space->graph->edges[start->edge];
        start->stance = edge->stances.first + edge->stances.count - start->stances_left--;
        const Cost turn = footing_turn(space, start->footing, start->pose, start->stance);
        if (turn < COST_INFINITE) {
            const Cost toll = cost_share(lane_toll(space->terrain, space->graph, start->edge, edge->micrometres),
                                         footing_ahead(space->graph, start->footing, start->pose, start->edge));
            start->terminal = (Terminal){graph_space_after(space, start->stance), turn + toll};
            return true;
        }
    }
}

bool lane_arrival_next(LaneArrival *arrival) {
    const GraphSpace *space = arrival->space;
    const Graph *graph = space->graph;
    const uint32_t rank = graph->nodes[arrival->node].rank;
    if (!space->by_stances) {
        arrival->terminal = (Terminal){rank, 0};
        return !arrival->passed++;
    }
    const Link *links = links_begin(&graph->in, rank);
    while (arrival->stances_left || links + arrival->passed < links_end(&graph->in, rank)) {
        arrival->passed += !arrival->stances_left;
        const Span stances = graph->edges[links[arrival->passed - 1].edge].stances;
        arrival->stances_left = (arrival->stances_left ? arrival->stances_left : stances.count) - 1;
        const uint32_t stance = stances.first + stances.count - 1 - arrival->stances_left;
        const Attitude attitude = stance_exit(graph, &graph->stances[stance]);
        arrival->terminal = (Terminal){stance, graph_space_turn(space, arrival->node, attitude, arrival->departure)};
        if (arrival->terminal.entry < COST_INFINITE) {
            return true;
        }
    }
    return false;
}

void lane_add_arrivals(const GraphSpace *space, const Place *goal, TerminalList *roots) {
    for (LaneArrival arrival = {space, goal->node, .departure = attitude_of_place(goal)};
         lane_arrival_next(&arrival);) {
        terminals_add(roots, arrival.terminal);
    }
}
