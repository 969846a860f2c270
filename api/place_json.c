#include "api/place_json.h"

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
                        "a place: a cell as [x, y] or [x, y, floor], metres as " POSE_FORM
                        ", or the id of a station or a node") &&
           field_coordinate(&x, &place->x) && field_coordinate(&y, &place->y) && read_floor(&floor, place);
}

static bool read_metres(const Field *object, const char *key, double *value) {
    const Field field = field_member(object, key);
    return field_number(&field, -MOST_COORDINATE, MOST_COORDINATE, value);
}

static bool read_pose(const Field *object, Place *place, Id *node) {
    const Field yaw = field_member(object, "yaw");
    const Field floor = field_member(object, "floor");
    const Field last_node = field_member(object, "last_node");
    place->form = PLACE_POSE;
    place->has_yaw = field_is_given(&yaw);
    place->has_last_node = field_is_given(&last_node);
    return field_object(object, node ? "x, y, yaw, floor, last_node" : "x, y, yaw, floor") &&
           read_metres(object, "x", &place->x) && read_metres(object, "y", &place->y) &&
           (!place->has_yaw || read_metres(object, "yaw", &place->yaw)) && read_floor(&floor, place) &&
           (!place->has_last_node || field_name(&last_node, node));
}

static bool read_place(const Field *field, Place *place, Id *name) {
    const Field station = field_member(field, "station");
    *place = (Place){.form = PLACE_CELL};
    if (!json_is_string(field->value) && !(name && json_is_number(field->value)) && !station.value) {
        return json_is_object(field->value) ? read_pose(field, place, name) : read_cell(field, place);
    }
    place->form = PLACE_STATION;
    place->is_station = station.value != NULL;
    if (!name) {
        return field_expect(field, false, "a cell or a pose, not a name");
    }
    return station.value ? field_object(field, "station, action, parameters") && field_name(&station, name)
                         : field_name(field, name);
}

static bool lacks(const Field *field, const char *key, const char *owner) {
    const Field member = field_member(field, key);
    return !field_is_given(&member) || field_fail(&member, PROBLEM_UNKNOWN_KEY, "is only for a vehicle's %s.", owner);
}

bool field_position(const Field *field, Place *place, Id *name) {
    return read_place(field, place, name) && lacks(field, "action", "goal") && lacks(field, "parameters", "goal");
}

bool field_goal(const Field *field, Place *place, Id *name) {
    return read_place(field, place, name) && lacks(field, "last_node", "position");
}

bool field_place(const Field *field, Place *place, Id *name) {
    return field_position(field, place, name) && lacks(field, "last_node", "position");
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

static void write_pose(Buffer *out, const Place *place, const Id *last_node, void (*add)(Buffer *out, double number)) {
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
    if (place->has_last_node && last_node) {
        buffer_add_text(out, ",\"last_node\":");
        buffer_add_string(out, last_node->text);
    }
    buffer_add_text(out, "}");
}

void place_write(Buffer *out, const Place *place, const Id *name) {
    if (place->form == PLACE_CELL) {
        write_cell(out, place);
    } else if (place->form == PLACE_POSE) {
        write_pose(out, place, name, buffer_add_real);
    } else {
        buffer_add_string(out, name->text);
    }
}

void place_write_on(Buffer *out, const Frame *frame, const Place *place, const Id *name) {
    if (place->form == PLACE_NODE) {
        buffer_add_text(out, graph_words(frame->graph, frame->graph->nodes[place->node].name_json));
    } else {
        place_write(out, place, name);
    }
}

void place_write_rounded(Buffer *out, const Place *place) {
    if (place->form == PLACE_CELL) {
        write_cell(out, place);
    } else {
        write_pose(out, place, NULL, add_nanometres);
    }
}
