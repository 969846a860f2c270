/* Lower bounds on distances, from those to and from a few far nodes (Goldberg and Harrelson, 2005). They rest on a
 * graph's own lengths, so they hold where those are shorter than the straight line, and whatever is blocked or made
 * dearer. */
#pragma once

#include "planner/map/graph/graph.h"
#include "planner/search/space.h"

/* Every finished graph needs this before it is searched. False without memory. */
bool landmarks_build(Graph *graph);

/* No way between two nodes with these potentials costs less. */
static inline Cost landmarks_bound(const Graph *graph, const Potentials *from, const Potentials *to) {
    int32_t most = 0;
    for (size_t i = 0; i < GRAPH_POTENTIALS; i++) {
        most = max_i32(most, from->of[i] - to->of[i]);
    }
    return (Cost)most * graph->potential_unit;
}

/* As a space's estimate. */
static inline Cost landmarks_estimate(const Graph *graph, const Potentials *beacon, EdgeSide side,
                                      const Potentials *node) {
    return landmarks_bound(graph, side == EDGES_OUT ? beacon : node, side == EDGES_OUT ? node : beacon);
}
