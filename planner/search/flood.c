/* A node's word is twice its cost, and odd until it has been expanded. A lift may cost less than a unit or more than the
 * ring holds: its node then joins the bucket in hand, or is put back each time that the ring comes round too early. */
#include "planner/search/flood.h"

enum { NODES_PER_WORK = 2 };

static inline bool file(Flood *flood, Node node, Cost cost) {
    const uint64_t level = cost_min(cost / COST_UNIT, flood->level + FLOOD_RING - 1);
    FloodBucket *bucket = &flood->ring[level % FLOOD_RING];
    if (bucket->count == bucket->capacity) {
        const size_t before = bucket->capacity;
        Node *nodes = array_grow(bucket->nodes, bucket->count, &bucket->capacity, sizeof node);
        if (!nodes) {
            return false;
        }
        bucket->nodes = nodes;
        flood->bytes += (bucket->capacity - before) * sizeof node;
    }
    bucket->nodes[bucket->count++] = node;
    flood->costs[node] = 2 * cost + 1;
    flood->waiting++;
    return true;
}

bool flood_begin(Flood *flood, const GridSpace *space, Node root) {
    const size_t bytes = ((size_t)space->space.last_node + 1) * sizeof(Cost);
    if (!flood->costs) {
        flood->costs = malloc(bytes);
        flood->edges = malloc(space->space.max_degree * sizeof(Edge));
        flood->bytes = bytes;
    }
    if (!flood->costs || !flood->edges) {
        return false;
    }
    memset(flood->costs, UINT8_MAX, bytes);
    for (size_t i = 0; i < FLOOD_RING; i++) {
        flood->ring[i].count = 0;
    }
    flood->waiting = flood->taken = flood->level = 0;
    return file(flood, root, 0);
}

static inline bool expand(Flood *flood, const GridSpace *space, EdgeSide side, Node node) {
    Cost *costs = flood->costs;
    const Cost cost = costs[node] >> 1U;
    if (!(costs[node] & 1U) || cost >= (flood->level + 1) * COST_UNIT) {
        return !(costs[node] & 1U) || file(flood, node, cost);
    }
    costs[node]--;
    const Edge *edges = flood->edges;
    const uint32_t count = space->space.edges(&space->space, node, side, flood->edges);
    for (uint32_t i = 0; i < count; i++) {
        if (cost + edges[i].cost < costs[edges[i].node] >> 1U && !file(flood, edges[i].node, cost + edges[i].cost)) {
            return false;
        }
    }
    return true;
}

SearchResult flood_reach(Flood *flood, const GridSpace *space, EdgeSide side, Node target, int64_t *work) {
    int64_t left = *work * NODES_PER_WORK;
    while (flood->waiting && flood_cost(flood, target) >= flood->level * COST_UNIT && left > 0) {
        FloodBucket *bucket = &flood->ring[flood->level % FLOOD_RING];
        for (; flood->taken < bucket->count && left > 0; left--, flood->waiting--) {
            if (!expand(flood, space, side, bucket->nodes[flood->taken++])) {
                return SEARCH_NO_MEMORY;
            }
        }
        if (flood->taken == bucket->count) {
            bucket->count = flood->taken = 0;
            flood->level++;
            left--;
        }
    }
    *work = left / NODES_PER_WORK;
    return left > 0 ? SEARCH_FOUND : SEARCH_PAUSED;
}

void flood_free(Flood *flood) {
    free(flood->costs);
    free(flood->edges);
    for (size_t i = 0; i < FLOOD_RING; i++) {
        free(flood->ring[i].nodes);
    }
}
