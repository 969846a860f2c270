#include "api/delta_json.h"

#include <inttypes.h>

#define LEAST_TTL_S 0.001
#define MOST_TTL_S 1e10

enum { MOST_COMPARED_EDGES = 256 };

bool field_weight(const Field *cost, uint16_t *weight) {
    double factor = 0;
    const bool read = !field_is_given(cost) || field_number(cost, 1, (double)WEIGHT_MAX / WEIGHT_PLAIN, &factor);
    *weight = (uint16_t)(read ? lround(factor * WEIGHT_PLAIN) : 0);
    return read;
}

bool field_life(const Field *ttl_s, int64_t *life_ms) {
    double seconds = 0;
    const bool read = !field_is_given(ttl_s) || field_number(ttl_s, LEAST_TTL_S, MOST_TTL_S, &seconds);
    *life_ms = read ? llround(seconds * 1000) : 0;
    return read;
}

void weight_write(Buffer *out, uint16_t weight) {
    if (weight) {
        buffer_add_text(out, ",\"cost\":");
        buffer_add_decimal(out, (double)weight / WEIGHT_PLAIN, 2);
    }
}

void life_write(Buffer *out, int64_t life_ms) {
    buffer_add_decimal(out, clamp((double)life_ms / 1000, LEAST_TTL_S, MOST_TTL_S), 3);
}

static bool read_switch(const Field *object, const char *key, Switch *result) {
    const Field field = field_member(object, key);
    bool on = false;
    if (field.value && !field_boolean(&field, &on)) {
        return false;
    }
    *result = !field.value ? SWITCH_KEEP : on ? SWITCH_ON : SWITCH_OFF;
    return true;
}

static bool read_change(const Field *object, Change *change) {
    const Field cost = field_member(object, "cost");
    return field_object(object, WHERE_KEYS ", blocked, cost, wall") && where_read(object, &change->where) &&
           read_switch(object, "blocked", &change->blocked) && read_switch(object, "wall", &change->wall) &&
           field_weight(&cost, &change->weight) &&
           (change->blocked != SWITCH_KEEP || change->wall != SWITCH_KEEP || change->weight ||
            field_fail(object, PROBLEM_MISSING_KEY, "must say what changes, with blocked, cost or wall."));
}

bool delta_read_changes(const Field *changes, Delta *delta) {
    size_t count = 0;
    if (!field_array(changes, &count)) {
        return false;
    }
    delta->changes = count ? calloc(count, sizeof(Change)) : NULL;
    if (count && !delta->changes) {
        return problem_no_memory(changes->problem);
    }
    delta->count = count;
    for (size_t i = 0; i < count; i++) {
        const Field item = field_item(changes, i);
        if (!read_change(&item, &delta->changes[i])) {
            return false;
        }
    }
    return true;
}

bool delta_read_source(const Field *source, Delta *delta) {
    delta->lifts_all = text_equals((Text){json_string_value(source->value), json_string_length(source->value)}, "*");
    if (delta->lifts_all && delta_switches_blocks(delta, SWITCH_ON)) {
        return field_fail(source, PROBLEM_BAD_VALUE,
                          "is *, which lifts the blocks of every source and cannot set any. Name a source.");
    }
    return delta->lifts_all || !field_is_given(source) || field_id(source, &delta->source);
}

bool delta_read(const Field *object, Delta *delta) {
    const Field changes = field_member(object, "changes");
    const Field source = field_member(object, "source");
    const Field ttl = field_member(object, "ttl_s");
    if (!field_object(object, "changes, source, ttl_s") || !delta_read_changes(&changes, delta) ||
        !delta_read_source(&source, delta) || !field_life(&ttl, &delta->life_ms)) {
        return false;
    }
    return !delta->life_ms || !delta->count || delta_switches_blocks(delta, SWITCH_ON) ||
           delta_switches_blocks(delta, SWITCH_OFF) ||
           field_fail(&ttl, PROBLEM_BAD_VALUE,
                      "ends blocks, and this delta sets none. For a cost that ends, use a zone with a ttl_s.");
}

bool delta_explain(const Delta *delta, Status status, const Fault *fault, const Frame *frame, Problem *problem) {
    const Field root = field_root(NULL, problem);
    const Field changes = field_member(&root, "changes");
    const Field item = field_item(&changes, fault->change);
    if (status == STATUS_TOO_MANY_CELLS) {
        return field_fail(&changes, PROBLEM_TOO_LARGE,
                          "name more cells than the limit of %" PRIu64
                          " (max_delta_cells). Send them in parts, or use a zone.",
                          delta->max_cells);
    }
    if (status == STATUS_TOO_MANY_ENTRIES) {
        return field_fail(&changes, PROBLEM_TOO_MANY,
                          "would give the map more than %d areas or sources. Lift those that are not in use.",
                          GRID_MAX_ENTRIES);
    }
    if (fault->change >= delta->count) {
        return problem_no_memory(problem);
    }
    return where_explain(&item, &delta->changes[fault->change].where, status, fault->place, frame);
}

static void write_switch(Buffer *out, const char *key, Switch value) {
    if (value != SWITCH_KEEP) {
        buffer_add_format(out, ",\"%s\":%s", key, value == SWITCH_ON ? "true" : "false");
    }
}

static void write_change(Buffer *out, const Change *change, const Frame *frame) {
    buffer_add_text(out, "{");
    where_write(out, &change->where, frame);
    write_switch(out, "blocked", change->blocked);
    write_switch(out, "wall", change->wall);
    weight_write(out, change->weight);
    buffer_add_text(out, "}");
}

void change_write_area(Buffer *out, Change model, Rect area, const Frame *frame) {
    Place corners[] = {frame_place(frame, (Point){area.x0, area.y0}, PLACE_CELL),
                       frame_place(frame, (Point){area.x1, area.y1}, PLACE_CELL)};
    const bool single = rect_cells(area) == 1;
    model.where = (Where){.places = corners, .count = single ? 1 : 2, .shape = single ? SHAPE_CELL : SHAPE_RECT};
    write_change(out, &model, frame);
}

static uint16_t edge_value(const Graph *graph, const Layer *layer, uint16_t bits, uint32_t edge) {
    return layer_at(layer, edge_cell(graph, edge)) & bits;
}

static bool ends_name_like_edges(const Graph *graph, const Layer *layer, uint16_t bits, uint32_t edge) {
    const uint32_t rank = graph->nodes[graph->edges[edge].from].rank;
    bool alike = links_end(&graph->out, rank) - links_begin(&graph->out, rank) <= MOST_COMPARED_EDGES;
    for (const Link *link = links_begin(&graph->out, rank); alike && link < links_end(&graph->out, rank); link++) {
        alike = graph->edges[link->edge].to != graph->edges[edge].to ||
                edge_value(graph, layer, bits, link->edge) == edge_value(graph, layer, bits, edge);
    }
    return alike;
}

static bool id_names_like_edges(const Graph *graph, const Layer *layer, uint16_t bits, uint32_t edge, Id *id) {
    const char *name = graph_words(graph, graph->edges[edge].name);
    const Span found = graph_find_edges(graph, name);
    bool alike = found.count <= MOST_COMPARED_EDGES && name_from_text((Text){name, strlen(name)}, id);
    for (uint32_t i = found.first; alike && i < found.first + found.count; i++) {
        alike = edge_value(graph, layer, bits, graph->by_name[i]) == edge_value(graph, layer, bits, edge);
    }
    return alike;
}

bool change_write_element(Buffer *out, Change model, uint32_t element, const Frame *frame, const Layer *layer,
                          uint16_t bits) {
    const Graph *graph = frame->graph;
    const GraphEdge *edge = element_edge(graph, element);
    Place places[] = {graph->nodes[edge ? edge->from : element].place, graph->nodes[edge ? edge->to : element].place};
    Id id;
    model.where = (Where){.places = places, .count = edge ? 2 : 1, .shape = edge ? SHAPE_EDGE : SHAPE_NODE};
    if (edge && !ends_name_like_edges(graph, layer, bits, element - graph->node_count)) {
        if (!id_names_like_edges(graph, layer, bits, element - graph->node_count, &id)) {
            return false;
        }
        places[0] = (Place){.form = PLACE_STATION};
        model.where = (Where){places, &id, 1, SHAPE_EDGE_ID};
    }
    write_change(out, &model, frame);
    return true;
}

void delta_write(Buffer *out, const Delta *delta, const Frame *frame) {
    buffer_add_text(out, ",\"changes\":[");
    for (size_t i = 0; i < delta->count; i++) {
        buffer_add(out, ",", i > 0);
        write_change(out, &delta->changes[i], frame);
    }
    buffer_add_text(out, "]");
    if (delta->lifts_all || *delta->source.text) {
        buffer_add_format(out, ",\"source\":\"%s\"", delta->lifts_all ? "*" : delta->source.text);
    }
    if (delta->life_ms) {
        buffer_add_text(out, ",\"ttl_s\":");
        life_write(out, delta->life_ms);
    }
}
