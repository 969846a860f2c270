#include "api/formats/graph/edge_json.h"

#include "api/delta_json.h"
#include "api/formats/graph/members.h"
#include "api/formats/graph/trajectory.h"
#include "api/trip_json.h"

typedef struct {
    GraphEdge *edge;
    Id id, from, to;
    double length, fixed_cost; /* negative if absent */
} EdgeDraft;

static GraphEdge *edge_of(void *draft) {
    return ((EdgeDraft *)draft)->edge;
}

static bool read_id(Assembly *assembly, const Field *field, void *draft) {
    return member_name(assembly, field, &((EdgeDraft *)draft)->id);
}

static bool read_from(Assembly *assembly, const Field *field, void *draft) {
    return member_name(assembly, field, &((EdgeDraft *)draft)->from);
}

static bool read_to(Assembly *assembly, const Field *field, void *draft) {
    return member_name(assembly, field, &((EdgeDraft *)draft)->to);
}

static bool read_length(Assembly *assembly, const Field *field, void *draft) {
    return member_number(assembly, field, 0, GRAPH_MAX_LENGTH, &((EdgeDraft *)draft)->length);
}

static bool read_fixed_cost(Assembly *assembly, const Field *field, void *draft) {
    return member_number(assembly, field, 0, GRAPH_MAX_LENGTH, &((EdgeDraft *)draft)->fixed_cost);
}

static bool read_cost(Assembly *assembly, const Field *field, void *draft) {
    return field_weight(field, &edge_of(draft)->weight) && member_copy(assembly, field);
}

static bool read_max_speed(Assembly *assembly, const Field *field, void *draft) {
    return member_number(assembly, field, LEAST_SPEED, MOST_MEASURE, &edge_of(draft)->max_speed);
}

static bool read_speed_percent(Assembly *assembly, const Field *field, void *draft) {
    double percent = 0;
    const bool read = member_number(assembly, field, LEAST_SPEED, 100, &percent);
    edge_of(draft)->speed_percent = (uint8_t)clamp(percent, 1, 100);
    return read;
}

static bool read_measure(Assembly *assembly, const Field *field, void *draft) {
    (void)draft;
    double number = 0;
    return member_number(assembly, field, 0, MOST_MEASURE, &number);
}

static bool read_types(Assembly *assembly, const Field *field, void *draft) {
    return member_mask(assembly, field, &assembly->graph->types, &edge_of(draft)->types);
}

static bool read_load_sets(Assembly *assembly, const Field *field, void *draft) {
    return member_mask(assembly, field, &assembly->graph->load_sets, &edge_of(draft)->load_sets);
}

static bool read_loaded(Assembly *assembly, const Field *field, void *draft) {
    return field_load(field, &edge_of(draft)->loaded) && member_copy(assembly, field);
}

static bool read_orientation(Assembly *assembly, const Field *field, void *draft) {
    GraphEdge *edge = edge_of(draft);
    const bool is_list = json_is_array(field->value);
    const size_t count = is_list ? json_array_size(field->value) : 1;
    bool read = field_expect(field, count && count <= GRAPH_MAX_ORIENTATIONS, "an angle, or a list of 1 to 4");
    for (; read && edge->orientation_count < count; edge->orientation_count++) {
        const Field angle = is_list ? field_item(field, edge->orientation_count) : *field;
        read = field_angle(&angle, &edge->orientations[edge->orientation_count]);
    }
    return read && member_copy(assembly, field);
}

static bool read_orientation_type(Assembly *assembly, const Field *field, void *draft) {
    uint32_t index = 0;
    const bool read = field_word(field, "tangential, global", &index);
    edge_of(draft)->is_global = index == 1;
    return read && member_copy(assembly, field);
}

static bool read_rotation_allowed(Assembly *assembly, const Field *field, void *draft) {
    return member_boolean(assembly, field, &edge_of(draft)->rotates);
}

static bool read_bars(Assembly *assembly, const Field *field, uint8_t *bars) {
    static const uint8_t BARS[] = {BARS_TURNING, BARS_ANTICLOCKWISE, BARS_CLOCKWISE, 0};
    uint32_t index = 0;
    if (!field_word(field, "none, cw, ccw, both", &index)) {
        return false;
    }
    *bars = BARS[index];
    return member_copy(assembly, field);
}

static bool read_rotation_at_start(Assembly *assembly, const Field *field, void *draft) {
    return read_bars(assembly, field, &edge_of(draft)->bars_at_start);
}

static bool read_rotation_at_end(Assembly *assembly, const Field *field, void *draft) {
    return read_bars(assembly, field, &edge_of(draft)->bars_at_end);
}

static bool read_actions(Assembly *assembly, const Field *field, void *draft) {
    return member_actions(assembly, field, &edge_of(draft)->rules);
}

static bool read_variant(Assembly *assembly, const Field *field, void *draft) {
    return member_boolean(assembly, field, &edge_of(draft)->is_variant);
}

static bool read_door(Assembly *assembly, const Field *field, void *draft) {
    (void)draft;
    return member_fixture(assembly, field, FIXTURE_DOOR);
}

static bool read_peripheral(Assembly *assembly, const Field *object, void *draft) {
    (void)draft;
    const Field location = field_member(object, "location");
    const Field operation = field_member(object, "operation");
    const Field must_complete = field_member(object, "must_complete");
    bool flag = false;
    Id name;
    buffer_add_text(&assembly->json, "{\"location\":");
    bool read = field_object(object, "location, operation, must_complete") && member_name(assembly, &location, &name);
    buffer_add_text(&assembly->json, ",\"operation\":");
    read = read && member_label(assembly, &operation, NULL) &&
           (!field_is_given(&must_complete) || field_boolean(&must_complete, &flag));
    buffer_add_text(&assembly->json, flag ? ",\"must_complete\":true}" : ",\"must_complete\":false}");
    return read && (!flag || assembly_add_tag(assembly, FIXTURE_PERIPHERAL, &name));
}

static bool read_peripherals(Assembly *assembly, const Field *list, void *draft) {
    (void)draft;
    return member_list(assembly, list, read_peripheral);
}

#define EDGE_KEYS                                                                                                      \
    "from, to, id, length, cost, fixed_cost, max_speed, speed_percent, wall, types, loaded, load_sets, orientation, "  \
    "orientation_type, rotation_allowed, rotation_at_start, rotation_at_end, trajectory, actions, max_height, "        \
    "min_height, max_rotation_speed, door, lift, mutex, peripherals, variant"
static const Member MEMBERS[] = {
    {"from", read_from, NULL},
    {"to", read_to, NULL},
    {"id", read_id, NULL},
    {"length", read_length, NULL},
    {"cost", read_cost, NULL},
    {"fixed_cost", read_fixed_cost, NULL},
    {"max_speed", read_max_speed, NULL},
    {"speed_percent", read_speed_percent, NULL},
    {"wall", NULL, NULL},
    {"types", read_types, NULL},
    {"loaded", read_loaded, NULL},
    {"load_sets", read_load_sets, NULL},
    {"orientation", read_orientation, NULL},
    {"orientation_type", read_orientation_type, "orientation_type"},
    {"rotation_allowed", read_rotation_allowed, "rotation_allowed"},
    {"rotation_at_start", read_rotation_at_start, "rotation_at_start"},
    {"rotation_at_end", read_rotation_at_end, "rotation_at_end"},
    {"trajectory", NULL, NULL},
    {"actions", read_actions, NULL},
    {"max_height", read_measure, "max_height"},
    {"min_height", read_measure, "min_height"},
    {"max_rotation_speed", read_measure, "max_rotation_speed"},
    {"door", read_door, "door"},
    {"lift", member_lift, "lift"},
    {"mutex", member_mutex, "mutex"},
    {"peripherals", read_peripherals, "peripherals"},
    {"variant", read_variant, NULL},
    {NULL, NULL, NULL},
};

static bool find_ends(const Graph *graph, const Field *object, const EdgeDraft *draft, const char *name) {
    GraphEdge *edge = draft->edge;
    edge->from = graph_find_node(graph, draft->from.text);
    edge->to = graph_find_node(graph, draft->to.text);
    if (edge->from != GRAPH_NONE && edge->to != GRAPH_NONE) {
        return true;
    }
    const bool at_start = edge->from == GRAPH_NONE;
    const Field end = field_member(object, at_start ? "from" : "to");
    if (!field_is_given(&end)) {
        return field_fail(&end, PROBLEM_MISSING_KEY, "is missing. It must be the id of a node.");
    }
    problem_set(object->problem, PROBLEM_UNKNOWN_NODE,
                "Edge \"%s\" %s at node \"%s\", which the graph lacks. Add that node, or remove the edge.", name,
                at_start ? "starts" : "ends", at_start ? draft->from.text : draft->to.text);
    return field_blame(&end);
}

static bool check_variant(const Field *object, const GraphEdge *edge) {
    if (!edge->is_variant || (object->index && edge[-1].from == edge->from && edge[-1].to == edge->to)) {
        return true;
    }
    const Field variant = field_member(object, "variant");
    return field_fail(&variant, PROBLEM_BAD_VALUE, "must follow an edge with the same from and to.");
}

/* Of a line that is driven: a lift's stops may lie a little apart, but its ride has no direction. */
static Bearing bearing_along(const Graph *graph, const GraphEdge *edge, Point direction) {
    const bool moves = !edge_is_ride(graph, edge) && !point_equal(direction, (Point){0, 0});
    return moves ? bearing_of_angle(atan2(direction.y, direction.x)) : BEARING_ANY;
}

static bool measure(Assembly *assembly, const Field *object, const EdgeDraft *draft) {
    GraphEdge *edge = draft->edge;
    const Field trajectory = field_member(object, "trajectory");
    const Point from = place_metres(&assembly->graph->nodes[edge->from].place);
    const Point to = place_metres(&assembly->graph->nodes[edge->to].place);
    const double straight = point_distance(from, to);
    const Point direction = straight * GRAPH_MICROMETRES < 1 ? (Point){0, 0} : (Point){to.x - from.x, to.y - from.y};
    CurveMeasures measures = {straight, direction, direction};
    if (field_is_given(&trajectory) && !trajectory_read(assembly, trajectory.value, edge, &measures)) {
        return false;
    }
    edge->length = draft->length < 0 ? measures.length : draft->length;
    edge->entry = bearing_along(assembly->graph, edge, measures.entry);
    edge->exit = bearing_along(assembly->graph, edge, measures.exit);
    const double counted = draft->fixed_cost < 0 ? edge->length : draft->fixed_cost;
    assembly->metres += counted;
    if (assembly->metres > GRAPH_MAX_LENGTH) {
        return field_fail(
            object, PROBLEM_TOO_LARGE,
            "brings the edges to more than %.0f km together, which is the limit. Are the coordinates in metres?",
            GRAPH_MAX_LENGTH / 1000);
    }
    edge->micrometres = (uint64_t)llround(counted * GRAPH_MICROMETRES);
    return true;
}

static bool requires_action(const Graph *graph, Span rules) {
    for (uint32_t i = rules.first; i < rules.first + rules.count; i++) {
        if (graph->rules[i].required) {
            return true;
        }
    }
    return false;
}

static void keep_segment(Assembly *assembly, const EdgeDraft *draft, const char *name) {
    const Graph *graph = assembly->graph;
    GraphEdge *edge = draft->edge;
    const GraphNode *end = &graph->nodes[edge->to];
    const size_t start = assembly->text.size;
    buffer_add_text(&assembly->text, "\"edge\":");
    buffer_add_string(&assembly->text, name);
    if (assembly->segment.size) {
        buffer_add(&assembly->text, assembly->segment.data, assembly->segment.size);
    }
    edge->segment_json = assembly_seal(assembly, start);
    edge->has_news = *draft->id.text || assembly->segment.size || edge->max_speed > 0 || edge->speed_percent ||
                     edge->orientation_count || end->segment_json || requires_action(graph, edge->rules) ||
                     requires_action(graph, end->rules);
}

static bool read_edge(Assembly *assembly, const Field *object, GraphEdge *edge) {
    EdgeDraft draft = {.edge = edge, .length = -1, .fixed_cost = -1};
    *edge = (GraphEdge){.types = GRAPH_ALL, .load_sets = GRAPH_ALL, .weight = WEIGHT_PLAIN};
    assembly->element = assembly->graph->node_count + (uint32_t)object->index;
    if (!assembly_read_members(assembly, object, MEMBERS, EDGE_KEYS, &draft)) {
        return false;
    }
    char made_up[2 * sizeof(Id)];
    stpcpy(stpcpy(stpcpy(made_up, draft.from.text), "-"), draft.to.text);
    const char *name = *draft.id.text ? draft.id.text : made_up;
    edge->name = assembly_keep(assembly, (Text){name, strlen(name)});
    if (!assembly_charge(assembly) || !find_ends(assembly->graph, object, &draft, name) ||
        !check_variant(object, edge) || !measure(assembly, object, &draft)) {
        return false;
    }
    edge->json = assembly_keep_json(assembly);
    keep_segment(assembly, &draft, name);
    return assembly_charge(assembly);
}

bool edges_read(Assembly *assembly, const Field *list) {
    bool read = true;
    for (uint32_t i = 0; read && i < assembly->graph->edge_count; i++) {
        const Field item = field_item(list, i);
        read = read_edge(assembly, &item, &assembly->graph->edges[i]);
    }
    return read;
}
