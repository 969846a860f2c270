/* An aisle is a run of stances from one junction to the next, with no choice on the way. Every stance is in one aisle,
 * which may hold nothing else.
 *
 * A node inside an aisle has one edge in and one out, or lies between two neighbours on a two-way lane. There a vehicle
 * could turn back, but only where that gains nothing over not coming so far. */
#pragma once

#include "planner/map/graph/graph.h"
#include "planner/map/graph/sieve.h"

/* Needs the stances. False without memory. */
bool aisles_build(Graph *graph);

/* Steps through the aisles of the edges in some areas, with repeats. Start with the first three, and zeros. */
typedef struct {
    const Graph *graph;
    const Rect *areas;
    size_t area_count;
    uint32_t aisle;
    Span elements, stances; /* those still to come */
} ChangedAisles;

bool changed_aisles_next(ChangedAisles *changed);

static inline bool rank_is_junction(const Graph *graph, uint32_t rank) {
    return graph->aisles.junctions[rank] != GRAPH_NONE;
}

/* The first stance of an edge; at a node inside an aisle, its only one. */
static inline const Stance *edge_stance(const Graph *graph, uint32_t edge) {
    return &graph->stances[graph->edges[edge].stances.first];
}

/* Steps that lie close together mostly share one, and there are no more than a sieve tells apart. */
static inline uint32_t step_district(const Graph *graph, uint32_t step) {
    return (uint32_t)(step * graph->aisles.district_scale >> 32U);
}
