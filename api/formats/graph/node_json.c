#include "api/formats/graph/node_json.h"

#include "api/formats/graph/members.h"
#include "planner/map/graph/build.h"

typedef struct {
    GraphNode *node;
    Id name, level;
    bool has_x, has_y;
} NodeDraft;

static bool read_id(Assembly *assembly, const Field *field, void *draft) {
    return member_name(assembly, field, &((NodeDraft *)draft)->name);
}

static bool read_level(Assembly *assembly, const Field *field, void *draft) {
    return member_name(assembly, field, &((NodeDraft *)draft)->level);
}

static bool read_coordinate(Assembly *assembly, const Field *field, void *element) {
    NodeDraft *draft = element;
    const bool is_x = *field->key == 'x';
    *(is_x ? &draft->has_x : &draft->has_y) = true;
    return member_number(assembly, field, -MOST_COORDINATE, MOST_COORDINATE,
                         is_x ? &draft->node->place.x : &draft->node->place.y);
}

static bool read_types(Assembly *assembly, const Field *field, void *draft) {
    return member_mask(assembly, field, &assembly->graph->types, &((NodeDraft *)draft)->node->types);
}

static bool read_actions(Assembly *assembly, const Field *field, void *draft) {
    return member_actions(assembly, field, &((NodeDraft *)draft)->node->rules);
}

static bool add_facing(Assembly *assembly, const Field *yaw, uint64_t types, GraphNode *node) {
    double radians = 0;
    if (!field_angle(yaw, &radians)) {
        return false;
    }
    const size_t start = assembly->text.size;
    buffer_add_real(&assembly->text, radians);
    return assembly_add_rule(
        assembly, &node->rules,
        (Rule){.types = types, .json = assembly_seal(assembly, start), .facing = bearing_of_angle(radians)});
}

static bool read_yaw(Assembly *assembly, const Field *field, void *draft) {
    GraphNode *node = ((NodeDraft *)draft)->node;
    bool read = json_is_array(field->value) || add_facing(assembly, field, GRAPH_ALL, node);
    for (size_t i = 0; read && i < json_array_size(field->value); i++) {
        const Field item = field_item(field, i);
        const Field types = field_member(&item, "types");
        const Field yaw = field_member(&item, "yaw");
        uint64_t mask = GRAPH_ALL;
        read = field_object(&item, "types, yaw") &&
               (!field_is_given(&types) || assembly_read_mask(assembly, &types, &assembly->graph->types, &mask)) &&
               add_facing(assembly, &yaw, mask, node);
    }
    return read && member_copy(assembly, field);
}

#define NODE_KEYS "id, x, y, level, types, yaw, actions, lift, mutex, wall"
static const Member MEMBERS[] = {
    {"id", read_id, NULL},
    {"x", read_coordinate, NULL},
    {"y", read_coordinate, NULL},
    {"level", read_level, NULL},
    {"types", read_types, NULL},
    {"yaw", read_yaw, NULL},
    {"actions", read_actions, NULL},
    {"lift", member_lift, "node_lift"},
    {"mutex", member_mutex, "node_mutex"},
    {"wall", NULL, NULL},
    {NULL, NULL, NULL},
};

static bool read_node(Assembly *assembly, const Field *object, GraphNode *node) {
    Graph *graph = assembly->graph;
    NodeDraft draft = {.node = node};
    node->types = GRAPH_ALL;
    assembly->element = (uint32_t)object->index;
    if (!assembly_read_members(assembly, object, MEMBERS, NODE_KEYS, &draft)) {
        return false;
    }
    if (!*draft.name.text || !draft.has_x || !draft.has_y) {
        const Field missing = field_member(object, !*draft.name.text ? "id" : draft.has_x ? "y" : "x");
        return field_fail(&missing, PROBLEM_MISSING_KEY, "is missing. A node needs an id, and x and y in metres.");
    }
    uint32_t level = 0;
    if (!assembly_list_name(assembly, object, draft.level.text, &graph->levels, &level)) {
        return false;
    }
    node->place.form = PLACE_NODE;
    node->place.node = (uint32_t)object->index;
    node->place.floor = (uint8_t)level;
    node->name = assembly_keep(assembly, (Text){draft.name.text, strlen(draft.name.text)});
    node->json = assembly_keep_json(assembly);
    node->segment_json = assembly_keep(assembly, (Text){assembly->segment.data, assembly->segment.size});
    const size_t start = assembly->text.size;
    buffer_add_string(&assembly->text, draft.name.text);
    node->name_json_size = (uint16_t)(assembly->text.size - start);
    node->name_json = assembly_seal(assembly, start);
    return assembly_charge(assembly);
}

/* Only once all are read is it known whether there are several levels. */
static void keep_point(Assembly *assembly, GraphNode *node) {
    node->place.has_floor = assembly->graph->levels.count > 1;
    Place pose = node->place;
    pose.form = PLACE_POSE;
    const size_t start = assembly->text.size;
    place_write(&assembly->text, &pose, NULL);
    node->point_json_size = (uint16_t)(assembly->text.size - start);
    node->point_json = assembly_seal(assembly, start);
}

bool nodes_read(Assembly *assembly, const Field *list) {
    Graph *graph = assembly->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const Field item = field_item(list, i);
        if (!read_node(assembly, &item, &graph->nodes[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        keep_point(assembly, &graph->nodes[i]);
    }
    if (!assembly_charge(assembly)) {
        return false;
    }
    const uint32_t repeat = graph_sort_nodes(graph);
    if (repeat == GRAPH_NONE) {
        return true;
    }
    const Field item = field_item(list, repeat);
    const Field id = field_member(&item, "id");
    problem_set(assembly->problem, PROBLEM_BAD_VALUE, "Several nodes have the id \"%s\". Give each its own.",
                graph_words(graph, graph->nodes[repeat].name));
    return field_blame(&id);
}
