#include "planner/fleet/lane_concern.h"

#include "planner/search/landmarks.h"

/* With more falls than this, a replan is quicker than testing each. */
enum { MOST_TESTED_FALLS = 256 };

static const Potentials *potentials_of(const Graph *graph, uint32_t node) {
    return &graph->potentials[graph->nodes[node].rank];
}

static bool is_hindrance(const Way *way, const GraphEdge *edge) {
    bool is = false;
    for (uint32_t i = edge->stances.first; i < span_end(edge->stances); i++) {
        is |= sieve_may_hold(&way->watch.hindrances, way->frame->graph->stances[i].aisle);
    }
    return is;
}

static bool might_gain(const Way *way, const GraphEdge *edge) {
    const Graph *graph = way->frame->graph;
    const GraphEdge *lane = way->footing.node == GRAPH_NONE ? &graph->edges[way->footing.edge] : NULL;
    if (lane && edges_share_lane(lane, edge)) {
        return true;
    }
    if (!is_hindrance(way, edge)) {
        return false;
    }
    const Potentials *entry = potentials_of(graph, edge->from);
    const Cost before = lane ? cost_min(landmarks_bound(graph, potentials_of(graph, lane->from), entry),
                                        landmarks_bound(graph, potentials_of(graph, lane->to), entry))
                             : landmarks_bound(graph, potentials_of(graph, way->footing.node), entry);
    const Cost after = landmarks_bound(graph, potentials_of(graph, edge->to), &way->trail->goals);
    return before + edge->micrometres * 2 * WEIGHT_PLAIN + after < way_total(way);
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
    const bool has_rival = !reopens && meets_gain(way, &change->update->falls);
    const bool is_touched = (change->rises.count || !reopens) && lane_outline_meets(&change->lanes, way);
    return (Concern)((is_touched ? CONCERN_OWN_COST : CONCERN_NONE) | (has_rival ? CONCERN_RIVAL : CONCERN_NONE));
}
