#include "planner/sampling/repair.h"

#include "planner/fleet/path.h"

enum { MOST_MISSES = 16 };

/* A stretch for A* costs about so many cells. It is left as it is if the search spreads too far. */
enum { STRETCH_COST = 256, MOST_EXPANSIONS = 200000, SEARCH_WORK_AT_ONCE = 64, WORK_PER_SEARCH = 200 };

static void go_on_from(Repair *repair, TreeNode *to) {
    repair->to = to;
    repair->from = NULL;
    repair->misses = 0;
}

static void cut(Repair *repair, Tree *tree) {
    repair->from = (repair->from ? repair->from : repair->to->parent)->parent;
    if (!repair->from || repair->misses == MOST_MISSES) {
        go_on_from(repair, repair->to->parent);
    } else {
        repair->misses = tree_try_parent(tree, repair->to, repair->from) ? 0 : repair->misses + 1;
    }
}

static Terminal terminal_at(const Repair *repair, const TreeNode *node) {
    return (Terminal){grid_space_node(&repair->space, cell_at(node->point)), 0};
}

static void begin_search(Repair *repair, Tree *tree) {
    TreeNode *to = repair->to;
    TreeNode *from = to->parent;
    if (!to->is_open || !from->is_open) {
        go_on_from(repair, from);
        return;
    }
    while (from->parent && from->parent->is_open && to->cost - from->cost < STRETCH_COST) {
        from = from->parent;
    }
    repair->from = from;
    repair->space = grid_space(tree->legs.terrain, HEADING_COUNT, 0);
    const Terminal root = terminal_at(repair, to);
    const Terminal target = terminal_at(repair, from);
    repair->search = search_new(&repair->space.space, SEARCH_BACKWARD, &root, 1);
    tree->failed |= !repair->search || !search_aim(repair->search, &repair->space.space, &target, 1);
    tree->legs.work += WORK_PER_SEARCH;
}

/* The path becomes a branch of the tree, which the stretch's end moves to if it gains by that. */
static void graft(const Repair *repair, Tree *tree) {
    Cost cost = 0;
    size_t leg_count = 0;
    const Edge *legs = search_legs(repair->search, &leg_count);
    Path *path = path_from_search(legs, leg_count, &repair->space, &cost);
    tree->failed |= !path;
    if (path && leg_try(&tree->legs, repair->from->point, point_of(path->points[0]), NULL) < INFINITY) {
        TreeNode *last = repair->from;
        const uint32_t count = path->count - point_equal(point_of(path_end(path)), repair->to->point);
        for (uint32_t i = 0; i < count; i++) {
            last = tree_follow(tree, last, point_of(path->points[i]));
        }
        if (last) {
            /* The search's own last leg needs no test. */
            const Point end = repair->to->point;
            const double toll = count < path->count && count ? leg_toll(&tree->legs, last->point, end)
                                                             : leg_try(&tree->legs, last->point, end, NULL);
            const double length = last->length + leg_length(&tree->legs, last->point, end);
            if (tree_would_gain(tree, repair->to, last->cost + toll, length)) {
                tree_move(tree, repair->to, last, toll);
            }
        }
    }
    path_release(path);
}

static void search_on(Repair *repair, Tree *tree) {
    const SearchOptions options = {.ceiling = (Cost)((repair->to->cost - repair->from->cost) * (double)COST_UNIT)};
    int64_t left = SEARCH_WORK_AT_ONCE;
    const SearchResult result = search_run(repair->search, &repair->space.space, &options, &left);
    tree->legs.work += SEARCH_WORK_AT_ONCE - left;
    tree->failed |= result == SEARCH_NO_MEMORY;
    if (result == SEARCH_FOUND) {
        graft(repair, tree);
    }
    if (result != SEARCH_PAUSED || search_expansions(repair->search) > MOST_EXPANSIONS) {
        repair_free(repair);
        go_on_from(repair, repair->from);
    }
}

SearchResult repair_step(Repair *repair, Tree *tree) {
    if (!repair->to) {
        go_on_from(repair, tree->best);
    } else if (!repair->to->parent) {
        repair->pass++;
        repair->to = NULL;
    } else if (repair->pass != REPAIR_SEARCHING) {
        cut(repair, tree);
    } else if (repair->search) {
        search_on(repair, tree);
    } else {
        begin_search(repair, tree);
    }
    return repair->pass == REPAIR_DONE ? SEARCH_FOUND : SEARCH_PAUSED;
}

size_t repair_bytes(const Repair *repair) {
    return repair->search ? search_bytes(repair->search) : 0;
}

void repair_free(Repair *repair) {
    search_free(repair->search);
    repair->search = NULL;
}
