#include "planner/sampling/anchors.h"

enum { LEAD_WORK_AT_ONCE = 256, ENTRANCES_PER_WORK = 8 };

bool anchors_set(Anchors *anchors, Point start, const Point *goals, size_t goal_count) {
    ends_set_start(&anchors->ends, start, cell_at(start), false);
    return ends_set_goal_points(&anchors->ends, goals, goal_count);
}

static SearchResult find_leads(Anchors *anchors, Legs *legs) {
    static const Way NO_WAY_YET;
    Ends *ends = &anchors->ends;
    if (anchors->goals_read < ends->goal_count) {
        /* Finding the goals would derive all their tiles without a pause. */
        terrain_tile(legs->terrain, cell_at(ends->goals[anchors->goals_read++].point));
        return SEARCH_PAUSED;
    }
    const EndsQuestion question = {legs->terrain, HEADING_COUNT, &NO_WAY_YET};
    int64_t left = LEAD_WORK_AT_ONCE;
    const SearchResult result = ends->goals_found < ends->goal_count ? ends_find_goals(ends, &question, &left)
                                                                     : ends_find_start(ends, &question, &left);
    legs->work += LEAD_WORK_AT_ONCE - left;
    return result;
}

static TreeNode *follow_gate(Tree *tree, TreeNode *node, const Gate *gate) {
    for (uint32_t i = 0; gate->lead && i < gate->lead->count; i++) {
        node = tree_follow(tree, node, point_of(gate->lead->points[i]));
    }
    return gate->lead ? node : tree_follow(tree, node, point_of(gate->cell));
}

/* An open end needs no gate, and takes one only by a leg like any other. */
static bool gate_serves(Legs *legs, const Gate *gate, bool is_open, LeadKind kind) {
    const Point end = gate->end->point;
    const Point centre = point_of(gate->cell);
    return !is_open ||
           (!gate->lead && !point_equal(end, centre) &&
            leg_try(legs, kind == LEAD_OUT ? end : centre, kind == LEAD_OUT ? centre : end, NULL) < INFINITY);
}

static SearchResult plant(const Ends *ends, Tree *tree) {
    const End *start = &ends->start;
    if (!ends->direct && ends_status(ends) != WAY_UNPLANNED) {
        return SEARCH_NO_BETTER;
    }
    TreeNode *root = tree_follow(tree, NULL, start->point);
    if (ends->direct) {
        const Point goal = ends->direct->point;
        TreeNode *last = point_equal(goal, start->point) ? root : follow_gate(tree, root, start->gates);
        tree_mark_goal(tree, tree_follow(tree, last, goal), (size_t)(ends->direct - ends->goals));
        return SEARCH_NO_BETTER;
    }
    for (const Gate *gate = start->gates; root && gate < start->gates + start->gate_count; gate++) {
        if (gate_serves(&tree->legs, gate, root->is_open, LEAD_OUT)) {
            follow_gate(tree, root, gate);
        }
    }
    return SEARCH_PAUSED;
}

static void add_entrance(Anchors *anchors, Tree *tree, Entrance entrance) {
    Entrance *entrances = array_grow(anchors->entrances, anchors->count, &anchors->capacity, sizeof entrance);
    tree->failed |= !entrances;
    if (entrances) {
        anchors->entrances = entrances;
        entrances[anchors->count++] = entrance;
    }
}

static void list_entrances(Anchors *anchors, Tree *tree, size_t index) {
    const End *goal = &anchors->ends.goals[index];
    TreeNode *root = tree_node(tree, 0);
    if (point_equal(root->point, goal->point)) {
        tree_mark_goal(tree, root, index);
    }
    if (!goal->gate_count || leg_is_ride(terrain_frame(tree->legs.terrain), root->point, goal->point)) {
        return;
    }
    const bool is_open = legs_admit(&tree->legs, goal->point);
    if (is_open) {
        add_entrance(anchors, tree, (Entrance){goal->point, NULL, index});
    }
    for (const Gate *gate = goal->gates; gate < goal->gates + goal->gate_count; gate++) {
        /* Only a body can need the centre of a goal's cell to get there. */
        if ((!is_open || tree->legs.clearance > 0) && gate_serves(&tree->legs, gate, is_open, LEAD_IN)) {
            add_entrance(anchors, tree, (Entrance){point_of(gate->cell), gate, index});
        }
    }
}

SearchResult anchors_step(Anchors *anchors, Tree *tree) {
    const Ends *ends = &anchors->ends;
    if (!anchors->has_start) {
        const bool seeks_start = ends->goals_found == ends->goal_count;
        const SearchResult result = find_leads(anchors, &tree->legs);
        anchors->has_start = seeks_start && result == SEARCH_FOUND;
        return anchors->has_start ? plant(ends, tree) : result == SEARCH_NO_MEMORY ? result : SEARCH_PAUSED;
    }
    if (anchors->goals_listed < ends->goal_count) {
        list_entrances(anchors, tree, anchors->goals_listed++);
        return SEARCH_PAUSED;
    }
    return anchors->count ? SEARCH_FOUND : SEARCH_NO_BETTER;
}

void anchors_reach_from(Anchors *anchors, Tree *tree, TreeNode *node) {
    Entrance *nearest = NULL;
    double least = tree->legs.longest;
    for (size_t i = 0; i < anchors->count; i++) {
        const double distance = point_distance(node->point, anchors->entrances[i].point);
        if (distance <= least) {
            nearest = &anchors->entrances[i];
            least = distance;
        }
    }
    tree->legs.work += (int64_t)anchors->count / ENTRANCES_PER_WORK;
    if (nearest && node->is_open && leg_try(&tree->legs, node->point, nearest->point, NULL) < INFINITY) {
        TreeNode *last = tree_follow(tree, node, nearest->point);
        last = nearest->gate ? follow_gate(tree, last, nearest->gate) : last;
        tree_mark_goal(tree, tree_follow(tree, last, anchors->ends.goals[nearest->goal].point), nearest->goal);
        *nearest = anchors->entrances[--anchors->count];
    }
}

size_t anchors_bytes(const Anchors *anchors) {
    return ends_bytes(&anchors->ends) + anchors->capacity * sizeof(Entrance);
}

void anchors_free(Anchors *anchors) {
    ends_free(&anchors->ends);
    free(anchors->entrances);
}
