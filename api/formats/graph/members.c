#include "api/formats/graph/members.h"

bool member_copy(Assembly *assembly, const Field *field) {
    buffer_add_value(&assembly->json, field->value);
    return true;
}

bool member_name(Assembly *assembly, const Field *field, Id *name) {
    const bool read = field_name(field, name);
    buffer_add_string(&assembly->json, read ? name->text : "");
    return read;
}

bool member_number(Assembly *assembly, const Field *field, double least, double most, double *number) {
    return field_number(field, least, most, number) && member_copy(assembly, field);
}

bool member_boolean(Assembly *assembly, const Field *field, bool *value) {
    return field_boolean(field, value) && member_copy(assembly, field);
}

bool member_mask(Assembly *assembly, const Field *list, Names *names, uint64_t *mask) {
    return assembly_read_mask(assembly, list, names, mask) && member_labels(assembly, list, NULL);
}

bool member_label(Assembly *assembly, const Field *field, void *element) {
    (void)element;
    Id name;
    return member_name(assembly, field, &name);
}

bool member_fixture(Assembly *assembly, const Field *field, FixtureKind kind) {
    Id name;
    return member_name(assembly, field, &name) && assembly_add_tag(assembly, kind, &name);
}

bool member_lift(Assembly *assembly, const Field *field, void *element) {
    (void)element;
    return member_fixture(assembly, field, FIXTURE_LIFT);
}

static bool read_group(Assembly *assembly, const Field *field, void *element) {
    (void)element;
    return member_fixture(assembly, field, FIXTURE_MUTEX);
}

bool member_mutex(Assembly *assembly, const Field *list, void *element) {
    (void)element;
    return member_list(assembly, list, read_group);
}

bool member_list(Assembly *assembly, const Field *list, bool (*read_item)(Assembly *, const Field *, void *)) {
    size_t count = 0;
    bool read = field_array(list, &count);
    buffer_add_text(&assembly->json, "[");
    for (size_t i = 0; read && i < count; i++) {
        const Field item = field_item(list, i);
        buffer_add(&assembly->json, ",", i > 0);
        read = read_item(assembly, &item, NULL);
    }
    buffer_add_text(&assembly->json, "]");
    return read;
}

bool member_labels(Assembly *assembly, const Field *list, void *element) {
    (void)element;
    return member_list(assembly, list, member_label);
}

bool field_angle(const Field *field, double *radians) {
    const bool read = field_number(field, -MOST_MEASURE, MOST_MEASURE, radians);
    *radians = remainder(*radians, 2 * M_PI);
    return read;
}

static Words keep_action_json(Assembly *assembly, const Id *name, const Field *blocking, const Field *parameters) {
    Buffer *text = &assembly->text;
    const size_t start = text->size;
    buffer_add_text(text, "{\"action\":");
    buffer_add_string(text, name->text);
    buffer_add_text(text, ",\"blocking\":");
    buffer_add_string(text, field_is_given(blocking) ? json_string_value(blocking->value) : "HARD");
    if (json_object_size(parameters->value)) {
        buffer_add_text(text, ",\"parameters\":");
        buffer_add_value(text, parameters->value);
    }
    buffer_add_text(text, "}");
    return assembly_seal(assembly, start);
}

static bool read_action(Assembly *assembly, const Field *object, Span *rules) {
    const Field action = field_member(object, "action");
    const Field types = field_member(object, "types");
    const Field station = field_member(object, "station");
    const Field required = field_member(object, "required");
    const Field blocking = field_member(object, "blocking");
    const Field parameters = field_member(object, "parameters");
    Rule rule = {.types = GRAPH_ALL, .facing = BEARING_ANY};
    Id name;
    Id station_name = {""};
    uint32_t word = 0;
    if (!field_object(object, "action, types, station, required, blocking, parameters") ||
        !field_name(&action, &name) ||
        (field_is_given(&types) && !assembly_read_mask(assembly, &types, &assembly->graph->types, &rule.types)) ||
        (field_is_given(&station) && !field_name(&station, &station_name)) ||
        (field_is_given(&required) && !field_boolean(&required, &rule.required)) ||
        (field_is_given(&blocking) && !field_word(&blocking, "NONE, SOFT, SINGLE, HARD", &word)) ||
        (field_is_given(&parameters) && !field_expect(&parameters, json_is_object(parameters.value), "an object"))) {
        return false;
    }
    rule.action = assembly_keep(assembly, (Text){name.text, strlen(name.text)});
    rule.station = assembly_keep(assembly, (Text){station_name.text, strlen(station_name.text)});
    rule.json = keep_action_json(assembly, &name, &blocking, &parameters);
    return assembly_add_rule(assembly, rules, rule);
}

bool member_actions(Assembly *assembly, const Field *list, Span *rules) {
    size_t count = 0;
    bool read = field_array(list, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field item = field_item(list, i);
        read = read_action(assembly, &item, rules);
    }
    return read && member_copy(assembly, list);
}
