#include "planner/search/graph_space.h"

#include "planner/search/landmarks.h"

static uint32_t node_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const GraphSpace *lanes = (const GraphSpace *)space;
    const Graph *graph = lanes->graph;
    const Adjacency *links = graph_links(graph, side);
    uint32_t count = 0;
    for (const Link *link = links_begin(links, node); link < links_end(links, node); link++) {
        edges[count] = (Edge){link->rank, link->edge, lane_toll(lanes->terrain, graph, link->edge, link->micrometres)};
        count += !lane_is_barred(lanes->terrain, graph, link->edge);
    }
    return count;
}

Cost graph_space_turn(const GraphSpace *space, uint32_t node, Attitude arrival, Attitude departure) {
    const uint32_t angle = space->by_stances ? graph_turn(space->graph, node, space->type, arrival, departure) : 0;
    return angle == TURN_BARRED ? COST_INFINITE : cost_of_turn(space->turn_cost, angle);
}

/* An edge of this space is a turn and the stance after it. The stance before it may be barred, since a vehicle can be
 * on a lane that is closed behind it. */
static uint32_t stance_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const GraphSpace *lanes = (const GraphSpace *)space;
    const Graph *graph = lanes->graph;
    const Stance *own = &graph->stances[node];
    const GraphEdge *own_edge = &graph->edges[own->edge];
    const uint32_t joint = side == EDGES_OUT ? own_edge->to : own_edge->from;
    const uint32_t rank = graph->nodes[joint].rank;
    const Adjacency *links = graph_links(graph, side);
    uint32_t count = 0;
    for (const Link *link = links_begin(links, rank); link < links_end(links, rank); link++) {
        const uint32_t driven = side == EDGES_OUT ? link->edge : own->edge;
        const Span others =
            lane_is_barred(lanes->terrain, graph, driven) ? (Span){0} : graph->edges[link->edge].stances;
        const Cost toll = lane_toll(lanes->terrain, graph, driven, graph->edges[driven].micrometres);
        for (uint32_t i = others.first; i < others.first + others.count; i++) {
            const Stance *before = side == EDGES_OUT ? own : &graph->stances[i];
            const Stance *after = side == EDGES_OUT ? &graph->stances[i] : own;
            const Cost turn = graph_space_turn(lanes, joint, stance_exit(graph, before), stance_entry(graph, after));
            edges[count] = (Edge){i, driven, toll + turn};
            count += turn < COST_INFINITE;
        }
    }
    return count;
}

static uint32_t rank_of(const GraphSpace *space, Node node) {
    return space->by_stances ? space->graph->stances[node].end_rank : node;
}

static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    const GraphSpace *lanes = (const GraphSpace *)space;
    const Potentials *potentials = lanes->graph->potentials;
    return landmarks_estimate(lanes->graph, &potentials[rank_of(lanes, beacon->node)], side,
                              &potentials[rank_of(lanes, node)]);
}

static Cell place(const Space *space, Node node) {
    const GraphSpace *lanes = (const GraphSpace *)space;
    return element_cell(lanes->graph->ranked[rank_of(lanes, node)]);
}

GraphSpace graph_space(Terrain *terrain, Cost turn_cost) {
    const Graph *graph = terrain_frame(terrain)->graph;
    const bool by_stances = turn_cost || graph->bars_turns;
    const Space space = {.last_node = by_stances ? graph->stance_count : graph->node_count,
                         .max_degree = by_stances ? graph->most_stances : graph->most_links,
                         .edges = by_stances ? stance_edges : node_edges,
                         .straight_on = never_straight,
                         .estimate = estimate,
                         .place = place};
    return (GraphSpace){space, terrain, graph, graph_type_bit(graph, &terrain->profile.type), turn_cost, by_stances};
}

Node graph_space_after(const GraphSpace *space, uint32_t stance) {
    return space->by_stances ? stance : space->graph->stances[stance].end_rank;
}

uint32_t graph_space_stance(const GraphSpace *space, Edge leg) {
    return space->by_stances ? leg.node : space->graph->edges[leg.heading].stances.first;
}
