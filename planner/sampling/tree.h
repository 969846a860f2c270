/* A tree of drivable legs from the start. At every pause, the parents of any node lead back along a true path. */
#pragma once

#include "planner/sampling/legs.h"
#include "planner/sampling/neighbours.h"

/* With their index, these take about 40 MB. */
enum { TREE_MOST_NODES = 1 << 18 };

/* A smaller saving is not worth a change. */
#define TREE_LEAST_GAIN 1e-3

typedef struct TreeNode TreeNode;
struct TreeNode {
    Point point;
    double cost, length; /* from the start */
    double toll;         /* of the leg from its parent */
    TreeNode *parent, *child, *sibling;
    uint32_t goal; /* one more than the index of the goal that it is at, or 0 */
    bool is_open;  /* new legs may begin and end at it; otherwise it is part of a lead */
};

typedef struct {
    Legs legs;
    Shelf nodes;
    Neighbours open;
    Neighbours centres; /* the open nodes at the centres of cells, for a vehicle with a body */
    TreeNode *best;     /* the cheapest at a goal */
    TreeNode *moved;    /* the node below which costs are being brought up to date */
    TreeNode *stale;    /* the next of those */
    bool keeps_length;  /* no path may get longer, even if that is cheaper */
    bool failed;        /* memory ran out */
} Tree;

Tree tree_on(Terrain *terrain, bool keeps_length);
void tree_free(Tree *tree);
size_t tree_bytes(const Tree *tree);

/* Adds an open node. The root has no parent. NULL without memory. */
TreeNode *tree_add(Tree *tree, TreeNode *parent, Point point, double toll);

/* Adds a leg that is known to be drivable, unless the parent is there already. NULL once memory has run out. */
TreeNode *tree_follow(Tree *tree, TreeNode *parent, Point point);

void tree_mark_goal(Tree *tree, TreeNode *node, size_t goal);

/* Whether a path to the node with this cost and length would be better than its own. */
static inline bool tree_would_gain(const Tree *tree, const TreeNode *node, double cost, double length) {
    return cost < node->cost - TREE_LEAST_GAIN && (!tree->keeps_length || length <= node->length);
}

/* Gives a node a better parent. Costs are wrong until tree_settle has cleared `stale`, which must come next. */
void tree_move(Tree *tree, TreeNode *node, TreeNode *parent, double toll);
void tree_settle(Tree *tree);

/* Moves an open node to that parent, if the leg can be driven and is a gain. */
bool tree_try_parent(Tree *tree, TreeNode *node, TreeNode *parent);

static inline TreeNode *tree_node(const Tree *tree, uint32_t index) {
    return shelf_at(&tree->nodes, index, sizeof(TreeNode));
}

static inline bool tree_is_full(const Tree *tree) {
    return tree->nodes.count >= TREE_MOST_NODES;
}
