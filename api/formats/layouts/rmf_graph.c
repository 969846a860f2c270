#include "api/formats/layouts/rmf_graph.h"

#include "api/formats/layouts/loose.h"
#include "api/formats/layouts/yaml_tree.h"

#include <math.h>

enum { LIFT_COST = 10, OPTIONS = 2 };

typedef struct {
    Draft *draft;
    json_t *repeats; /* a vertex's name to whether another has it */
    json_t *lifts;   /* a name to its `last` node so far, and the last one on the level `before` that */
    json_t *level;
    Field vertices;    /* of that level */
    size_t first_node; /* likewise */
} RmfGraph;

typedef bool Visitor(RmfGraph *graph, const Field *item, const Field *options);

static bool mentions(Text text, const char *word) {
    return text.size && memmem(text.data, text.size, word, strlen(word));
}

bool rmf_graph_recognises(Text text) {
    return mentions(text, "levels") && (mentions(text, "vertices") || mentions(text, "building_name"));
}

bool rmf_graph_recognises_json(const json_t *root) {
    return json_is_object(json_object_get(root, "levels"));
}

static bool read_option(const RmfGraph *graph, const Field *options, const char *key, json_t **name) {
    const Field field = field_member(options, key);
    return loose_optional_name(graph->draft, &field, name);
}

static bool copy_option(const RmfGraph *graph, const Field *options, const char *key, json_t *element,
                        const char *ours) {
    json_t *name = NULL;
    return read_option(graph, options, key, &name) &&
           (!name || draft_put(graph->draft, element, ours, json_incref(name)));
}

static bool copy_mutex(const RmfGraph *graph, const Field *options, json_t *element) {
    json_t *name = NULL;
    return read_option(graph, options, "mutex", &name) &&
           (!name || draft_add_under(graph->draft, element, "mutex", json_incref(name)));
}

static bool count_name(RmfGraph *graph, const Field *vertex, const Field *options) {
    (void)vertex;
    json_t *name = NULL;
    if (!read_option(graph, options, "name", &name)) {
        return false;
    }
    const char *text = json_string_value(name);
    return !name || draft_put(graph->draft, graph->repeats, text, json_boolean(json_object_get(graph->repeats, text)));
}

static void add_ride(Draft *draft, json_t *lift, const json_t *from, const json_t *to) {
    json_t *edge = draft_edge(draft, NULL, json_object_get(from, "id"), json_object_get(to, "id"));
    draft_put(draft, edge, "lift", json_incref(lift));
    draft_put(draft, edge, "length", json_integer(0));
    draft_put(draft, edge, "fixed_cost", json_integer(LIFT_COST));
}

/* As in Open-RMF, a lift joins each of its levels to the one before it in the file. */
static void join_lift(const RmfGraph *graph, json_t *node) {
    Draft *draft = graph->draft;
    json_t *lift = json_object_get(node, "lift");
    if (!lift) {
        return;
    }
    json_t *stops = json_object_get(graph->lifts, json_string_value(lift));
    stops = stops ? stops : draft_put(draft, graph->lifts, json_string_value(lift), json_object());
    json_t *last = json_object_get(stops, "last");
    if (last && json_object_get(last, "level") != graph->level) {
        draft_put(draft, stops, "before", json_incref(last));
    }
    draft_put(draft, stops, "last", json_incref(node));
    const json_t *before = json_object_get(stops, "before");
    if (before) {
        add_ride(draft, lift, before, node);
        add_ride(draft, lift, node, before);
    }
}

static bool read_vertex(RmfGraph *graph, const Field *vertex, const Field *options) {
    Draft *draft = graph->draft;
    json_t *name = NULL;
    double x = 0;
    double y = 0;
    if (!loose_point(field_item(vertex, 0), field_item(vertex, 1), &x, &y) ||
        !read_option(graph, options, "name", &name)) {
        return false;
    }
    const bool repeats = name && json_is_true(json_object_get(graph->repeats, json_string_value(name)));
    json_t *id = name && !repeats ? name
                                  : draft_add(draft, draft->scratch,
                                              json_sprintf("%s:%zu", json_string_value(graph->level), vertex->index));
    if (id && repeats) {
        draft_warn(draft, "vertices with a repeated name", "Several vertices are named \"%s\", so this one is \"%s\".",
                   json_string_value(name), json_string_value(id));
    }
    json_t *node = draft_node(draft, id, x, y, graph->level);
    if (!copy_mutex(graph, options, node) || !copy_option(graph, options, "lift", node, "lift")) {
        return false;
    }
    join_lift(graph, node);
    return true;
}

static bool read_end(const RmfGraph *graph, Field field, size_t *index) {
    const size_t count = json_array_size(graph->vertices.value);
    double number = 0;
    if (!loose_as_number(field.value, &number)) {
        return field_expect(&field, false, "the index of a vertex");
    }
    if (number < 0 || number >= (double)count || number != floor(number)) {
        return field_fail(&field, PROBLEM_BAD_VALUE, "names vertex %g, but the level has %zu, counted from 0.", number,
                          count);
    }
    *index = (size_t)number;
    return true;
}

static json_t *id_of(const RmfGraph *graph, size_t index) {
    return json_object_get(json_array_get(graph->draft->nodes, graph->first_node + index), "id");
}

static void read_orientation(Draft *draft, const Field *lane, const Field *options, json_t *edge) {
    const Field constraint = field_member(options, "orientation_constraint");
    const bool backward = loose_is_word(&constraint, "backward");
    if (backward || loose_is_word(&constraint, "forward")) {
        draft_put(draft, edge, "orientation", json_real(backward ? M_PI : 0));
    } else if (loose_is_given(&constraint)) {
        draft_forbid(draft, edge);
        draft_warn(draft, "lanes that are closed for their orientation_constraint",
                   "Lane %zu of level \"%s\" is closed: its orientation_constraint is neither forward nor backward.",
                   lane->index, lane->parent->parent->key);
    }
}

/* The lane's own dock, or else that of the vertex which it enters. */
static bool read_dock(const RmfGraph *graph, const Field *options, size_t end, json_t *edge) {
    Draft *draft = graph->draft;
    const Field vertex = field_item(&graph->vertices, end);
    const Field vertex_options = field_item(&vertex, OPTIONS);
    json_t *dock = NULL;
    if (!read_option(graph, &vertex_options, "dock_name", &dock) || !read_option(graph, options, "dock_name", &dock)) {
        return false;
    }
    if (dock) {
        json_t *action = draft_action(draft, edge, draft_add(draft, draft->scratch, json_string("dock")), true);
        draft_put(draft, draft_put(draft, action, "parameters", json_object()), "dock_name", json_incref(dock));
    }
    return true;
}

static bool read_lane(RmfGraph *graph, const Field *lane, const Field *options) {
    const Field limit = field_member(options, "speed_limit");
    size_t start = 0;
    size_t end = 0;
    double speed = 0;
    if (!read_end(graph, field_item(lane, 0), &start) || !read_end(graph, field_item(lane, 1), &end) ||
        !loose_optional_measure(&limit, &speed)) {
        return false;
    }
    json_t *edge = draft_edge(graph->draft, NULL, id_of(graph, start), id_of(graph, end));
    if (speed > 0) {
        draft_put(graph->draft, edge, "max_speed", json_real(speed));
    }
    read_orientation(graph->draft, lane, options, edge);
    return copy_option(graph, options, "door_name", edge, "door") &&
           copy_option(graph, options, "demo_mock_lift_name", edge, "lift") && copy_mutex(graph, options, edge) &&
           read_dock(graph, options, end, edge);
}

static bool visit_items(RmfGraph *graph, const Field *list, Visitor *visit) {
    size_t count = 0;
    bool read = loose_list(list, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field item = field_item(list, i);
        const Field options = field_item(&item, OPTIONS);
        const bool well_formed = json_is_array(item.value) && json_array_size(item.value) <= OPTIONS + 1;
        read = field_expect(&item, well_formed, "a list of two numbers and their options") &&
               loose_optional_object(&options) && visit(graph, &item, &options) && !graph->draft->failed;
    }
    return read;
}

/* A building's vertex has a height and a name where a nav graph's has its options. */
static bool survey_level(RmfGraph *graph, const Field *level) {
    const Field vertices = field_member(level, "vertices");
    if (json_is_string(json_array_get(json_array_get(vertices.value, 0), OPTIONS + 1)) ||
        json_object_get(level->value, "drawing")) {
        return problem_set(level->problem, PROBLEM_BAD_MAP,
                           "This is an Open-RMF building file, the editor's source, which is in pixels. Upload a nav "
                           "graph made from it, such as nav_graphs/0.yaml: ros2 run rmf_building_map_tools "
                           "building_map_generator nav FILE.building.yaml nav_graphs");
    }
    return loose_optional_object(level) && visit_items(graph, &vertices, count_name);
}

static bool read_level(RmfGraph *graph, const Field *level) {
    const Field lanes = field_member(level, "lanes");
    graph->level = draft_add(graph->draft, graph->draft->scratch, json_string(level->key));
    graph->vertices = field_member(level, "vertices");
    graph->first_node = json_array_size(graph->draft->nodes);
    return graph->level && visit_items(graph, &graph->vertices, read_vertex) && visit_items(graph, &lanes, read_lane);
}

static bool visit_levels(RmfGraph *graph, const Field *levels, bool (*visit)(RmfGraph *, const Field *)) {
    bool read = loose_object(levels);
    for (void *at = json_object_iter(levels->value); read && at; at = json_object_iter_next(levels->value, at)) {
        const Field level = field_member(levels, json_object_iter_key(at));
        read = visit(graph, &level);
    }
    return read;
}

static bool read_graph(Draft *draft, json_t *root) {
    const Field body = field_root(root, draft->reader->problem);
    const Field levels = field_member(&body, "levels");
    RmfGraph graph = {.draft = draft};
    graph.repeats = draft_table(draft);
    graph.lifts = draft_table(draft);
    return visit_levels(&graph, &levels, survey_level) && visit_levels(&graph, &levels, read_level);
}

json_t *rmf_graph_translate(Text text, const Reader *reader) {
    Draft draft = draft_begin(reader);
    json_t *root = yaml_tree_read(&draft, text);
    return draft_end(&draft, root && read_graph(&draft, root));
}

json_t *rmf_graph_translate_json(json_t *root, const Reader *reader) {
    Draft draft = draft_begin(reader);
    return draft_end(&draft, read_graph(&draft, root));
}
