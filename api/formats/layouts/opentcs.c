#include "api/formats/layouts/opentcs.h"

#include "api/formats/layouts/loose.h"
#include "api/formats/layouts/xml_records.h"

#include <math.h>

#define MILLIMETRES 1000.0

/* Locations and blocks name other elements, so they wait until the whole file is read. */
typedef struct {
    Draft draft;
    json_t *points;         /* a name to its node */
    json_t *members;        /* a name to the nodes and edges that it stands for in a block */
    json_t *location_types; /* a name to its record */
    json_t *waiting;        /* an element's name to its records */
    size_t points_with_level;
} Plant;

/* The keys in which a path's two directions differ. */
typedef struct {
    const char *velocity, *from, *to;
    const char *orientation, *orientation_type, *rotation_allowed, *routing_cost;
    double default_orientation;
} Direction;

static const Direction FORWARD = {"maxVelocity",
                                  "sourcePoint",
                                  "destinationPoint",
                                  "vda5050:orientationForward",
                                  "vda5050:orientationTypeForward",
                                  "vda5050:rotationAllowedForward",
                                  "tcs:routingCostForward",
                                  0};
static const Direction REVERSE = {"maxReverseVelocity",
                                  "destinationPoint",
                                  "sourcePoint",
                                  "vda5050:orientationReverse",
                                  "vda5050:orientationTypeReverse",
                                  "vda5050:rotationAllowedReverse",
                                  "tcs:routingCostReverse",
                                  M_PI};

bool opentcs_recognises(Text text) {
    return xml_recognises(text);
}

static bool read_name(Plant *plant, const Field *element, const char *key, json_t **name) {
    const Field field = field_member(element, key);
    return loose_name(&plant->draft, &field, name);
}

static bool read_flag(const Field *element, const char *key, bool *flag) {
    const Field field = field_member(element, key);
    return loose_optional_boolean(&field, flag);
}

/* The value of the property with this name, as if it were an attribute. */
static Field property(const Field *element, const char *name) {
    const json_t *properties = json_object_get(element->value, "property");
    Field found = field_member(element, name);
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const Field item = field_root(json_array_get(properties, i), element->problem);
        const Field key = field_member(&item, "name");
        found.value = loose_is_word(&key, name) ? json_object_get(item.value, "value") : found.value;
    }
    return found;
}

/* `word` is the value to look for, or NULL for any. */
static bool has_property_like(const Field *element, const char *prefix, const char *word) {
    const json_t *properties = json_object_get(element->value, "property");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const Field item = field_root(json_array_get(properties, i), element->problem);
        const Field value = field_member(&item, "value");
        const char *name = json_string_value(json_object_get(item.value, "name"));
        if (name && strncmp(name, prefix, strlen(prefix)) == 0 && (!word || loose_is_word(&value, word))) {
            return true;
        }
    }
    return false;
}

static void warn_of_actions(Plant *plant, const Field *element, const json_t *name) {
    if (has_property_like(element, "vda5050:action.", NULL)) {
        draft_warn(&plant->draft, "elements whose vda5050:action properties are left out",
                   "\"%s\" has vda5050:action properties, which orders will not carry.", json_string_value(name));
    }
}

/* NaN is no angle. */
static bool copy_angle(Draft *draft, const Field *field, json_t *element, const char *key) {
    double degrees = 0;
    return !loose_is_given(field) || loose_is_word(field, "NaN") ||
           (loose_number(field, -360, 360, &degrees) &&
            draft_put(draft, element, key, json_real(degrees / 180 * M_PI)));
}

static bool read_coordinate(const Field *point, const char *key, const char *old_key, double *metres) {
    Field field;
    const bool read =
        loose_either(point, key, old_key, &field) && loose_number(&field, -MOST_MEASURE, MOST_MEASURE, metres);
    *metres /= MILLIMETRES;
    return read;
}

static bool read_point(Plant *plant, const Field *point) {
    Draft *draft = &plant->draft;
    const Field angle = field_member(point, "vehicleOrientationAngle");
    const Field map = property(point, "vda5050:mapId");
    json_t *name = NULL;
    json_t *level = NULL;
    double x = 0;
    double y = 0;
    if (!read_name(plant, point, "name", &name) || !read_coordinate(point, "positionX", "xPosition", &x) ||
        !read_coordinate(point, "positionY", "yPosition", &y) || !loose_optional_name(draft, &map, &level)) {
        return false;
    }
    json_t *node = draft_node(draft, name, x, y, level);
    plant->points_with_level += level != NULL;
    draft_put(draft, plant->points, json_string_value(name), json_incref(node));
    draft_add_under(draft, plant->members, json_string_value(name), json_incref(node));
    warn_of_actions(plant, point, name);
    return copy_angle(draft, &angle, node, "yaw");
}

static bool read_peripherals(Plant *plant, const Field *path, json_t *edge) {
    Draft *draft = &plant->draft;
    const Field operations = field_member(path, "peripheralOperation");
    for (size_t i = 0; i < json_array_size(operations.value); i++) {
        const Field operation = field_item(&operations, i);
        json_t *location = NULL;
        json_t *name = NULL;
        bool must_complete = false;
        if (!read_name(plant, &operation, "locationName", &location) || !read_name(plant, &operation, "name", &name) ||
            !read_flag(&operation, "completionRequired", &must_complete)) {
            return false;
        }
        json_t *peripheral = draft_add_under(draft, edge, "peripherals", json_object());
        draft_put(draft, peripheral, "location", json_incref(location));
        draft_put(draft, peripheral, "operation", json_incref(name));
        draft_put(draft, peripheral, "must_complete", json_boolean(must_complete));
    }
    return true;
}

static void close_direction(Plant *plant, json_t *edge, const json_t *name, const char *key, const char *fault) {
    draft_forbid(&plant->draft, edge);
    draft_warn(&plant->draft, "paths that are closed for a property",
               "Path \"%s\" is closed in one direction: its %s %s.", json_string_value(name), key, fault);
}

static bool read_path_properties(Plant *plant, const Field *path, const Direction *direction, json_t *edge) {
    Draft *draft = &plant->draft;
    const json_t *name = json_object_get(path->value, "name");
    const Field angle = property(path, direction->orientation);
    const Field type = property(path, direction->orientation_type);
    const Field rotation = property(path, direction->rotation_allowed);
    bool allowed = false;
    if (loose_is_word(&type, "GLOBAL") && loose_is_given(&angle)) {
        draft_put(draft, edge, "orientation_type", json_string("global"));
    } else if (loose_is_given(&type) && !loose_is_word(&type, "GLOBAL") && !loose_is_word(&type, "TANGENTIAL")) {
        close_direction(plant, edge, name, type.key, "is neither GLOBAL nor TANGENTIAL");
    }
    if (has_property_like(path, direction->routing_cost, "Infinity")) {
        close_direction(plant, edge, name, direction->routing_cost,
                        "bars a routing group, and vehicles here have none");
    }
    return copy_angle(draft, &angle, edge, "orientation") &&
           (!loose_is_given(&rotation) ||
            (loose_boolean(&rotation, &allowed) && draft_put(draft, edge, "rotation_allowed", json_boolean(allowed))));
}

static bool read_direction(Plant *plant, const Field *path, json_t *name, const Direction *direction) {
    Draft *draft = &plant->draft;
    const Field velocity_field = field_member(path, direction->velocity);
    const Field length_field = field_member(path, "length");
    json_t *from = NULL;
    json_t *to = NULL;
    double velocity = 0;
    double length = 0;
    bool locked = false;
    if (!read_name(plant, path, direction->from, &from) || !read_name(plant, path, direction->to, &to) ||
        !loose_optional_measure(&velocity_field, &velocity) || !loose_optional_measure(&length_field, &length) ||
        !read_flag(path, "locked", &locked)) {
        return false;
    }
    if (velocity == 0) {
        return true;
    }
    json_t *edge = draft_edge(draft, name, from, to);
    draft_put(draft, edge, "max_speed", json_real(velocity / MILLIMETRES));
    draft_put(draft, edge, "orientation", json_real(direction->default_orientation));
    if (length > 0) {
        draft_put(draft, edge, "length", json_real(length / MILLIMETRES));
    }
    if (locked) {
        draft_put(draft, edge, "wall", json_true());
    }
    draft_add_under(draft, plant->members, json_string_value(name), json_incref(edge));
    return read_path_properties(plant, path, direction, edge) && read_peripherals(plant, path, edge);
}

/* A block may name what stands for no node or edge. */
static void declare_member(Plant *plant, const json_t *name) {
    if (!json_object_get(plant->members, json_string_value(name))) {
        draft_put(&plant->draft, plant->members, json_string_value(name), json_array());
    }
}

static bool read_path(Plant *plant, const Field *path) {
    const size_t edges_before = json_array_size(plant->draft.edges);
    json_t *name = NULL;
    if (!read_name(plant, path, "name", &name) || !read_direction(plant, path, name, &FORWARD) ||
        !read_direction(plant, path, name, &REVERSE)) {
        return false;
    }
    if (json_array_size(plant->draft.edges) == edges_before) {
        declare_member(plant, name);
        draft_warn(&plant->draft, "paths without a velocity",
                   "Path \"%s\" has no velocity in either direction, and is left out.", json_string_value(name));
    }
    warn_of_actions(plant, path, name);
    return true;
}

/* The entry of `table` that an attribute names. */
static bool look_up(Plant *plant, const Field *element, const char *key, const json_t *table, json_t **found) {
    const Field field = field_member(element, key);
    json_t *name = NULL;
    if (!loose_name(&plant->draft, &field, &name)) {
        return false;
    }
    *found = json_object_get(table, json_string_value(name));
    return *found ||
           field_fail(&field, PROBLEM_BAD_VALUE, "names \"%s\", which the model lacks.", json_string_value(name));
}

static bool offer_operations(Plant *plant, const Field *location, const Field *link, json_t *node) {
    Field type = {.parent = location->parent, .key = "locationType", .problem = location->problem};
    const bool has_own = json_object_get(link->value, "allowedOperation") != NULL;
    if (!has_own && !look_up(plant, location, "type", plant->location_types, &type.value)) {
        return false;
    }
    const Field operations = field_member(has_own ? link : &type, "allowedOperation");
    bool read = true;
    for (size_t i = 0; read && i < json_array_size(operations.value); i++) {
        const Field operation = field_item(&operations, i);
        json_t *name = NULL;
        read = read_name(plant, &operation, "name", &name) &&
               draft_put(&plant->draft, draft_action(&plant->draft, node, name, false), "station",
                         json_incref(json_object_get(location->value, "name")));
    }
    return read;
}

static bool read_location(Plant *plant, const Field *location) {
    Draft *draft = &plant->draft;
    const Field links = field_member(location, "link");
    const size_t count = json_array_size(links.value);
    json_t *name = NULL;
    bool locked = false;
    if (!read_name(plant, location, "name", &name) || !read_flag(location, "locked", &locked)) {
        return false;
    }
    json_t *station = count && !locked ? draft_station(draft, name) : NULL;
    if (!station) {
        draft_warn(draft, "locations that are left out", "Location \"%s\" %s, and is left out.",
                   json_string_value(name), locked ? "is locked" : "has no link to a point");
    }
    declare_member(plant, name);
    warn_of_actions(plant, location, name);
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        const Field link = field_item(&links, i);
        json_t *node = NULL;
        read = look_up(plant, &link, "point", plant->points, &node) &&
               draft_add_under(draft, plant->members, json_string_value(name), json_incref(node)) &&
               (!station || (draft_add_under(draft, station, "places", json_incref(json_object_get(node, "id"))) &&
                             offer_operations(plant, location, &link, node)));
    }
    return read;
}

static void join_block(Draft *draft, const json_t *elements, json_t *block, bool closed) {
    /* Charged even where nothing is added, so that the budget bounds the work. */
    for (size_t i = 0; i < json_array_size(elements) && draft_charge(draft, sizeof(void *)); i++) {
        json_t *element = json_array_get(elements, i);
        const json_t *groups = json_object_get(element, "mutex");
        if (closed) {
            draft_forbid(draft, element);
        } else if (!groups || json_array_get(groups, json_array_size(groups) - 1) != block) {
            draft_add_under(draft, element, "mutex", json_incref(block));
        }
    }
}

static bool read_block(Plant *plant, const Field *block) {
    const Field type = field_member(block, "type");
    const Field members = field_member(block, "member");
    const size_t count = json_array_size(members.value);
    const bool same_direction = loose_is_word(&type, "SAME_DIRECTION_ONLY");
    const bool unknown = loose_is_given(&type) && !same_direction && !loose_is_word(&type, "SINGLE_VEHICLE_ONLY");
    json_t *name = NULL;
    if (!read_name(plant, block, "name", &name)) {
        return false;
    }
    if (count && same_direction) {
        draft_warn(&plant->draft, "SAME_DIRECTION_ONLY blocks",
                   "Block \"%s\" is SAME_DIRECTION_ONLY. It is kept as a group that admits one vehicle at a time.",
                   json_string_value(name));
    } else if (count && unknown) {
        draft_warn(&plant->draft, "blocks of an unknown type",
                   "Block \"%s\" has the unknown type %s, so its members are closed.", json_string_value(name),
                   json_string_value(type.value));
    }
    for (size_t i = 0; i < count; i++) {
        const Field member = field_item(&members, i);
        json_t *elements = NULL;
        if (!look_up(plant, &member, "name", plant->members, &elements)) {
            return false;
        }
        join_block(&plant->draft, elements, name, unknown);
    }
    return true;
}

static bool take_record(void *context, const Field *record) {
    Plant *plant = context;
    json_t *name = NULL;
    if (strcmp(record->key, "point") == 0) {
        return read_point(plant, record);
    }
    if (strcmp(record->key, "path") == 0) {
        return read_path(plant, record);
    }
    if (strcmp(record->key, "locationType") == 0) {
        return read_name(plant, record, "name", &name) &&
               draft_put(&plant->draft, plant->location_types, json_string_value(name), json_incref(record->value));
    }
    return draft_add_under(&plant->draft, plant->waiting, record->key, json_incref(record->value));
}

static bool read_waiting(Plant *plant, const char *key, bool (*read)(Plant *, const Field *)) {
    const json_t *records = json_object_get(plant->waiting, key);
    const Field root = field_root(NULL, plant->draft.reader->problem);
    for (size_t i = 0; i < json_array_size(records); i++) {
        const Field record = {json_array_get(records, i), &root, key, 0, root.problem};
        if (!read(plant, &record)) {
            return xml_blame_record(&record);
        }
    }
    return true;
}

json_t *opentcs_translate(Text text, const Reader *reader) {
    Plant plant = {.draft = draft_begin(reader)};
    plant.points = draft_table(&plant.draft);
    plant.members = draft_table(&plant.draft);
    plant.location_types = draft_table(&plant.draft);
    plant.waiting = draft_table(&plant.draft);
    const XmlFormat format = {
        "model",
        "point, path, property, location, link, locationType, allowedOperation, peripheralOperation, block, member",
        take_record, &plant};
    const bool read = xml_read_records(&plant.draft, text, &format) &&
                      read_waiting(&plant, "location", read_location) && read_waiting(&plant, "block", read_block);
    const size_t points = json_array_size(plant.draft.nodes);
    if (read && plant.points_with_level && plant.points_with_level < points) {
        reader_warn(reader, "Only %zu of %zu points have vda5050:mapId. The others are on a level of their own.",
                    plant.points_with_level, points);
    }
    return draft_end(&plant.draft, read);
}
