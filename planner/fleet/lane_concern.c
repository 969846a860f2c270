#include "planner/fleet/lane_concern.h"

#include "planner/search/landmarks.h"

/* With more falls than this, a replan is quicker than testing each. */
enum { MOST_TESTED_FALLS = 256 };

void lane_outline(const GridUpdate *update, UpdateOutline *outline) {
    memset(outline->risen, 0, sizeof outline->risen);
    for (size_t i = 0; i < update->rises.count; i++) {
        const Span elements = area_elements(update->rises.areas[i]);
        for (uint32_t element = elements.first; element < elements.first + elements.count; element++) {
            outline->risen[element / 64 % OUTLINE_WORDS] |= UINT64_C(1) << element % 64;
        }
    }
}

static bool may_have_risen(const UpdateOutline *change, uint32_t element) {
    return change->risen[element / 64 % OUTLINE_WORDS] >> element % 64 & 1U;
}

static bool meets_rise(const Way *way, const UpdateOutline *change) {
    const Trail *trail = way->trail;
    const uint32_t first_edge = way->frame->graph->node_count;
    bool meets = may_have_risen(change, trail->goal);
    for (uint32_t i = way->next; i < trail->count; i++) {
        meets |= may_have_risen(change, first_edge + trail->edges[i]);
    }
    return meets;
}

static const Potentials *potentials_of(const Graph *graph, uint32_t node) {
    return &graph->potentials[graph->nodes[node].rank];
}

static bool might_gain(const Way *way, const GraphEdge *edge) {
    const Graph *graph = way->frame->graph;
    const GraphEdge *lane = way->footing.node == GRAPH_NONE ? &graph->edges[way->footing.edge] : NULL;
    const Potentials *entry = potentials_of(graph, edge->from);
    const Cost before = lane ? cost_min(landmarks_bound(graph, potentials_of(graph, lane->from), entry),
                                        landmarks_bound(graph, potentials_of(graph, lane->to), entry))
                             : landmarks_bound(graph, potentials_of(graph, way->footing.node), entry);
    const Cost after = landmarks_bound(graph, potentials_of(graph, edge->to), &way->trail->goals);
    return (lane && edges_share_lane(lane, edge)) ||
           before + edge->micrometres * 2 * WEIGHT_PLAIN + after < way_total(way);
}

static bool meets_gain(const Way *way, const Areas *falls) {
    size_t tested = 0;
    for (size_t i = 0; i < falls->count; i++) {
        const Span elements = area_elements(falls->areas[i]);
        for (uint32_t element = elements.first; element < elements.first + elements.count; element++) {
            const GraphEdge *edge = element_edge(way->frame->graph, element);
            if (++tested > MOST_TESTED_FALLS || (edge && might_gain(way, edge))) {
                return true;
            }
        }
    }
    return false;
}

Concern lane_concern(const Way *way, const UpdateOutline *change, bool reopens) {
    if (!way->trail) {
        return way->status != WAY_OFF_ROUTE && (change->rises.count || change->falls.count) ? CONCERN_ALL
                                                                                            : CONCERN_NONE;
    }
    const unsigned own = change->rises.count && meets_rise(way, change) ? CONCERN_OWN_COST : CONCERN_NONE;
    return (Concern)(own | (!reopens && meets_gain(way, &change->update->falls) ? CONCERN_RIVAL : CONCERN_NONE));
}
