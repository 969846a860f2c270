#include "planner/fleet/lane_outline.h"

static void add_element(LaneOutline *outline, const Graph *graph, uint32_t element) {
    const GraphEdge *edge = element_edge(graph, element);
    outline->elements[element / 64 % LANE_OUTLINE_WORDS] |= UINT64_C(1) << element % 64;
    for (uint32_t i = 0; edge && i < edge->stances.count; i++) {
        sieve_add(&outline->districts, step_district(graph, graph->stances[edge->stances.first + i].step));
    }
}

static void add_areas(LaneOutline *outline, const Graph *graph, const Areas *list) {
    for (size_t i = 0; i < list->count; i++) {
        const Span elements = area_elements(list->areas[i]);
        for (uint32_t element = elements.first; element < span_end(elements); element++) {
            add_element(outline, graph, element);
        }
    }
}

void lane_outline(const GridUpdate *update, LaneOutline *outline) {
    const Graph *graph = update->grid->frame->graph;
    *outline = (LaneOutline){.first_edge = graph->node_count};
    add_areas(outline, graph, &update->rises);
    add_areas(outline, graph, &update->falls);
}

static bool may_hold(const LaneOutline *outline, uint32_t element) {
    return outline->elements[element / 64 % LANE_OUTLINE_WORDS] >> element % 64 & 1U;
}

/* A change of the goal is one of the last leg too, so only a way with nothing left to drive needs a closer look. */
bool lane_outline_meets(const LaneOutline *outline, const Way *way) {
    if (way->cost && !sieves_meet(&outline->districts, &way->watch.districts)) {
        return false;
    }
    const Trail *trail = way->trail;
    bool meets = may_hold(outline, trail->goal);
    for (uint32_t i = way->next; i < trail->count; i++) {
        meets |= may_hold(outline, outline->first_edge + trail->edges[i]);
    }
    return meets;
}
