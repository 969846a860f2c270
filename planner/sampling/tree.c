#include "planner/sampling/tree.h"

enum { WORK_PER_NODE = 5, SETTLED_AT_ONCE = 256 };

Tree tree_on(Terrain *terrain, bool keeps_length) {
    const Neighbours none = {.bounds = grid_bounds(terrain->grid)};
    return (Tree){.legs = legs_on(terrain), .open = none, .centres = none, .keeps_length = keeps_length};
}

void tree_free(Tree *tree) {
    shelf_free(&tree->nodes);
    neighbours_free(&tree->open);
    neighbours_free(&tree->centres);
}

size_t tree_bytes(const Tree *tree) {
    return shelf_bytes(&tree->nodes, sizeof(TreeNode)) + neighbours_bytes(&tree->open) +
           neighbours_bytes(&tree->centres);
}

static void keep_if_best(Tree *tree, TreeNode *node) {
    if (node->goal && (!tree->best || node->cost < tree->best->cost)) {
        tree->best = node;
    }
}

static void add_up(Tree *tree, TreeNode *node) {
    const TreeNode *parent = node->parent;
    node->cost = parent->cost + node->toll;
    node->length = parent->length + leg_length(&tree->legs, parent->point, node->point);
    keep_if_best(tree, node);
}

static void attach(TreeNode *node, TreeNode *parent, double toll) {
    node->parent = parent;
    node->toll = toll;
    node->sibling = parent->child;
    parent->child = node;
}

static TreeNode *add_node(Tree *tree, TreeNode *parent, Point point, double toll, bool is_open) {
    TreeNode *node = shelf_add(&tree->nodes, sizeof *node);
    const bool at_centre = tree->legs.clearance > 0 && point_equal(point, point_of(cell_at(point)));
    tree->legs.work += WORK_PER_NODE;
    tree->failed |= !node || (is_open && !neighbours_add(&tree->open, point, node)) ||
                    (is_open && at_centre && !neighbours_add(&tree->centres, point, node));
    if (node) {
        *node = (TreeNode){.point = point, .is_open = is_open};
    }
    if (node && parent) {
        attach(node, parent, toll);
        add_up(tree, node);
    }
    return tree->failed ? NULL : node;
}

TreeNode *tree_add(Tree *tree, TreeNode *parent, Point point, double toll) {
    return add_node(tree, parent, point, toll, true);
}

TreeNode *tree_follow(Tree *tree, TreeNode *parent, Point point) {
    if (tree->failed) {
        return NULL;
    }
    if (parent && point_equal(parent->point, point)) {
        return parent;
    }
    const double toll = parent ? leg_toll(&tree->legs, parent->point, point) : 0;
    return add_node(tree, parent, point, toll, legs_admit(&tree->legs, point));
}

void tree_mark_goal(Tree *tree, TreeNode *node, size_t goal) {
    if (node && !node->goal) {
        node->goal = (uint32_t)goal + 1;
        keep_if_best(tree, node);
    }
}

void tree_move(Tree *tree, TreeNode *node, TreeNode *parent, double toll) {
    TreeNode **link = &node->parent->child;
    for (; *link != node; link = &(*link)->sibling) {
        tree->legs.work++;
    }
    *link = node->sibling;
    attach(node, parent, toll);
    tree->moved = tree->stale = node;
}

/* In the order of a walk that visits parents first. */
static TreeNode *next_below(const TreeNode *top, const TreeNode *node) {
    if (node->child) {
        return node->child;
    }
    while (node != top && !node->sibling) {
        node = node->parent;
    }
    return node == top ? NULL : node->sibling;
}

void tree_settle(Tree *tree) {
    int64_t settled = 0;
    for (; tree->stale && settled < SETTLED_AT_ONCE; settled++) {
        add_up(tree, tree->stale);
        tree->stale = next_below(tree->moved, tree->stale);
    }
    tree->legs.work += settled / 2;
}

bool tree_try_parent(Tree *tree, TreeNode *node, TreeNode *parent) {
    const double length = point_distance(parent->point, node->point);
    if (!node->is_open || !parent->is_open || length > tree->legs.longest ||
        !tree_would_gain(tree, node, parent->cost + length, parent->length + length)) {
        return false;
    }
    const double toll = leg_try(&tree->legs, parent->point, node->point, NULL);
    const bool gains = tree_would_gain(tree, node, parent->cost + toll, parent->length + length);
    if (gains) {
        tree_move(tree, node, parent, toll);
    }
    return gains;
}
