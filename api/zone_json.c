#include "api/zone_json.h"

#include "api/trip_json.h"

static bool read_flag(const Field *object, const char *key, bool *flag) {
    const Field field = field_member(object, key);
    return !field_is_given(&field) || field_boolean(&field, flag);
}

static bool read_direction(const Field *field, Point *direction) {
    const Field x = field_item(field, 0);
    const Field y = field_item(field, 1);
    return field_expect(field, json_array_size(field->value) == 2, "a direction, [dx, dy]") &&
           field_number(&x, -MOST_COORDINATE, MOST_COORDINATE, &direction->x) &&
           field_number(&y, -MOST_COORDINATE, MOST_COORDINATE, &direction->y) &&
           field_expect(field, direction->x != 0 || direction->y != 0, "a direction, which [0, 0] is not");
}

static bool read_types(const Field *list, ZoneRules *rules) {
    size_t count = 0;
    bool read = field_array(list, &count) &&
                ((count && count <= ZONE_MAX_TYPES) ||
                 field_fail(list, PROBLEM_BAD_VALUE, "must hold 1 to %d types. Leave it out to bind every vehicle.",
                            ZONE_MAX_TYPES));
    for (; read && rules->type_count < count; rules->type_count++) {
        const Field type = field_item(list, rules->type_count);
        read = field_name(&type, &rules->types[rules->type_count]);
    }
    return read;
}

static bool read_rules(const Field *object, ZoneRules *rules) {
    const Field cost = field_member(object, "cost");
    const Field speed = field_member(object, "max_speed");
    const Field one_way = field_member(object, "one_way");
    const Field types = field_member(object, "types");
    const Field loaded = field_member(object, "loaded");
    return read_flag(object, "blocked", &rules->blocked) && read_flag(object, "gate", &rules->is_gate) &&
           read_flag(object, "allow_exit", &rules->allow_exit) && field_weight(&cost, &rules->weight) &&
           (!field_is_given(&speed) || field_number(&speed, LEAST_SPEED, MOST_SPEED, &rules->max_speed)) &&
           (!field_is_given(&one_way) || read_direction(&one_way, &rules->one_way)) &&
           (!field_is_given(&types) || read_types(&types, rules)) &&
           (!field_is_given(&loaded) || field_load(&loaded, &rules->loaded));
}

static bool is_one_way(const ZoneRules *rules) {
    return !point_equal(rules->one_way, (Point){0, 0});
}

static bool read_open_for(const Field *list, Zone *zone) {
    size_t count = 0;
    bool read =
        field_array(list, &count) &&
        (zone->rules.is_gate || field_fail(list, PROBLEM_BAD_VALUE, "is only for a zone with \"gate\": true.")) &&
        (count <= GATE_MAX_SESSIONS ||
         field_fail(list, PROBLEM_TOO_LARGE, "may hold %d sessions. \"*\" opens it for all.", GATE_MAX_SESSIONS)) &&
        (zone_reserve_sessions(zone, count) || problem_no_memory(list->problem));
    for (size_t i = 0; read && i < count; i++) {
        const Field session = field_item(list, i);
        zone->open_for[i] = (Id){"*"};
        read = text_equals((Text){json_string_value(session.value), json_string_length(session.value)}, "*") ||
               field_id(&session, &zone->open_for[i]);
    }
    return read;
}

static bool says_where(const Field *object) {
    for (void *at = json_object_iter(object->value); at; at = json_object_iter_next(object->value, at)) {
        if (words_include(WHERE_KEYS, (Text){json_object_iter_key(at), json_object_iter_key_len(at)})) {
            return true;
        }
    }
    return false;
}

static bool read_members(const Field *object, const char *keys, int64_t now_ms, Zone *zone) {
    const Field ttl = field_member(object, "ttl_s");
    const ZoneRules *rules = &zone->rules;
    int64_t life_ms = 0;
    const Field open_for = field_member(object, "open_for");
    zone->is_placeless =
        (field_is_given(&open_for) || json_is_true(field_member(object, "gate").value)) && !says_where(object);
    zone->rules.is_gate = zone->is_placeless;
    if (!field_object(object, keys) || !(zone->is_placeless || where_read(object, &zone->where)) ||
        !read_rules(object, &zone->rules) || (field_is_given(&open_for) && !read_open_for(&open_for, zone)) ||
        !field_life(&ttl, &life_ms)) {
        return false;
    }
    zone->entry.expires_ms = life_ms ? now_ms + life_ms : 0;
    return json_is_boolean(field_member(object, "blocked").value) || rules->weight || rules->max_speed > 0 ||
           is_one_way(rules) || rules->is_gate ||
           field_fail(object, PROBLEM_MISSING_KEY, "must have a rule: blocked, cost, max_speed, one_way or gate.");
}

bool zone_read(const Field *object, int64_t now_ms, Zone *zone) {
    static const char KEYS[] =
        "zone, " WHERE_KEYS ", blocked, cost, max_speed, one_way, types, loaded, allow_exit, gate, open_for, ttl_s";
    return read_members(object, KEYS, now_ms, zone);
}

bool area_read(const Field *object, int64_t now_ms, Zone *area) {
    const Field source = field_member(object, "source");
    ZoneRules *rules = &area->rules;
    return read_members(object, "area, cell, rect, polygon, blocked, cost, wall, source, ttl_s", now_ms, area) &&
           read_flag(object, "wall", &rules->is_wall) &&
           (!field_is_given(&source) || field_id(&source, &rules->source)) &&
           field_expect(object,
                        (rules->weight ? !rules->blocked && !rules->is_wall : rules->blocked) &&
                            (area->where.shape != SHAPE_CELL || area->where.places->form == PLACE_POSE),
                        "a shape with a block, a wall or a cost, as an export wrote it");
}

void zone_write(Buffer *out, const Zone *zone, const Frame *frame, int64_t now_ms) {
    const ZoneRules *rules = &zone->rules;
    buffer_add_text(out, ",");
    where_write(out, &zone->where, frame);
    buffer_add_text(out, rules->blocked ? ",\"blocked\":true" : ",\"blocked\":false");
    weight_write(out, rules->weight);
    if (rules->max_speed > 0) {
        buffer_add_text(out, ",\"max_speed\":");
        buffer_add_real(out, rules->max_speed);
    }
    if (is_one_way(rules)) {
        buffer_add_text(out, ",\"one_way\":[");
        buffer_add_real(out, rules->one_way.x);
        buffer_add_text(out, ",");
        buffer_add_real(out, rules->one_way.y);
        buffer_add_text(out, "]");
    }
    for (size_t i = 0; i < rules->type_count; i++) {
        buffer_add_text(out, i ? "," : ",\"types\":[");
        buffer_add_string(out, rules->types[i].text);
    }
    buffer_add(out, "]", rules->type_count > 0);
    if (rules->loaded != LOAD_UNSAID) {
        buffer_add_text(out, rules->loaded == LOAD_LOADED ? ",\"loaded\":true" : ",\"loaded\":false");
    }
    buffer_add_text(out, rules->allow_exit ? ",\"allow_exit\":true" : "");
    buffer_add_text(out, rules->is_gate ? ",\"gate\":true,\"open_for\":[" : "");
    for (size_t i = 0; i < zone->open_count; i++) {
        buffer_add_format(out, "%s\"%s\"", i ? "," : "", zone->open_for[i].text);
    }
    buffer_add(out, "]", rules->is_gate);
    buffer_add_text(out, rules->is_wall ? ",\"wall\":true" : "");
    if (*rules->source.text) {
        buffer_add_format(out, ",\"source\":\"%s\"", rules->source.text);
    }
    if (zone->entry.expires_ms) {
        buffer_add_text(out, ",\"ttl_s\":");
        life_write(out, zone->entry.expires_ms - now_ms);
    }
}
