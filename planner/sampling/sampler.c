/* All four planners grow one tree. It starts from the ends or from the guide, grows as RRT until it has a path, and is
 * then left, repaired, or grown on as RRT*. Work is done in short steps that do not depend on how much is left. */
#include "planner/sampling/sampler.h"

#include "planner/sampling/anchors.h"
#include "planner/sampling/outline.h"
#include "planner/sampling/repair.h"
#include "planner/sampling/rrt.h"
#include "planner/sampling/star.h"

/* The shares of samples at a goal, at the centres of cells for a body, and beside the best path. */
#define GOAL_BIAS 0.05
#define CENTRE_BIAS 0.5
#define PATH_BIAS 0.75

/* The corridor reaches this many cells to each side of the guide, and further by the vehicle's clearance. */
enum { CORRIDOR_CELLS = 8 };

enum { WORK_PER_SAMPLE = 2 };

typedef enum { STAGE_ANCHORING, STAGE_FOLLOWING, STAGE_GROWING, STAGE_REPAIRING, STAGE_REFINING, STAGE_DONE } Stage;

struct Sampler {
    SamplerQuestion question;
    Stage stage;
    Rect floor;
    Chance chance;
    Tree tree;
    Anchors anchors;
    Star star;
    Repair repair;
    Line *guide;
    uint32_t guide_next;  /* its first vertex that the tree lacks */
    uint32_t guide_nodes; /* the tree's first nodes, which lie along it */
    uint32_t roots_tried; /* of the nodes that the ends gave the tree, for a straight way to a goal */
    uint32_t root_count;
    double first_cost; /* of the tree's first path */
    uint64_t samples;
    unsigned failures; /* of the terrain, at the start */
};

static Cost cost_of_cells(double cells) {
    return (Cost)llround(cells * (double)COST_UNIT);
}

Sampler *sampler_new(const SamplerQuestion *question) {
    Sampler *sampler = malloc(sizeof *sampler);
    if (!sampler) {
        return NULL;
    }
    Terrain *terrain = question->terrain;
    const bool is_guided = question->algorithm == SAMPLING_A_STAR_THEN_RRT_STAR;
    *sampler = (Sampler){.question = *question,
                         .stage = is_guided ? STAGE_FOLLOWING : STAGE_ANCHORING,
                         .floor = frame_floor_around(terrain_frame(terrain), cell_at(question->start)),
                         .chance = {question->seed},
                         .tree = tree_on(terrain, is_guided || question->algorithm == SAMPLING_RRT_THEN_A_STAR),
                         .guide = is_guided ? outline_of_way(question->guide) : NULL,
                         .failures = terrain->failures};
    if (is_guided ? !sampler->guide
                  : !anchors_set(&sampler->anchors, question->start, question->goals, question->goal_count)) {
        sampler_free(sampler);
        return NULL;
    }
    return sampler;
}

void sampler_free(Sampler *sampler) {
    if (sampler) {
        tree_free(&sampler->tree);
        anchors_free(&sampler->anchors);
        repair_free(&sampler->repair);
        line_release(sampler->guide);
        free(sampler);
    }
}

size_t sampler_bytes(const Sampler *sampler) {
    return sizeof *sampler + tree_bytes(&sampler->tree) + anchors_bytes(&sampler->anchors) +
           repair_bytes(&sampler->repair) + (sampler->guide ? sampler->guide->count * sizeof(Vertex) : 0);
}

static Stage anchor(Sampler *sampler) {
    const SearchResult result = anchors_step(&sampler->anchors, &sampler->tree);
    sampler->tree.failed |= result == SEARCH_NO_MEMORY;
    sampler->root_count = sampler->tree.nodes.count;
    return result == SEARCH_PAUSED ? STAGE_ANCHORING : result == SEARCH_FOUND ? STAGE_GROWING : STAGE_DONE;
}

static double corridor_of(const Sampler *sampler) {
    return fmin(CORRIDOR_CELLS + sampler->tree.legs.clearance, sampler->tree.legs.longest);
}

static size_t goal_of_guide(const SamplerQuestion *question) {
    size_t goal = 0;
    while (goal < question->goal_count && !point_equal(question->goals[goal], question->guide->goal)) {
        goal++;
    }
    return goal < question->goal_count ? goal : 0;
}

/* Adds the next node along the guide. They are a corridor's reach apart at most, and on its cells' centres. */
static Stage follow_guide(Sampler *sampler) {
    Tree *tree = &sampler->tree;
    const Vertex *vertex = &sampler->guide->vertices[sampler->guide_next];
    TreeNode *last = tree->nodes.count ? tree_node(tree, tree->nodes.count - 1) : NULL;
    Point point = vertex->point;
    const double steps =
        last && !vertex->by_lift ? fmax(fabs(point.x - last->point.x), fabs(point.y - last->point.y)) : 0;
    const double stride = floor(corridor_of(sampler) * M_SQRT1_2);
    if (last && steps > stride) {
        point = (Point){last->point.x + (point.x - last->point.x) * stride / steps,
                        last->point.y + (point.y - last->point.y) * stride / steps};
    } else {
        sampler->guide_next++;
    }
    last = tree_follow(tree, last, point);
    if (sampler->guide_next < sampler->guide->count) {
        return tree_is_full(tree) ? STAGE_DONE : STAGE_FOLLOWING;
    }
    sampler->guide_nodes = tree->nodes.count;
    tree_mark_goal(tree, last, goal_of_guide(&sampler->question));
    return STAGE_REFINING;
}

/* Counts the sample, if there may be another. */
static bool may_sample(Sampler *sampler) {
    const uint64_t most = sampler->question.max_samples;
    const bool may = (!most || sampler->samples < most) && !tree_is_full(&sampler->tree);
    sampler->samples += may;
    sampler->tree.legs.work += WORK_PER_SAMPLE;
    return may;
}

static TreeNode *extend(Sampler *sampler, Point sample) {
    Tree *tree = &sampler->tree;
    TreeNode *node = rrt_extend(tree, sample, tree->legs.clearance > 0 && chance_share(&sampler->chance) < CENTRE_BIAS);
    if (node) {
        anchors_reach_from(&sampler->anchors, tree, node);
    }
    return node;
}

static Stage grow(Sampler *sampler) {
    Anchors *anchors = &sampler->anchors;
    Tree *tree = &sampler->tree;
    Chance *chance = &sampler->chance;
    if (tree->best) {
        const Sampling algorithm = sampler->question.algorithm;
        return algorithm == SAMPLING_RRT        ? STAGE_DONE
               : algorithm == SAMPLING_RRT_STAR ? STAGE_REFINING
                                                : STAGE_REPAIRING;
    }
    if (sampler->roots_tried < sampler->root_count) {
        anchors_reach_from(anchors, tree, tree_node(tree, sampler->roots_tried++));
        return STAGE_GROWING;
    }
    if (!may_sample(sampler)) {
        return STAGE_DONE;
    }
    extend(sampler, chance_share(chance) < GOAL_BIAS ? anchors->entrances[chance_below(chance, anchors->count)].point
                                                     : chance_in_rect(chance, sampler->floor));
    return STAGE_GROWING;
}

static Stage repair(Sampler *sampler) {
    return repair_step(&sampler->repair, &sampler->tree) == SEARCH_FOUND ? STAGE_DONE : STAGE_REPAIRING;
}

/* In the corridor, or else where a cheaper path could pass (Gammell, Srinivasa and Barfoot, 2014). */
static bool draw_informed(Sampler *sampler, Point *sample) {
    const SamplerQuestion *question = &sampler->question;
    Chance *chance = &sampler->chance;
    if (sampler->guide) {
        const TreeNode *node = tree_node(&sampler->tree, chance_below(chance, sampler->guide_nodes));
        *sample = chance_in_disc(chance, node->point, corridor_of(sampler));
        return rect_contains(frame_floor_around(terrain_frame(question->terrain), cell_at(node->point)),
                             cell_at(*sample));
    }
    const Point goal = question->goals[chance_below(chance, question->goal_count)];
    return rect_contains(sampler->floor, cell_at(goal)) &&
           chance_in_ellipse(chance, question->start, goal, sampler->tree.best->cost, sampler->floor, sample) &&
           rect_contains(sampler->floor, cell_at(*sample));
}

/* Whether the path is as cheap as the straight line to any goal. */
static bool cannot_be_beaten(const Sampler *sampler) {
    const SamplerQuestion *question = &sampler->question;
    bool unbeaten = !sampler->guide || terrain_frame(question->terrain)->floor_count == 1;
    for (size_t i = 0; unbeaten && i < question->goal_count; i++) {
        unbeaten = sampler->tree.best->cost <= point_distance(question->start, question->goals[i]) + TREE_LEAST_GAIN;
    }
    return unbeaten;
}

static Stage refine(Sampler *sampler) {
    Tree *tree = &sampler->tree;
    Point sample;
    if (sampler->star.node) {
        star_step(&sampler->star, tree);
    } else if (cannot_be_beaten(sampler) || !may_sample(sampler)) {
        return STAGE_DONE;
    } else if (chance_share(&sampler->chance) < PATH_BIAS) {
        star_pull(&sampler->star, tree, &sampler->chance);
    } else if (draw_informed(sampler, &sample)) {
        TreeNode *node = extend(sampler, sample);
        if (node) {
            star_begin(&sampler->star, tree, node);
        }
    }
    return STAGE_REFINING;
}

static bool has_failed(const Sampler *sampler) {
    return sampler->tree.failed || sampler->question.terrain->failures != sampler->failures;
}

SearchResult sampler_run(Sampler *sampler, int64_t *work) {
    static Stage (*const STEPS[])(Sampler *) = {anchor, follow_guide, grow, repair, refine};
    const Terrain *terrain = sampler->question.terrain;
    Tree *tree = &sampler->tree;
    while (sampler->stage != STAGE_DONE && *work > 0 && !has_failed(sampler)) {
        const unsigned derived = terrain->derived;
        const bool had_path = tree->best != NULL;
        if (tree->stale) {
            tree_settle(tree);
        } else {
            sampler->stage = STEPS[sampler->stage](sampler);
        }
        if (!had_path && tree->best) {
            sampler->first_cost = tree->best->cost;
        }
        *work -= 1 + tree->legs.work + (terrain->derived - derived) * tree->legs.tile_work;
        tree->legs.work = 0;
    }
    return has_failed(sampler) ? SEARCH_NO_MEMORY : sampler->stage == STAGE_DONE ? SEARCH_FOUND : SEARCH_PAUSED;
}

/* Unlike the node's own, it is true while the tree settles. */
static double cost_of_branch(const TreeNode *end) {
    double cost = 0;
    for (; end; end = end->parent) {
        cost += end->toll;
    }
    return cost;
}

static WayStatus status_without_path(const Anchors *anchors) {
    const WayStatus status = anchors->has_start ? ends_status(&anchors->ends) : WAY_UNPLANNED;
    return status == WAY_UNREACHABLE ? WAY_UNPLANNED : status;
}

bool sampler_answer(const Sampler *sampler, SamplerAnswer *answer) {
    const SamplerQuestion *question = &sampler->question;
    const TreeNode *best = sampler->tree.best;
    *answer = (SamplerAnswer){.status = WAY_OK, .samples = sampler->samples, .nodes = sampler->tree.nodes.count};
    if (!best && !sampler->guide) {
        answer->status = status_without_path(&sampler->anchors);
        return !has_failed(sampler);
    }
    const double cost = cost_of_branch(best);
    const bool has_gained = best && cost < sampler->first_cost - TREE_LEAST_GAIN / 2;
    answer->first_cost =
        sampler->guide ? way_total(question->guide) - question->guide->turning : cost_of_cells(sampler->first_cost);
    answer->cost = has_gained ? cost_min(cost_of_cells(cost), answer->first_cost) : answer->first_cost;
    if (sampler->guide && answer->cost == answer->first_cost) {
        refcount_retain(&sampler->guide->refs);
        answer->line = sampler->guide;
        answer->goal = goal_of_guide(question);
        return true;
    }
    answer->goal = best->goal - 1;
    answer->line = outline_of_branch(best, question->terrain);
    /* A tile that memory ran out for has no speed limits. */
    if (has_failed(sampler)) {
        line_release(answer->line);
        answer->line = NULL;
    }
    return answer->line != NULL;
}

void sampler_record(const Sampler *sampler, Recording *recording) {
    const Tree *tree = &sampler->tree;
    const uint32_t count = tree->nodes.count < RECORDING_MOST_LEGS ? tree->nodes.count : RECORDING_MOST_LEGS;
    recording->legs = budget_allocate(recording->expanded->budget, count * sizeof(TreeLeg));
    recording->is_partial |= !recording->legs || count < tree->nodes.count;
    for (uint32_t i = 0; recording->legs && i < count; i++) {
        const TreeNode *node = tree_node(tree, i);
        if (node->parent && frame_same_floor(recording->frame, cell_at(node->parent->point), cell_at(node->point))) {
            recording->legs[recording->leg_count++] = (TreeLeg){node->parent->point, node->point};
        }
    }
}
