#include "api/trail_json.h"

#include "api/pace_json.h"
#include "api/place_json.h"

enum { LEG_BYTES = 160 };

/* Of the first node that the vehicle is on or will reach. */
static uint32_t first_stop(const Way *way) {
    return way->next + (way->footing.node == GRAPH_NONE);
}

static const GraphNode *stop_at(const Way *way, uint32_t leg) {
    const Graph *graph = way->frame->graph;
    return &graph->nodes[trail_node(way->trail, graph, leg)];
}

/* The nodes of a large graph and their texts are seldom in the cache, and writing would wait for each in turn. */
static void prefetch_stops(const Way *way) {
    const Graph *graph = way->frame->graph;
    for (uint32_t leg = way->next; way->trail && leg < way->trail->count; leg++) {
        const GraphNode *node = &graph->nodes[trail_step(way->trail, graph, leg)->to];
        __builtin_prefetch(graph_words(graph, node->name_json));
        __builtin_prefetch(graph_words(graph, node->point_json));
    }
}

static void write_stops(Buffer *out, const Way *way, bool as_points) {
    buffer_add_text(out, as_points ? ",\"points\":[" : ",\"path\":[");
    for (uint32_t leg = first_stop(way); way->trail && leg <= way->trail->count; leg++) {
        const GraphNode *node = stop_at(way, leg);
        buffer_add(out, ",", leg > first_stop(way));
        buffer_add(out, graph_words(way->frame->graph, as_points ? node->point_json : node->name_json),
                   as_points ? node->point_json_size : node->name_json_size);
    }
    buffer_add_text(out, "]");
}

static void write_required(Buffer *out, const Graph *graph, Span rules, uint64_t type, const char *opening) {
    const char *before = opening;
    for (uint32_t i = rules.first; i < rules.first + rules.count; i++) {
        if (rule_binds(&graph->rules[i], type)) {
            buffer_add_text(out, before);
            buffer_add_text(out, graph_words(graph, graph->rules[i].json));
            before = ",";
        }
    }
    buffer_add(out, "]", before != opening);
}

static void write_segment(Buffer *out, const Route *route, uint32_t leg, uint64_t type) {
    const Way *way = &route->way;
    const Graph *graph = way->frame->graph;
    const GraphEdge *edge = trail_edge(way->trail, graph, leg);
    const GraphNode *end = &graph->nodes[edge->to];
    buffer_add_text(out, "{\"from\":");
    place_write_on(out, way->frame, leg < first_stop(way) ? &route->trip.position : &graph->nodes[edge->from].place,
                   NULL);
    buffer_add_text(out, ",\"to\":");
    buffer_add_text(out, graph_words(graph, end->name_json));
    buffer_add_text(out, ",");
    buffer_add_text(out, graph_words(graph, edge->segment_json));
    pace_write(out, way->trail->legs[leg].pace, route->trip.vehicle.numbers[VEHICLE_SPEED]);
    double orientation = 0;
    if (stance_orientation(graph, &graph->stances[way->trail->legs[leg].stance], &orientation)) {
        buffer_add_text(out, ",\"orientation\":");
        buffer_add_real(out, orientation);
    }
    if (leg == way->next && leg == first_stop(way)) {
        write_required(out, graph, graph->nodes[edge->from].rules, type, ",\"start_actions\":[");
    }
    write_required(out, graph, edge->rules, type, ",\"actions\":[");
    write_required(out, graph, end->rules, type, ",\"node_actions\":[");
    const Bearing facing = graph_node_facing(graph, edge->to, type);
    if (facing != BEARING_ANY) {
        buffer_add_text(out, ",\"node_yaw\":");
        buffer_add_decimal(out, bearing_angle(facing), BEARING_DECIMALS);
    }
    buffer_add_text(out, graph_words(graph, end->segment_json));
    buffer_add_text(out, "}");
}

static bool has_news(const Way *way) {
    const Graph *graph = way->frame->graph;
    bool has = graph->bars_turns || stop_at(way, way->next)->rules.count;
    for (uint32_t leg = way->next; !has && leg < way->trail->count; leg++) {
        has = trail_step(way->trail, graph, leg)->has_news;
    }
    return has;
}

void trail_write(Buffer *out, const Route *route, bool has_limits) {
    const Way *way = &route->way;
    prefetch_stops(way);
    write_stops(out, way, false);
    write_stops(out, way, true);
    if (way->trail && (has_limits || has_news(way))) {
        const uint64_t type = graph_type_bit(way->frame->graph, &route->trip.vehicle.type);
        buffer_add_text(out, ",\"segments\":[");
        for (uint32_t leg = way->next; leg < way->trail->count; leg++) {
            buffer_add(out, ",", leg > way->next);
            write_segment(out, route, leg, type);
        }
        buffer_add_text(out, "]");
    }
}

size_t trail_json_size(const Way *way) {
    return way_steps(way) * LEG_BYTES;
}
