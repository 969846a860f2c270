#include "api/formats/layouts/nav2_graph.h"

#include "api/formats/layouts/loose.h"

typedef struct {
    Draft draft;
    const char *frame; /* of the nodes so far */
} Nav2Graph;

bool nav2_graph_recognises(const json_t *root) {
    return json_object_get(root, "features") != NULL;
}

static bool read_operation(Draft *draft, const Field *operation, json_t *element) {
    const Field type = field_member(operation, "type");
    const Field metadata = field_member(operation, "metadata");
    json_t *name = NULL;
    if (!loose_object(operation) || !loose_name(draft, &type, &name) || !loose_optional_object(&metadata)) {
        return false;
    }
    json_t *action = draft_action(draft, element, name, true);
    return !json_object_size(metadata.value) || draft_put(draft, action, "parameters", json_incref(metadata.value));
}

/* Nav2 takes them by name, or as a list. */
static bool read_operations(Draft *draft, const Field *properties, json_t *element) {
    const Field operations = field_member(properties, "operations");
    bool read = json_is_array(operations.value) || loose_optional_object(&operations);
    for (size_t i = 0; read && i < json_array_size(operations.value); i++) {
        const Field operation = field_item(&operations, i);
        read = read_operation(draft, &operation, element);
    }
    for (void *at = json_object_iter(operations.value); read && at; at = json_object_iter_next(operations.value, at)) {
        const Field operation = field_member(&operations, json_object_iter_key(at));
        read = read_operation(draft, &operation, element);
    }
    return read;
}

static bool check_frame(Nav2Graph *graph, const Field *properties) {
    const Field field = field_member(properties, "frame");
    json_t *name = NULL;
    if (!loose_optional_name(&graph->draft, &field, &name)) {
        return false;
    }
    const char *frame = name ? json_string_value(name) : "map";
    graph->frame = graph->frame ? graph->frame : frame;
    return strcmp(frame, graph->frame) == 0 ||
           field_fail(&field, PROBLEM_BAD_VALUE, "is \"%s\", but earlier nodes are in \"%s\". Put all in one frame.",
                      frame, graph->frame);
}

static bool read_node(Nav2Graph *graph, const Field *properties, const Field *geometry) {
    Draft *draft = &graph->draft;
    const Field id_field = field_member(properties, "id");
    const Field coordinates = field_member(geometry, "coordinates");
    json_t *id = NULL;
    double x = 0;
    double y = 0;
    return loose_object(properties) && loose_name(draft, &id_field, &id) && check_frame(graph, properties) &&
           loose_point(field_item(&coordinates, 0), field_item(&coordinates, 1), &x, &y) &&
           read_operations(draft, properties, draft_node(draft, id, x, y, NULL));
}

static bool read_cost(Draft *draft, const Field *properties, json_t *edge, const char *id) {
    const Field overridable_field = field_member(properties, "overridable");
    const Field cost_field = field_member(properties, "cost");
    bool overridable = true;
    double cost = 0;
    if (!loose_optional_boolean(&overridable_field, &overridable) ||
        (!overridable && !loose_optional_measure(&cost_field, &cost))) {
        return false;
    }
    if (cost > 0) {
        draft_put(draft, edge, "fixed_cost", json_real(cost));
    } else if (!overridable) {
        draft_warn(draft, "fixed edges without a cost",
                   "Edge %s is not overridable but has no cost, so its length counts.", id);
    }
    return true;
}

/* To Nav2 a limit of 0 is none. */
static bool read_speeds(Draft *draft, const Field *properties, json_t *edge, const char *id) {
    const Field metadata = field_member(properties, "metadata");
    const Field percent_field = field_member(&metadata, "speed_limit");
    const Field speed_field = field_member(&metadata, "abs_speed_limit");
    double percent = 0;
    double speed = 0;
    if (!loose_optional_object(&metadata) || !loose_optional_measure(&percent_field, &percent) ||
        !loose_optional_measure(&speed_field, &speed)) {
        return false;
    }
    if (percent > 0 && percent < 100) {
        draft_put(draft, edge, "speed_percent", json_real(percent));
    }
    if (percent > 0 && percent <= 1) {
        draft_warn(draft, "speed limits of 1 per cent or less",
                   "Edge %s has speed_limit %g, which is read as per cent. If a fraction is meant, write %g.", id,
                   percent, percent * 100);
    }
    if (speed > 0) {
        draft_put(draft, edge, "max_speed", json_real(speed));
    }
    return true;
}

static bool read_edge(Draft *draft, const Field *properties) {
    const Field id_field = field_member(properties, "id");
    const Field start = field_member(properties, "startid");
    const Field end = field_member(properties, "endid");
    json_t *id = NULL;
    json_t *from = NULL;
    json_t *to = NULL;
    if (!loose_object(properties) || !loose_optional_name(draft, &id_field, &id) || !loose_name(draft, &start, &from) ||
        !loose_name(draft, &end, &to)) {
        return false;
    }
    json_t *edge = draft_edge(draft, id, from, to);
    const char *label = id ? json_string_value(id) : "without an id";
    return read_cost(draft, properties, edge, label) && read_speeds(draft, properties, edge, label) &&
           read_operations(draft, properties, edge);
}

static bool read_feature(Nav2Graph *graph, const Field *feature) {
    const Field properties = field_member(feature, "properties");
    const Field geometry = field_member(feature, "geometry");
    const Field type = field_member(&geometry, "type");
    if (loose_is_word(&type, "Point")) {
        return read_node(graph, &properties, &geometry);
    }
    if (loose_is_word(&type, "LineString") || loose_is_word(&type, "MultiLineString")) {
        return read_edge(&graph->draft, &properties);
    }
    draft_warn(&graph->draft, "features that are left out",
               "/features/%zu is neither a point nor a line, and is left out.", feature->index);
    return loose_object(feature);
}

json_t *nav2_graph_translate(json_t *root, const Reader *reader) {
    Nav2Graph graph = {.draft = draft_begin(reader)};
    const Field body = field_root(root, reader->problem);
    const Field features = field_member(&body, "features");
    size_t count = 0;
    bool read = field_array(&features, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field feature = field_item(&features, i);
        read = read_feature(&graph, &feature) && !graph.draft.failed;
    }
    return draft_end(&graph.draft, read);
}
