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

/* As grid_space_lower. */
bool graph_space_lower(const GraphSpace *space, Search *search, Rect area, int64_t *work);

static inline bool lane_is_barred(Terrain *terrain, const Graph *graph, uint32_t edge) {
    return terrain_moves(terrain, edge_cell(graph, edge)) & MOVES_BARRED;
}

/* What an edge costs, barred or not. At least 1, since a search needs edges that cost something. */
static inline Cost lane_toll(Terrain *terrain, const Graph *graph, uint32_t edge, uint64_t micrometres) {
    return micrometres * (WEIGHT_PLAIN + terrain_weight(terrain, edge_cell(graph, edge))) + !micrometres;
}
