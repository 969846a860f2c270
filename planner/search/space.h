/* What a search sees of a map: numbered nodes, directed edges of positive cost, and a consistent heuristic. */
#pragma once

#include "planner/map/cost.h"

/* Private to a space. Nodes that lie close together should share their high bits: a search keeps them in pages. */
typedef uint32_t Node;
enum { NODE_PAGE_SHIFT = 6, NODE_PAGE_SIZE = 1 << NODE_PAGE_SHIFT };

typedef struct {
    Node node;        /* the other end */
    uint32_t heading; /* edges in a row with one heading are one straight leg */
    Cost cost;
} Edge;

typedef enum { EDGES_OUT, EDGES_IN } EdgeSide;

/* A node that many estimates are made for, so that its place is worked out once. */
typedef struct {
    Node node;
    Cell place;
} Beacon;

typedef struct Space Space;
struct Space {
    Node last_node;
    uint32_t max_degree;
    /* Fills `edges` and returns their number. */
    uint32_t (*edges)(const Space *space, Node node, EdgeSide side, Edge *edges);
    /* Follows edges of one heading on from `arrival`, at most `most` of them. Fills `edges` and returns their number.
     */
    uint32_t (*straight_on)(const Space *space, Edge arrival, EdgeSide side, Edge *edges, uint32_t most);
    /* For a way out of the beacon to the node, or into it from there. Never above the true cost, never changed by a
     * delta, and obeys the triangle inequality. */
    Cost (*estimate)(const Space *space, const Beacon *beacon, EdgeSide side, Node node);
    Cell (*place)(const Space *space, Node node);
    /* The estimate may break those rules. A search then expands no node twice, and answers only one question. */
    bool is_hasty;
};

/* For a space where each edge is a leg of its own. */
static inline uint32_t never_straight(const Space *space, Edge arrival, EdgeSide side, Edge *edges, uint32_t most) {
    (void)space, (void)arrival, (void)side, (void)edges, (void)most;
    return 0;
}

/* For a space that is searched evenly in all directions. */
static inline Cost no_estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    (void)space, (void)beacon, (void)side, (void)node;
    return 0;
}
