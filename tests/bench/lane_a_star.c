/* The baseline on lanes: A* from scratch with the straight-line heuristic, on a compressed adjacency of the open lanes.
 * Stamps save clearing the labels, and all that is known of a node lies together. */
#include "tests/bench/heap.h"
#include "tests/bench/lane_contender.h"
#include "tests/support/floor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SETTLED (-1.0)

typedef struct {
    Spot spot;
    double g; /* SETTLED once expanded */
    uint32_t stamp, parent;
    uint32_t first, end; /* of its arcs */
} Label;

typedef struct {
    double length;
    uint32_t to;
} Arc;

typedef struct {
    Label *labels;
    Arc *arcs;
    Heap heap;
    uint32_t stamp;
    Spot goal;
} Planner;

static void *open_planner(const Network *network) {
    Planner *planner = must_allocate(1, sizeof *planner);
    planner->labels = must_allocate(network->node_count, sizeof(Label));
    planner->arcs = must_allocate(network->lane_count, sizeof(Arc));
    planner->heap.entries = must_allocate((size_t)network->lane_count + 1, sizeof(Open));
    uint32_t count = 0;
    for (uint32_t node = 0; node < network->node_count; node++) {
        const uint32_t first = count;
        for (uint32_t i = network->firsts[node]; i < network->firsts[node + 1]; i++) {
            const Lane *lane = &network->lanes[i];
            if (!lane->closed) {
                planner->arcs[count++] = (Arc){lane->length, lane->to};
            }
        }
        planner->labels[node] = (Label){.spot = network->spots[node], .first = first, .end = count};
    }
    return planner;
}

/* Doubles that are not negative sort as their bits do. */
static uint64_t key_of(double f) {
    uint64_t key = 0;
    memcpy(&key, &f, sizeof key);
    return key;
}

static void reach(Planner *planner, uint32_t node, double g, uint32_t parent) {
    Label *label = &planner->labels[node];
    if (label->stamp != planner->stamp || g < label->g) {
        const double dx = label->spot.x - planner->goal.x;
        const double dy = label->spot.y - planner->goal.y;
        label->g = g;
        label->stamp = planner->stamp;
        label->parent = parent;
        heap_add(&planner->heap, (Open){key_of(g + sqrt(dx * dx + dy * dy)), (int32_t)node});
    }
}

static size_t trace(const Planner *planner, uint32_t start, uint32_t node, uint32_t *nodes) {
    size_t count = 0;
    for (; node != start; node = planner->labels[node].parent) {
        nodes[count++] = node;
    }
    nodes[count++] = start;
    for (size_t i = 0; i < count / 2; i++) {
        const uint32_t early = nodes[i];
        nodes[i] = nodes[count - 1 - i];
        nodes[count - 1 - i] = early;
    }
    return count;
}

static size_t plan(void *context, uint32_t start, uint32_t goal, uint32_t *nodes) {
    Planner *planner = context;
    planner->goal = planner->labels[goal].spot;
    planner->stamp++;
    planner->heap.size = 0;
    reach(planner, start, 0, start);
    while (planner->heap.size) {
        const uint32_t node = (uint32_t)heap_take_least(&planner->heap).index;
        if (node == goal) {
            return trace(planner, start, goal, nodes);
        }
        Label *label = &planner->labels[node];
        const double g = label->g;
        label->g = SETTLED;
        for (uint32_t i = label->first; g != SETTLED && i < label->end; i++) {
            reach(planner, planner->arcs[i].to, g + planner->arcs[i].length, node);
        }
    }
    return 0;
}

static void close_planner(void *context) {
    Planner *planner = context;
    free(planner->labels);
    free(planner->arcs);
    free(planner->heap.entries);
    free(planner);
}

const LaneContender LANE_A_STAR = {"fresh A*", open_planner, plan, close_planner};
