/* Dijkstra's search for costs alone, on a grid without headings. Every step costs at least one unit, so the nodes within a
 * unit of each other need no order (Dial, 1969), and that makes it several times quicker than a Search. */
#pragma once

#include "planner/search/grid_space.h"

/* It holds a cost for every node of the space. */
enum { FLOOD_MOST_NODES = 1 << 22, FLOOD_RING = 512 };

typedef struct {
    Node *nodes;
    size_t count, capacity;
} FloodBucket;

/* Zero is empty. It can be used again and again on one space. */
typedef struct {
    Cost *costs;
    Edge *edges;
    size_t bytes, waiting, taken;
    uint64_t level; /* in units: every cost below it is final */
    FloodBucket ring[FLOOD_RING];
} Flood;

/* False without memory. */
bool flood_begin(Flood *flood, const GridSpace *space, Node root);

/* Goes on until the cost of `target` is final: SEARCH_FOUND, even if that is COST_INFINITE. Otherwise as search_run. */
SearchResult flood_reach(Flood *flood, const GridSpace *space, EdgeSide side, Node target, int64_t *work);

void flood_free(Flood *flood);

static inline Cost flood_cost(const Flood *flood, Node node) {
    return cost_min(flood->costs[node] >> 1U, COST_INFINITE);
}
