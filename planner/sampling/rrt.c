#include "planner/sampling/rrt.h"

/* A step that is barred is tried again with this share of what was open, unless that is less than a cell. */
#define RETREAT 0.6

/* A door is looked for this many cells to each side of a barrier. */
enum { DOOR_REACH = 4 };

static Point steer(Point from, Point sample, double most, bool to_centre) {
    const double distance = point_distance(from, sample);
    const Point point = distance > most ? point_between(from, sample, most / distance) : sample;
    return to_centre ? point_of(cell_at(point)) : point;
}

static TreeNode *step_from(Tree *tree, TreeNode *node, Point sample, bool to_centre, Barrier *barrier) {
    Point point = steer(node->point, sample, tree->legs.longest, to_centre);
    double toll = leg_try(&tree->legs, node->point, point, barrier);
    const double shorter = (barrier->distance - 0.5) * RETREAT;
    if (toll == INFINITY && shorter >= 1) {
        point = steer(node->point, sample, shorter, to_centre);
        toll = leg_try(&tree->legs, node->point, point, NULL);
    }
    return toll < INFINITY && toll > 0 ? tree_add(tree, node, point, toll) : NULL;
}

static TreeNode *step_towards(Tree *tree, Point sample, bool to_centre, Barrier *barrier) {
    Neighbour nearest;
    sample = to_centre ? point_of(cell_at(sample)) : sample;
    if (!neighbours_find(&tree->open, sample, &nearest, 1, &tree->legs.work) ||
        (nearest.square < RRT_LEAST_STEP * RRT_LEAST_STEP && (!to_centre || nearest.square == 0))) {
        return NULL;
    }
    TreeNode *node = step_from(tree, nearest.item, sample, to_centre, barrier);
    Neighbour centre;
    if (!node && to_centre && neighbours_find(&tree->centres, sample, &centre, 1, &tree->legs.work) &&
        centre.item != nearest.item) {
        node = step_from(tree, centre.item, sample, true, barrier);
    }
    return node;
}

static bool is_closed(Terrain *terrain, Cell cell) {
    return rect_contains(grid_bounds(terrain->grid), cell) && !terrain_is_clear(terrain, cell);
}

/* A clear cell between two closed ones, as in the bridge test (Hsu, Jiang, Reif and Sun, 2003). */
static bool find_door(Terrain *terrain, Cell wall, uint32_t heading, Cell *door) {
    int32_t steps = 0;
    while (steps < DOOR_REACH && is_closed(terrain, cell_step(wall, heading, steps))) {
        steps++;
    }
    *door = cell_step(wall, heading, steps);
    return steps && !is_closed(terrain, *door) && is_closed(terrain, cell_step(*door, heading, 1));
}

TreeNode *rrt_extend(Tree *tree, Point sample, bool to_centre) {
    Barrier barrier = {0, {-1, -1}};
    TreeNode *node = step_towards(tree, sample, to_centre, &barrier);
    const Cell wall = barrier.cell;
    for (uint32_t heading = 0; !node && heading < HEADING_STRAIGHT_COUNT; heading++) {
        Cell door;
        tree->legs.work++;
        if (find_door(tree->legs.terrain, wall, heading, &door)) {
            node = step_towards(tree, point_of(door), true, &barrier);
        }
    }
    return node;
}
