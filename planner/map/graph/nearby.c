#include "planner/map/graph/nearby.h"

/* A key is a level, the two coordinates with their bits interleaved, and the element. */
enum { LEAF_ELEMENTS = 8, COORDINATE_BITS = 18, ELEMENT_BITS = 22 };
_Static_assert(GRAPH_MAX_ELEMENTS <= 1 << ELEMENT_BITS, "a key holds any element");

Box element_box(const Graph *graph, uint32_t element) {
    const GraphEdge *edge = element_edge(graph, element);
    if (!edge) {
        return box_around(place_metres(&graph->nodes[element].place), 0);
    }
    Point ends[2];
    size_t count = 0;
    const Point *line = graph_edge_line(graph, edge, ends, &count);
    Box box = BOX_EMPTY;
    for (size_t i = 0; i < count; i++) {
        box = box_union(box, box_around(line[i], 0));
    }
    return box;
}

static uint64_t key_of(const Graph *graph, uint32_t element, Box whole) {
    const GraphEdge *edge = element_edge(graph, element);
    const Box box = element_box(graph, element);
    const double side = fmax(fmax(whole.x1 - whole.x0, whole.y1 - whole.y0), 1);
    const double scale = ((1 << COORDINATE_BITS) - 1) / side;
    const uint32_t x = (uint32_t)(((box.x0 + box.x1) / 2 - whole.x0) * scale);
    const uint32_t y = (uint32_t)(((box.y0 + box.y1) / 2 - whole.y0) * scale);
    uint64_t key = graph->nodes[edge ? edge->from : element].place.floor;
    for (uint32_t bit = COORDINATE_BITS; bit-- > 0;) {
        key = key << 2U | (y >> bit & 1U) << 1U | (x >> bit & 1U);
    }
    return key << ELEMENT_BITS | element;
}

static int by_key(const void *a, const void *b) {
    const uint64_t one = *(const uint64_t *)a;
    const uint64_t other = *(const uint64_t *)b;
    return (one > other) - (one < other);
}

static void sort_by_place(Graph *graph, uint64_t *keys) {
    const uint32_t count = graph_element_count(graph);
    Box whole = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        whole = box_union(whole, element_box(graph, i));
    }
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = key_of(graph, i, whole);
    }
    qsort(keys, count, sizeof *keys, by_key);
    for (uint32_t i = 0; i < count; i++) {
        graph->by_place[i] = keys[i] % (1U << ELEMENT_BITS);
    }
}

static void fill_boxes(Graph *graph) {
    Box *leaves = graph->boxes + graph->leaf_count;
    for (uint32_t i = 0; i < graph->leaf_count; i++) {
        leaves[i] = BOX_EMPTY;
    }
    for (uint32_t i = 0; i < graph_element_count(graph); i++) {
        leaves[i / LEAF_ELEMENTS] = box_union(leaves[i / LEAF_ELEMENTS], element_box(graph, graph->by_place[i]));
    }
    for (size_t branch = graph->leaf_count; branch-- > 1;) {
        graph->boxes[branch] = box_union(graph->boxes[2 * branch], graph->boxes[2 * branch + 1]);
    }
}

bool nearby_build(Graph *graph) {
    const uint32_t count = graph_element_count(graph);
    for (graph->leaf_count = 1; graph->leaf_count * LEAF_ELEMENTS < count;) {
        graph->leaf_count *= 2;
    }
    graph->by_place = budget_allocate_zeros(graph->budget, count, sizeof(uint32_t));
    graph->boxes = budget_allocate_zeros(graph->budget, graph->leaf_count, 2 * sizeof(Box));
    uint64_t *keys = budget_allocate_zeros(graph->budget, count, sizeof *keys);
    const bool whole = graph->by_place && graph->boxes && keys;
    if (whole) {
        sort_by_place(graph, keys);
        fill_boxes(graph);
    }
    budget_free(keys);
    return whole;
}

/* The branch that follows all of this one, or 0. */
static uint32_t branch_after(uint32_t branch) {
    while (branch % 2) {
        branch /= 2;
    }
    return branch ? branch + 1 : 0;
}

static bool next_leaf(const Graph *graph, Nearby *nearby) {
    uint32_t branch = nearby->end ? branch_after(nearby->branch) : 1;
    while (branch && !(branch >= graph->leaf_count && boxes_meet(graph->boxes[branch], nearby->box))) {
        branch = boxes_meet(graph->boxes[branch], nearby->box) ? 2 * branch : branch_after(branch);
    }
    if (branch) {
        nearby->branch = branch;
        nearby->next = (branch - graph->leaf_count) * LEAF_ELEMENTS;
        nearby->end = (uint32_t)min_i32((int32_t)nearby->next + LEAF_ELEMENTS, (int32_t)graph_element_count(graph));
    }
    return branch != 0;
}

bool nearby_next(const Graph *graph, Nearby *nearby) {
    while (nearby->next < nearby->end || next_leaf(graph, nearby)) {
        nearby->element = graph->by_place[nearby->next++];
        if (boxes_meet(element_box(graph, nearby->element), nearby->box)) {
            return true;
        }
    }
    return false;
}

uint32_t graph_nearest_node(const Graph *graph, const Place *pose, double most, uint64_t types) {
    const Point point = place_metres(pose);
    uint32_t nearest = GRAPH_NONE;
    for (Nearby nearby = {.box = box_around(point, most)}; nearby_next(graph, &nearby);) {
        const GraphNode *node = nearby.element < graph->node_count ? &graph->nodes[nearby.element] : NULL;
        if (node && node->place.floor == pose->floor && mask_admits(node->types, types)) {
            const double distance = point_distance(point, place_metres(&node->place));
            if (distance < most || (distance == most && nearby.element < nearest)) {
                most = distance;
                nearest = nearby.element;
            }
        }
    }
    return nearest;
}

LanePoint edge_nearest_point(const Graph *graph, const GraphEdge *edge, Point point) {
    Point ends[2];
    size_t count = 0;
    const Point *line = graph_edge_line(graph, edge, ends, &count);
    LanePoint nearest = {.distance = INFINITY};
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        const double piece = point_distance(line[i - 1], line[i]);
        const double distance = segment_distance(line[i - 1], line[i], point);
        if (distance < nearest.distance) {
            const double share = segment_share(line[i - 1], line[i], point);
            const Point direction = {line[i].x - line[i - 1].x, line[i].y - line[i - 1].y};
            nearest =
                (LanePoint){distance, length + piece * share, point_between(line[i - 1], line[i], share), direction, i};
        }
        length += piece;
    }
    nearest.share = length > 0 ? nearest.share / length : 0;
    return nearest;
}
