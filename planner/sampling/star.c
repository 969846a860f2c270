#include "planner/sampling/star.h"

/* With more than e (1 + 1/2) ln n neighbours, the path tends to the best there is. */
#define NEIGHBOURS_PER_LOG 4.1

/* A pull replaces up to so many corners, and moves one by up to 4 cells, or by any of so many halvings of that. */
enum { MOST_PULLED_CORNERS = 3, FURTHEST_PULL = 4, PULL_HALVINGS = 7 };

void star_begin(Star *star, Tree *tree, TreeNode *node) {
    const double wanted = fmin(2 + NEIGHBOURS_PER_LOG * log(tree->nodes.count), STAR_MOST_NEIGHBOURS);
    star->node = node;
    star->count = neighbours_find(&tree->open, node->point, star->neighbours, (size_t)wanted, &tree->legs.work);
    star->parents_tried = star->children_tried = 0;
}

/* Brings the most promising of the untried parents to the front. NULL if none can be a gain. */
static TreeNode *next_parent(Star *star) {
    Neighbour *first = &star->neighbours[star->parents_tried];
    Neighbour *best = NULL;
    double least = star->node->cost - TREE_LEAST_GAIN;
    for (Neighbour *neighbour = first; neighbour < star->neighbours + star->count; neighbour++) {
        const double cost = ((const TreeNode *)neighbour->item)->cost + sqrt(neighbour->square);
        if (cost < least) {
            best = neighbour;
            least = cost;
        }
    }
    if (!best) {
        star->parents_tried = star->count;
        return NULL;
    }
    const Neighbour chosen = *best;
    *best = *first;
    *first = chosen;
    star->parents_tried++;
    return chosen.item;
}

void star_step(Star *star, Tree *tree) {
    TreeNode *node = star->node;
    if (star->parents_tried < star->count) {
        TreeNode *parent = next_parent(star);
        tree->legs.work += (int64_t)star->count / 8;
        if (parent) {
            tree_try_parent(tree, node, parent);
        }
        return;
    }
    /* Skipping a corner keeps paths straight where the neighbours are all close by. */
    if (!star->children_tried && node->parent->parent && tree_try_parent(tree, node, node->parent->parent)) {
        return;
    }
    const int64_t work = tree->legs.work;
    while (star->children_tried < star->count && tree->legs.work == work) {
        tree_try_parent(tree, star->neighbours[star->children_tried++].item, node);
    }
    star->node = star->children_tried < star->count ? node : NULL;
}

static void try_corner(Tree *tree, TreeNode *from, Point corner, TreeNode *to) {
    const double before = point_distance(from->point, corner);
    const double after = point_distance(corner, to->point);
    const double length = from->length + before + after;
    if (!from->is_open || !to->is_open || fmax(before, after) > tree->legs.longest ||
        !tree_would_gain(tree, to, from->cost + before + after, length)) {
        return;
    }
    const double first = leg_try(&tree->legs, from->point, corner, NULL);
    const double second = first < INFINITY ? leg_try(&tree->legs, corner, to->point, NULL) : INFINITY;
    TreeNode *node =
        tree_would_gain(tree, to, from->cost + first + second, length) ? tree_add(tree, from, corner, first) : NULL;
    if (node) {
        tree_move(tree, to, node, second);
    }
}

/* Either cuts a corner off with a new one on the leg before it or after it, or moves it. */
static Point draw_corner(Chance *chance, const TreeNode *corner, const TreeNode *to) {
    const double reach = (double)FURTHEST_PULL / (1U << chance_below(chance, PULL_HALVINGS));
    const uint32_t kind = chance_below(chance, 4);
    const Point centre =
        kind < 2 ? point_between(corner->point, kind ? to->point : corner->parent->point, chance_share(chance))
                 : corner->point;
    return chance_in_disc(chance, centre, reach);
}

void star_pull(Star *star, Tree *tree, Chance *chance) {
    TreeNode *to = star->taut && star->taut->parent ? star->taut : tree->best;
    TreeNode *corner = to->parent;
    star->taut = corner;
    if (!corner || !corner->parent) {
        return;
    }
    TreeNode *from = corner->parent;
    for (uint32_t more = chance_below(chance, MOST_PULLED_CORNERS); more && from->parent; more--) {
        from = from->parent;
    }
    if (!tree_try_parent(tree, to, from)) {
        try_corner(tree, from, draw_corner(chance, corner, to), to);
    }
    star->taut = to->parent;
}
