#include "planner/sampling/rrt.h"

/* A step that is barred is tried again with this share of what was open, unless that is less than a cell. */
#define RETREAT 0.6

static Point steer(Point from, Point sample, double most, bool to_centre) {
    const double distance = point_distance(from, sample);
    const Point point = distance > most ? point_between(from, sample, most / distance) : sample;
    return to_centre ? point_of(cell_at(point)) : point;
}

static TreeNode *step_from(Tree *tree, TreeNode *node, Point sample, bool to_centre) {
    double open = 0;
    Point point = steer(node->point, sample, tree->legs.longest, to_centre);
    double toll = leg_try(&tree->legs, node->point, point, &open);
    if (toll == INFINITY && (open - 0.5) * RETREAT >= 1) {
        point = steer(node->point, sample, (open - 0.5) * RETREAT, to_centre);
        toll = leg_try(&tree->legs, node->point, point, NULL);
    }
    return toll < INFINITY && toll > 0 ? tree_add(tree, node, point, toll) : NULL;
}

TreeNode *rrt_extend(Tree *tree, Point sample, bool to_centre) {
    Neighbour nearest;
    sample = to_centre ? point_of(cell_at(sample)) : sample;
    if (!neighbours_find(&tree->open, sample, &nearest, 1, &tree->legs.work) ||
        (nearest.square < RRT_LEAST_STEP * RRT_LEAST_STEP && (!to_centre || nearest.square == 0))) {
        return NULL;
    }
    TreeNode *node = step_from(tree, nearest.item, sample, to_centre);
    Neighbour centre;
    if (!node && to_centre && neighbours_find(&tree->centres, sample, &centre, 1, &tree->legs.work) &&
        centre.item != nearest.item) {
        node = step_from(tree, centre.item, sample, true);
    }
    return node;
}
