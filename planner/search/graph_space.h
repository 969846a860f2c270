/* A terrain's lanes as a space. Each edge is a leg of its own, with its index as its heading.
 *
 * A node of the space is a graph's node, by rank. Where turns cost something or may be barred, it is a stance that has
 * been driven to its end. */
#pragma once

#include "planner/map/graph/stance.h"
#include "planner/map/terrain.h"
#include "planner/search/search.h"

typedef struct {
    Space space;
    Terrain *terrain; /* borrowed */
    const Graph *graph;
    uint64_t type;
    Cost turn_cost; /* for 45 degrees, or 0 */
    bool by_stances;
} GraphSpace;

GraphSpace graph_space(Terrain *terrain, Cost turn_cost);

/* Where a vehicle is once it has driven a stance. */
Node graph_space_after(const GraphSpace *space, uint32_t stance);

/* The stance of a leg that a backward search has walked. */
uint32_t graph_space_stance(const GraphSpace *space, Edge leg);

/* COST_INFINITE if the turn is barred. */
Cost graph_space_turn(const GraphSpace *space, uint32_t node, Attitude arrival, Attitude departure);

static inline const Adjacency *graph_links(const Graph *graph, EdgeSide side) {
    return side == EDGES_OUT ? &graph->out : &graph->in;
}

static inline bool lane_is_barred(Terrain *terrain, const Graph *graph, uint32_t edge) {
    return terrain_moves(terrain, edge_cell(graph, edge)) & MOVES_BARRED;
}

/* At least 1, since a search needs edges that cost something. `weight` is as a terrain has it. */
static inline Cost lane_cost(uint64_t micrometres, uint32_t weight) {
    return micrometres * (WEIGHT_PLAIN + weight) + !micrometres;
}

/* What an edge costs, barred or not. */
static inline Cost lane_toll(Terrain *terrain, const Graph *graph, uint32_t edge, uint64_t micrometres) {
    return lane_cost(micrometres, terrain_weight(terrain, edge_cell(graph, edge)));
}
