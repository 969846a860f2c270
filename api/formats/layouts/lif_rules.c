#include "api/formats/layouts/lif_rules.h"

#include "planner/array.h"

enum { MOST_ORIENTATIONS = 4 };

static const char *const REQUIREMENTS[] = {"REQUIRED", "CONDITIONAL", "OPTIONAL", NULL};
static const char *const BLOCKINGS[] = {"NONE", "SOFT", "SINGLE", "HARD", NULL};
static const char *const ORIENTATION_TYPES[] = {"tangential", "global", NULL};
static const char *const ROTATIONS[] = {"none", "cw", "ccw", "both", NULL};

static bool count_names(const Field *list, size_t *count) {
    return loose_list(list, count) &&
           (*count <= LIF_MOST_NAMES ||
            field_fail(list, PROBLEM_BAD_VALUE, "has %zu items, and may have %d.", *count, LIF_MOST_NAMES));
}

static bool read_series(Draft *draft, const Field *type, json_t *types) {
    const Field maker_field = field_member(type, "manufacturer");
    const Field series_field = field_member(type, "seriesName");
    json_t *maker = NULL;
    json_t *series = NULL;
    return loose_object(type) && loose_name(draft, &maker_field, &maker) && loose_name(draft, &series_field, &series) &&
           draft_add(draft, types, json_sprintf("%s.%s", json_string_value(maker), json_string_value(series)));
}

bool lif_read_types(Draft *draft, const Field *entry, json_t **types) {
    const Field single = field_member(entry, "vehicleTypeId");
    const Field list = field_member(entry, "mobileRobotTypes");
    json_t *name = NULL;
    size_t count = 0;
    *types = draft_add(draft, draft->scratch, json_array());
    /* Without either key the type may be under one that we do not know, and must not be taken for none. */
    bool read = *types && loose_object(entry) &&
                field_expect(&single, single.value || list.value, "a name, or mobileRobotTypes a list") &&
                loose_optional_name(draft, &single, &name) && (!name || draft_add(draft, *types, json_incref(name))) &&
                count_names(&list, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field type = field_item(&list, i);
        read = read_series(draft, &type, *types);
    }
    return read;
}

bool lif_read_loads(Draft *draft, const Field *restriction, LifLoads *loads) {
    const Field unloaded = field_member(restriction, "unloaded");
    const Field loaded = field_member(restriction, "loaded");
    const Field sets = field_member(restriction, "loadSetNames");
    size_t count = 0;
    *loads = (LifLoads){.unloaded = true, .loaded = true};
    if (!json_object_size(restriction->value)) {
        return loose_optional_object(restriction);
    }
    bool read = loose_boolean(&unloaded, &loads->unloaded) && loose_boolean(&loaded, &loads->loaded) &&
                count_names(&sets, &count);
    if (read && count && loads->loaded) {
        loads->sets = draft_add(draft, draft->scratch, json_array());
    }
    for (size_t i = 0; read && loads->sets && i < count; i++) {
        const Field set = field_item(&sets, i);
        json_t *name = NULL;
        read = loose_name(draft, &set, &name) && draft_add(draft, loads->sets, json_incref(name));
    }
    return read;
}

static bool includes(const json_t *array, const json_t *value) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_equal(json_array_get(array, i), value)) {
            return true;
        }
    }
    return false;
}

LifLoads lif_common_loads(Draft *draft, LifLoads first, LifLoads second) {
    LifLoads common = {first.unloaded && second.unloaded, first.loaded && second.loaded,
                       first.sets ? first.sets : second.sets};
    if (first.sets && second.sets) {
        common.sets = draft_add(draft, draft->scratch, json_array());
        for (size_t i = 0; i < json_array_size(first.sets); i++) {
            json_t *set = json_array_get(first.sets, i);
            if (includes(second.sets, set)) {
                draft_add(draft, common.sets, json_incref(set));
            }
        }
        common.loaded &= json_array_size(common.sets) > 0;
    }
    common.sets = common.loaded ? common.sets : NULL;
    return common;
}

static void close_entry(LifEntry *entry, const char *key, const char *value) {
    entry->closed = true;
    draft_warn(entry->draft, "restrictions that cannot be honoured, and close a node or edge",
               "\"%s\" has %s %s, which cannot be honoured. It is closed to the vehicle types that this is for.",
               entry->owner, key, value);
}

/* One of `words` as we spell it, or NULL. A strange one closes the entry. */
static const char *read_word(LifEntry *entry, const Field *object, const char *key, const char *const *words) {
    const Field field = field_member(object, key);
    while (*words && !loose_is_word(&field, *words)) {
        words++;
    }
    if (!*words && loose_is_given(&field)) {
        close_entry(entry, key, json_is_string(field.value) ? json_string_value(field.value) : "without a word");
    }
    return *words;
}

static void put_word(Draft *draft, json_t *object, const char *key, const char *word) {
    if (word) {
        draft_put(draft, object, key, json_string(word));
    }
}

static bool read_parameter(Draft *draft, const Field *parameter, json_t *parameters) {
    const Field key_field = field_member(parameter, "key");
    const Field value = field_member(parameter, "value");
    json_t *key = NULL;
    if (!loose_object(parameter) || !loose_name(draft, &key_field, &key)) {
        return false;
    }
    const json_t *earlier = json_object_get(parameters, json_string_value(key));
    if (earlier && !json_equal(earlier, value.value)) {
        return field_fail(&key_field, PROBLEM_BAD_VALUE, "repeats \"%s\" with another value. Keep one.",
                          json_string_value(key));
    }
    return !value.value || draft_put(draft, parameters, json_string_value(key), json_incref(value.value));
}

static bool read_action(LifEntry *entry, const Field *field) {
    Draft *draft = entry->draft;
    const Field type = field_member(field, "actionType");
    const Field list = field_member(field, "actionParameters");
    json_t *name = NULL;
    size_t count = 0;
    if (!loose_object(field) || !loose_name(draft, &type, &name) || !loose_list(&list, &count)) {
        return false;
    }
    const bool required = read_word(entry, field, "requirementType", REQUIREMENTS) == REQUIREMENTS[0];
    json_t *action = draft_action(draft, entry->rules, name, required);
    put_word(draft, action, "blocking", read_word(entry, field, "blockingType", BLOCKINGS));
    json_t *parameters = count ? draft_put(draft, action, "parameters", json_object()) : NULL;
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        const Field parameter = field_item(&list, i);
        read = read_parameter(draft, &parameter, parameters);
    }
    return read;
}

static bool read_actions_and_loads(LifEntry *entry) {
    const Field actions = field_member(entry->field, "actions");
    const Field restriction = field_member(entry->field, "loadRestriction");
    size_t count = 0;
    bool read = lif_read_loads(entry->draft, &restriction, &entry->loads) && loose_list(&actions, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field action = field_item(&actions, i);
        read = read_action(entry, &action);
    }
    return read;
}

static bool copy_number(const LifEntry *entry, const Field *field, double least, const char *key) {
    double number = 0;
    return !loose_is_given(field) || (loose_number(field, least, MOST_MEASURE, &number) &&
                                      draft_put(entry->draft, entry->rules, key, json_real(number)));
}

bool lif_read_node_entry(LifEntry *entry) {
    const Field theta = field_member(entry->field, "theta");
    return copy_number(entry, &theta, -MOST_MEASURE, "yaw") && read_actions_and_loads(entry);
}

static bool read_limits(LifEntry *entry) {
    static const struct {
        const char *in_1, *in_2, *ours;
    } LIMITS[] = {{"maxSpeed", "maximumSpeed", "max_speed"},
                  {"maxRotationSpeed", "maximumRotationSpeed", "max_rotation_speed"},
                  {"minHeight", "minimumLoadHandlingDeviceHeight", "min_height"},
                  {"maxHeight", "maximumMobileRobotHeight", "max_height"}};
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        Field limit;
        if (!loose_either(entry->field, LIMITS[i].in_1, LIMITS[i].in_2, &limit) ||
            !copy_number(entry, &limit, 0, LIMITS[i].ours)) {
            return false;
        }
    }
    const json_t *speed = json_object_get(entry->rules, "max_speed");
    if (speed && json_real_value(speed) == 0) {
        close_entry(entry, "a speed limit of", "0");
    }
    return true;
}

static bool read_orientations(const LifEntry *entry) {
    Field field;
    if (!loose_either(entry->field, "vehicleOrientation", "mobileRobotOrientations", &field)) {
        return false;
    }
    if (!json_is_array(field.value)) {
        return copy_number(entry, &field, -MOST_MEASURE, "orientation");
    }
    const size_t count = json_array_size(field.value);
    if (count > MOST_ORIENTATIONS) {
        draft_warn(entry->draft, "edges with too many orientations",
                   "Edge \"%s\" allows %zu orientations. Only the first %d are used.", entry->owner, count,
                   MOST_ORIENTATIONS);
    }
    for (size_t i = 0; i < count && i < MOST_ORIENTATIONS; i++) {
        const Field item = field_item(&field, i);
        double angle = 0;
        if (!loose_number(&item, -MOST_MEASURE, MOST_MEASURE, &angle)) {
            return false;
        }
        draft_add_under(entry->draft, entry->rules, "orientation", json_real(angle));
    }
    return true;
}

static bool read_rotation(LifEntry *entry) {
    const Field allowed_field = field_member(entry->field, "rotationAllowed");
    const Field before_field = field_member(entry->field, "reachOrientationBeforeEntering");
    bool allowed = true;
    bool before = false;
    if (!loose_optional_boolean(&allowed_field, &allowed) || !loose_optional_boolean(&before_field, &before)) {
        return false;
    }
    if (loose_is_given(&allowed_field) || loose_is_given(&before_field)) {
        draft_put(entry->draft, entry->rules, "rotation_allowed", json_boolean(allowed && !before));
    }
    put_word(entry->draft, entry->rules, "orientation_type",
             read_word(entry, entry->field, "orientationType", ORIENTATION_TYPES));
    put_word(entry->draft, entry->rules, "rotation_at_start",
             read_word(entry, entry->field, "rotationAtStartNodeAllowed", ROTATIONS));
    put_word(entry->draft, entry->rules, "rotation_at_end",
             read_word(entry, entry->field, "rotationAtEndNodeAllowed", ROTATIONS));
    return true;
}

/* A number in a string becomes a number. All else stays, for the graph's reader to judge. */
static json_t *unquoted(json_t *value) {
    double number = 0;
    return json_is_string(value) && loose_as_number(value, &number) ? json_real(number) : json_incref(value);
}

static void copy_unquoted(Draft *draft, const Field *from, json_t *to, const char *key) {
    const Field member = field_member(from, key);
    if (loose_is_given(&member)) {
        draft_put(draft, to, key, unquoted(member.value));
    }
}

static void copy_trajectory(const LifEntry *entry) {
    Draft *draft = entry->draft;
    const Field field = field_member(entry->field, "trajectory");
    const Field knots = field_member(&field, "knotVector");
    const Field points = field_member(&field, "controlPoints");
    if (!loose_is_given(&field)) {
        return;
    }
    json_t *trajectory = draft_put(draft, entry->rules, "trajectory", json_object());
    draft_put(draft, trajectory, "degree", json_integer(1));
    copy_unquoted(draft, &field, trajectory, "degree");
    json_t *our_knots = draft_put(draft, trajectory, "knotVector", json_array());
    for (size_t i = 0; i < json_array_size(knots.value); i++) {
        draft_add(draft, our_knots, unquoted(json_array_get(knots.value, i)));
    }
    json_t *our_points = draft_put(draft, trajectory, "controlPoints", json_array());
    for (size_t i = 0; i < json_array_size(points.value); i++) {
        const Field point = field_item(&points, i);
        json_t *ours = draft_add(draft, our_points, json_object());
        copy_unquoted(draft, &point, ours, "x");
        copy_unquoted(draft, &point, ours, "y");
        copy_unquoted(draft, &point, ours, "weight");
    }
}

static bool read_guide_line(const LifEntry *entry) {
    const Field line = field_member(entry->field, "physicalLineGuidedProperty");
    const Field length = field_member(&line, "length");
    const Field direction = field_member(&line, "direction");
    if (loose_is_given(&direction)) {
        draft_warn(entry->draft, "edges whose direction at junctions is left out",
                   "Edge \"%s\" has a direction for line-guided vehicles, which orders will not carry.", entry->owner);
    }
    return loose_optional_object(&line) && copy_number(entry, &length, 0, "length");
}

bool lif_read_edge_entry(LifEntry *entry) {
    copy_trajectory(entry);
    return read_limits(entry) && read_orientations(entry) && read_rotation(entry) && read_guide_line(entry) &&
           read_actions_and_loads(entry);
}
