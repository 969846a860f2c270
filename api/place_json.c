#include "api/place_json.h"

#define POSE_FORM "{\"x\": 1.5, \"y\": 2}"

enum { NANOMETRES = 9, CELL_BYTES = 24 };

bool field_coordinate(const Field *field, double *value) {
    *value = json_number_value(field->value);
    if (!json_is_number(field->value) || *value != floor(*value)) {
        return field_expect(field, false, "a whole number of cells. A place in metres is written " POSE_FORM);
    }
    return (*value >= 0 && *value < GRID_MAX_SIDE) ||
           field_fail(field->parent, PROBLEM_OFF_MAP,
                      "holds %.15g, which is off the map. Columns and rows count from 0. A place in metres is "
                      "written " POSE_FORM ".",
                      *value);
}

static bool read_floor(const Field *field, Place *place) {
    int64_t floor = 0;
    place->has_floor = field_is_given(field);
    const bool read = !place->has_floor || field_whole(field, 0, FRAME_MAX_FLOORS - 1, &floor);
    place->floor = (uint8_t)floor;
    return read;
}

static bool read_cell(const Field *field, Place *place) {
    const size_t count = json_array_size(field->value);
    const Field x = field_item(field, 0);
    const Field y = field_item(field, 1);
    const Field floor = field_item(field, 2);
    return field_expect(field, count == 2 || count == 3,
                        "a place: a cell as [x, y] or [x, y, floor], metres as " POSE_FORM ", or a station's id") &&
           field_coordinate(&x, &place->x) && field_coordinate(&y, &place->y) && read_floor(&floor, place);
}

static bool read_metres(const Field *object, const char *key, double *value) {
    const Field field = field_member(object, key);
    return field_number(&field, -MOST_COORDINATE, MOST_COORDINATE, value);
}

static bool read_pose(const Field *object, Place *place) {
    const Field yaw = field_member(object, "yaw");
    const Field floor = field_member(object, "floor");
    place->form = PLACE_POSE;
    place->has_yaw = field_is_given(&yaw);
    return field_object(object, (Keys){"x, y, yaw, floor", "last_node"}) && read_metres(object, "x", &place->x) &&
           read_metres(object, "y", &place->y) && (!place->has_yaw || read_metres(object, "yaw", &place->yaw)) &&
           read_floor(&floor, place);
}

bool field_place(const Field *field, Place *place, Id *station) {
    const Field named = field_member(field, "station");
    *place = (Place){.form = PLACE_CELL};
    if (!json_is_string(field->value) && !named.value) {
        return json_is_object(field->value) ? read_pose(field, place) : read_cell(field, place);
    }
    place->form = PLACE_STATION;
    if (!station) {
        return field_expect(field, false, "a cell or a pose, not a station");
    }
    return named.value ? field_object(field, (Keys){"station", "action, parameters"}) && field_id(&named, station)
                       : field_id(field, station);
}

static bool fail_off_map(const Field *field, const Place *place, const Frame *frame) {
    if (place->floor >= frame->floor_count) {
        return field_fail(field, PROBLEM_OFF_MAP, "is on floor %u, but the map's floors are 0 to %u.", place->floor,
                          frame->floor_count - 1);
    }
    const Storey *floor = &frame->floors[place->floor];
    if (place->form == PLACE_CELL) {
        return field_fail(field, PROBLEM_OFF_MAP,
                          "names [%.0f, %.0f], which is off the map. Its cells run from [0, 0] to [%d, %d], as "
                          "[column, row].",
                          place->x, place->y, floor->width - 1, floor->height - 1);
    }
    const Point size = {floor->width * frame->resolution, floor->height * frame->resolution};
    const Point far = frame_direction(frame, place->floor, size, PLACE_POSE);
    return field_fail(field, PROBLEM_OFF_MAP,
                      "is off the map, at x %g and y %g. The map has opposite corners at (%g, %g) and (%g, %g).",
                      place->x, place->y, floor->x, floor->y, floor->x + far.x, floor->y + far.y);
}

bool field_fail_place(const Field *field, Status status, const Place *place, const Id *station, const Frame *frame) {
    switch (status) {
    case STATUS_OFF_MAP:
        return fail_off_map(field, place, frame);
    case STATUS_NEEDS_UNITS:
        return field_fail(field, PROBLEM_WRONG_UNITS,
                          "is written as a cell, but this is a ROS map. For metres write {\"x\": %.0f, \"y\": %.0f}; "
                          "for cells add ?units=cells.",
                          place->x, place->y);
    case STATUS_NEEDS_RESOLUTION:
        return field_fail(field, PROBLEM_WRONG_UNITS,
                          "is in metres, but the map has no resolution. Write a cell, [x, y], or upload the map with "
                          "a resolution.");
    case STATUS_NEEDS_FLOOR:
        return field_fail(field, PROBLEM_MISSING_KEY, "must name its floor, since the vehicle is not on floor 0.");
    case STATUS_OTHER_FLOOR:
        return field_fail(field, PROBLEM_BAD_VALUE, "has corners on different floors. Keep a shape to one floor.");
    case STATUS_NO_STATION:
        return field_fail(field, PROBLEM_UNKNOWN_STATION,
                          "names \"%s\", which is no station of this map. Add it with PUT .../stations/%s.",
                          station->text, station->text);
    case STATUS_MANY_PLACES:
        return field_fail(field, PROBLEM_BAD_VALUE, "must be one place, but station \"%s\" has several.",
                          station->text);
    default:
        return problem_no_memory(field->problem);
    }
}

static void write_cell(Buffer *out, const Place *place) {
    if (buffer_reserve(out, CELL_BYTES)) {
        char *at = out->data + out->size;
        *at++ = '[';
        at = format_number(at, (uint32_t)place->x);
        *at++ = ',';
        at = format_number(at, (uint32_t)place->y);
        if (place->has_floor) {
            *at++ = ',';
            at = format_number(at, place->floor);
        }
        *at++ = ']';
        out->size = (size_t)(at - out->data);
    }
}

static void add_nanometres(Buffer *out, double number) {
    buffer_add_decimal(out, number, NANOMETRES);
}

static void write_pose(Buffer *out, const Place *place, void (*add)(Buffer *out, double number)) {
    buffer_add_text(out, "{\"x\":");
    add(out, place->x);
    buffer_add_text(out, ",\"y\":");
    add(out, place->y);
    if (place->has_yaw) {
        buffer_add_text(out, ",\"yaw\":");
        add(out, place->yaw);
    }
    if (place->has_floor) {
        buffer_add_text(out, ",\"floor\":");
        buffer_add_number(out, place->floor);
    }
    buffer_add_text(out, "}");
}

void place_write(Buffer *out, const Place *place, const Id *station) {
    if (place->form == PLACE_CELL) {
        write_cell(out, place);
    } else if (place->form == PLACE_POSE) {
        write_pose(out, place, buffer_add_real);
    } else {
        buffer_add_format(out, "\"%s\"", station->text);
    }
}

void place_write_rounded(Buffer *out, const Place *place) {
    if (place->form == PLACE_CELL) {
        write_cell(out, place);
    } else {
        write_pose(out, place, add_nanometres);
    }
}
