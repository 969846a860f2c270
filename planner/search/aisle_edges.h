/* A graph's aisles as edges between its junctions. */
#pragma once

#include "planner/map/graph/aisles.h"
#include "planner/search/space.h"

/* Those on one side of a junction: their indices, or those of their inlets. */
static inline Span aisles_at(const Aisles *aisles, uint32_t junction, EdgeSide side) {
    const uint32_t *firsts = side == EDGES_OUT ? aisles->first_out : aisles->first_in;
    return (Span){firsts[junction], firsts[junction + 1] - firsts[junction]};
}

/* One of those, with the aisle as its heading and no cost yet. */
static inline Edge aisle_edge(const Aisles *aisles, uint32_t index, EdgeSide side) {
    return side == EDGES_OUT ? (Edge){aisles->all[index].to, index, 0}
                             : (Edge){aisles->inlets[index].from, aisles->inlets[index].aisle, 0};
}
