#include "api/trip_json.h"

#include "api/holding_json.h"
#include "planner/array.h"
#include "planner/ranges.h"

enum { MOST_PARAMETER_BYTES = 4096 };

static const struct {
    const char *name;
    double least, most;
} VEHICLE_FIELDS[VEHICLE_KEYS] = {
    [VEHICLE_MOVES] = {"moves", HEADING_STRAIGHT_COUNT, HEADING_COUNT},
    [VEHICLE_RADIUS] = {"radius", 0, MOST_LENGTH},
    [VEHICLE_MARGIN] = {"margin", 0, MOST_LENGTH},
    [VEHICLE_TOLERANCE] = {"tolerance", 0, MOST_LENGTH},
    [VEHICLE_TURN_COST] = {"turn_cost", 0, MOST_TURN_COST},
    [VEHICLE_UNKNOWN] = {"unknown", 1, (double)WEIGHT_MAX / WEIGHT_PLAIN},
    [VEHICLE_SPEED] = {"speed", LEAST_SPEED, MOST_SPEED},
    [VEHICLE_SWITCH_MARGIN] = {"switch_margin", 0, 1},
    [VEHICLE_BRAKING_DISTANCE] = {"braking_distance", 0, MOST_LENGTH},
    [VEHICLE_LOADED] = {"loaded", 0, 0},
    [VEHICLE_TYPE] = {"type", 0, 0},
    [VEHICLE_LOAD_SET] = {"load_set", 0, 0},
};

static const char *const FLAG_KEYS[TRIP_FLAGS] = {"hold", "may_yield", "operator_hold", "unconfirmed"};

bool field_load(const Field *loaded, Load *load) {
    bool flag = false;
    const bool read = field_boolean(loaded, &flag);
    *load = flag ? LOAD_LOADED : LOAD_EMPTY;
    return read;
}

static bool read_vehicle_number(const Field *field, VehicleKey key, double *number) {
    *number = json_number_value(field->value);
    if (key == VEHICLE_MOVES) {
        return field_expect(field, *number == HEADING_STRAIGHT_COUNT || *number == HEADING_COUNT, "4 or 8");
    }
    if (key == VEHICLE_LOADED) {
        Load load = LOAD_UNSAID;
        const bool read = field_load(field, &load);
        *number = load;
        return read;
    }
    if (key == VEHICLE_UNKNOWN && !json_is_number(field->value)) {
        const Text word = {json_string_value(field->value), json_string_length(field->value)};
        return field_expect(field, text_equals(word, "blocked"), "\"blocked\", or a cost from 1 to 255");
    }
    return field_number(field, VEHICLE_FIELDS[key].least, VEHICLE_FIELDS[key].most, number);
}

/* A key that is null goes back to its default. */
static bool read_vehicle(const Field *object, Report *report) {
    static const char KEYS[] = "moves, radius, margin, tolerance, turn_cost, unknown, speed, switch_margin, "
                               "braking_distance, loaded, type, load_set";
    Vehicle *vehicle = &report->vehicle;
    bool read = field_object(object, KEYS);
    for (VehicleKey key = VEHICLE_MOVES; read && key < VEHICLE_KEYS; key++) {
        const Field field = field_member(object, VEHICLE_FIELDS[key].name);
        report->vehicle_keys |= (uint32_t)(field.value != NULL) << key;
        if (field_is_given(&field)) {
            vehicle->given |= 1U << key;
            read = key >= VEHICLE_TYPE ? field_name(&field, key == VEHICLE_TYPE ? &vehicle->type : &vehicle->load_set)
                                       : read_vehicle_number(&field, key, &vehicle->numbers[key]);
        }
    }
    return read;
}

static bool read_errand(const Field *goal, Errand **errand) {
    const Field action = field_member(goal, "action");
    const Field parameters = field_member(goal, "parameters");
    const bool has_parameters = field_is_given(&parameters);
    Id name;
    if (!field_is_given(&action) && !has_parameters) {
        return true;
    }
    if (!field_name(&action, &name) || (has_parameters && !field_expect(&parameters, json_is_object(parameters.value),
                                                                        "an object of keys and values"))) {
        return false;
    }
    Buffer text = {0};
    if (has_parameters) {
        buffer_add_value(&text, parameters.value);
    }
    const bool fits = text.size <= MOST_PARAMETER_BYTES;
    *errand = fits && !text.failed ? errand_new(&name, text.size ? text.data : "", text.size) : NULL;
    buffer_free(&text);
    return *errand ||
           (fits ? problem_no_memory(goal->problem)
                 : field_fail(&parameters, PROBLEM_TOO_LARGE, "may take at most %d bytes.", MOST_PARAMETER_BYTES));
}

bool report_read_vehicle(const Field *vehicle, Report *report) {
    return !field_is_given(vehicle) || read_vehicle(vehicle, report);
}

/* For the goal, null is a value: parked. */
bool report_read_goal(const Field *goal, Report *report) {
    report->goal_change = field_is_given(goal) ? GOAL_SET : goal->value ? GOAL_NONE : GOAL_KEEP;
    return !field_is_given(goal) ||
           (field_goal(goal, &report->goal, &report->goal_station) && read_errand(goal, &report->errand));
}

static bool read_flags(const Field *object, Report *report) {
    const Field stopped = field_member(object, "stopped");
    bool read = !field_is_given(&stopped) || field_boolean(&stopped, &report->is_stopped);
    for (size_t i = 0; read && i < (report->kind == REPORT_RESTORE ? TRIP_FLAGS : FLAG_OPERATOR_HOLD); i++) {
        const Field flag = field_member(object, FLAG_KEYS[i]);
        bool is_on = false;
        read = !field_is_given(&flag) || field_boolean(&flag, &is_on);
        report->flags[i] = !field_is_given(&flag) ? SWITCH_KEEP : is_on ? SWITCH_ON : SWITCH_OFF;
    }
    return read;
}

bool report_read(const Field *object, const char *keys, const char *position_key, Report *report) {
    const Field goal = field_member(object, "goal");
    const Field vehicle = field_member(object, "vehicle");
    const Field seq = field_member(object, "seq");
    if (!field_object(object, keys)) {
        return false;
    }
    if (position_key) {
        const Field position = field_member(object, position_key);
        report->has_position = true;
        if (!field_position(&position, &report->position, &report->position_station)) {
            return false;
        }
    }
    report->has_seq = field_is_given(&seq);
    return report_read_goal(&goal, report) && report_read_vehicle(&vehicle, report) && read_flags(object, report) &&
           (!report->has_seq || field_whole(&seq, 0, INT64_MAX, &report->seq));
}

bool report_read_opening(const Field *object, Report *report) {
    return report_read(object, "start, goal, vehicle, seq, hold, may_yield", "start", report);
}

bool report_read_stored(const Field *object, Report *report) {
    const Field came_by = field_member(object, "came_by");
    const Field holding = field_member(object, "holding");
    int64_t stance = 0;
    const bool read =
        report_read(object, "start, goal, vehicle, seq, came_by, hold, may_yield, operator_hold, unconfirmed, holding",
                    "start", report) &&
        (!came_by.value || field_whole(&came_by, 0, UINT32_MAX, &stance));
    report->came_by = (uint32_t)stance;
    report->release = read && holding.value ? holding_read(&holding) : NULL;
    return read && (report->release || !holding.value);
}

static void write_vehicle_value(Buffer *out, const Vehicle *vehicle, VehicleKey key) {
    if (key >= VEHICLE_TYPE) {
        buffer_add_string(out, key == VEHICLE_TYPE ? vehicle->type.text : vehicle->load_set.text);
    } else if (key == VEHICLE_LOADED) {
        buffer_add_text(out, vehicle->numbers[key] == LOAD_LOADED ? "true" : "false");
    } else if (key == VEHICLE_UNKNOWN && vehicle->numbers[key] == 0) {
        buffer_add_text(out, "\"blocked\"");
    } else {
        buffer_add_real(out, vehicle->numbers[key]);
    }
}

void errand_write(Buffer *out, const Errand *errand) {
    if (errand) {
        buffer_add_text(out, ",\"action\":");
        buffer_add_string(out, errand->action.text);
        buffer_add_text(out, *errand->parameters ? ",\"parameters\":" : "");
        buffer_add_text(out, errand->parameters);
    }
}

static void write_goal(Buffer *out, const Trip *trip) {
    const bool is_object = trip->goal.form == PLACE_STATION || trip->errand;
    buffer_add_text(out, is_object ? ",\"goal\":{\"station\":" : ",\"goal\":");
    place_write(out, &trip->goal, &trip->station);
    errand_write(out, trip->errand);
    buffer_add_text(out, is_object ? "}" : "");
}

void vehicle_write(Buffer *out, const Vehicle *vehicle) {
    const char *before = ",\"vehicle\":{\"";
    for (VehicleKey key = VEHICLE_MOVES; key < VEHICLE_KEYS; key++) {
        if (vehicle_gives(vehicle, key)) {
            buffer_add_text(out, before);
            buffer_add_text(out, VEHICLE_FIELDS[key].name);
            buffer_add_text(out, "\":");
            write_vehicle_value(out, vehicle, key);
            before = ",\"";
        }
    }
    buffer_add(out, "}", vehicle->given != 0);
}

void trip_write(Buffer *out, const Trip *trip) {
    buffer_add_text(out, "{\"start\":");
    place_write(out, &trip->position, &trip->node);
    if (trip->has_goal) {
        write_goal(out, trip);
    }
    if (trip->has_seq) {
        buffer_add_text(out, ",\"seq\":");
        buffer_add_number(out, (uint64_t)trip->seq);
    }
    for (size_t i = 0; i < TRIP_FLAGS; i++) {
        if (trip->flags[i]) {
            buffer_add_format(out, ",\"%s\":true", FLAG_KEYS[i]);
        }
    }
    if (trip->release) {
        buffer_add_text(out, ",\"holding\":");
        holding_write(out, &trip->release->holding);
    }
    if (trip->came_by) {
        buffer_add_text(out, ",\"came_by\":");
        buffer_add_number(out, trip->came_by);
    }
    vehicle_write(out, &trip->vehicle);
    buffer_add_text(out, "}");
}
