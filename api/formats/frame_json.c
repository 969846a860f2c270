#include "api/formats/frame_json.h"

/* So that no sum of fares can overflow. */
#define MOST_FARE_CELLS 1e7

Field floor_field(const Field *root, const Field *list, size_t index) {
    return list->value ? field_item(list, index) : *root;
}

Field floor_rows(const Field *floor) {
    return json_is_array(floor->value) ? *floor : field_member(floor, "rows");
}

/* A size given beside rows must agree with them. */
static bool check_size(const Field *field, int64_t size) {
    return !field->value || json_number_value(field->value) == (double)size ||
           field_fail(field, PROBLEM_BAD_VALUE, "must be %d, as in the rows, or be left out.", (int)size);
}

static bool measure_rows(const Field *rows, int64_t *width, int64_t *height) {
    const Field first = field_item(rows, 0);
    size_t count = 0;
    Text text = {0};
    if (!field_array(rows, &count) || (count && !field_text(&first, &text))) {
        return false;
    }
    *width = (int64_t)text.size;
    *height = (int64_t)count;
    return text.size || field_fail(rows, PROBLEM_BAD_VALUE, "must hold at least one row of at least one cell.");
}

static bool read_size(const Field *floor, const Reader *reader, Storey *storey) {
    const Field rows = floor_rows(floor);
    const Field width = field_member(floor, "width");
    const Field height = field_member(floor, "height");
    int64_t across = 0;
    int64_t down = 0;
    if (!rows.value && !width.value && !height.value) {
        return field_fail(floor, PROBLEM_MISSING_KEY, "needs rows, or else width and height.");
    }
    const bool read =
        rows.value ? measure_rows(&rows, &across, &down) && check_size(&width, across) && check_size(&height, down)
                   : field_whole(&width, 1, INT64_MAX, &across) && field_whole(&height, 1, INT64_MAX, &down);
    storey->width = (int32_t)across;
    storey->height = (int32_t)down;
    return read && layout_admits((uint64_t)across, (uint64_t)down, reader);
}

static bool read_origin(const Field *origin, Storey *storey) {
    double *const numbers[] = {&storey->x, &storey->y, &storey->yaw};
    const size_t count = json_array_size(origin->value);
    bool read = field_expect(origin, count == 2 || count == 3, "[x, y, yaw], in metres and radians");
    storey->yaw = 0;
    for (size_t i = 0; read && i < count && i < COUNT_OF(numbers); i++) {
        const Field number = field_item(origin, i);
        read = field_number(&number, -MOST_COORDINATE, MOST_COORDINATE, numbers[i]);
    }
    return read;
}

/* The keys that may stand at the top, for all floors, or in one. */
static bool read_placing(const Field *object, Frame *frame, Storey *storey) {
    const Field resolution = field_member(object, "resolution");
    const Field origin = field_member(object, "origin");
    const Field ros = field_member(object, "ros");
    double metres = frame->resolution;
    bool from_ros = false;
    if ((field_is_given(&resolution) && !field_number(&resolution, LEAST_RESOLUTION, MOST_RESOLUTION, &metres)) ||
        (ros.value && !field_boolean(&ros, &from_ros))) {
        return false;
    }
    if (frame->resolution > 0 && metres != frame->resolution) {
        return field_fail(&resolution, PROBLEM_BAD_VALUE, "must be %g, since all floors have one resolution.",
                          frame->resolution);
    }
    frame->resolution = metres;
    frame->from_ros |= from_ros;
    return !field_is_given(&origin) || read_origin(&origin, storey);
}

static bool check_floor_keys(const Field *floor) {
    return !floor->parent || json_is_array(floor->value) ||
           field_object(floor, "rows, width, height, walls, layers, resolution, origin, ros");
}

static bool read_floors(const Field *root, const Reader *reader, Frame *frame) {
    const Field list = field_member(root, "floors");
    size_t count = 1;
    Storey common = {0};
    if (!read_placing(root, frame, &common) || (list.value && !field_array(&list, &count))) {
        return false;
    }
    if (!count || count > FRAME_MAX_FLOORS) {
        return field_fail(&list, PROBLEM_BAD_VALUE, "must hold 1 to %d floors.", FRAME_MAX_FLOORS);
    }
    bool needs_metres = false;
    for (; frame->floor_count < count; frame->floor_count++) {
        const Field floor = floor_field(root, &list, frame->floor_count);
        Storey *storey = &frame->floors[frame->floor_count];
        *storey = common;
        if (!check_floor_keys(&floor) || !read_size(&floor, reader, storey) || !read_placing(&floor, frame, storey)) {
            return false;
        }
        needs_metres |= frame->from_ros || storey->x != 0 || storey->y != 0 || storey->yaw != 0;
    }
    const Field resolution = field_member(root, "resolution");
    frame_stack(frame);
    return field_expect(&resolution, frame->resolution > 0 || !needs_metres,
                        "the metres of a cell, since the map has an origin or is a ROS map") &&
           layout_admits((uint64_t)frame->width, (uint64_t)frame->height, reader);
}

static bool read_landing(const Field *field, Frame *frame, Landing landing, uint64_t *floors_served) {
    Place place;
    if (!field_place(field, &place, NULL)) {
        return false;
    }
    const Status status = frame_check(frame, &place, true);
    if (status != STATUS_OK) {
        return field_fail_place(field, status, &place, NULL, frame);
    }
    if (*floors_served >> place.floor & 1U) {
        return field_fail(field, PROBLEM_BAD_VALUE,
                          "is the lift's second place on floor %u. Give it one for each floor, as [x, y, floor].",
                          place.floor);
    }
    *floors_served |= UINT64_C(1) << place.floor;
    landing.cell = cell_at(frame_point(frame, &place));
    frame_add_landing(frame, landing);
    return true;
}

static bool read_lift(const Field *lift, Frame *frame) {
    const Field places = field_member(lift, "places");
    const Field cost = field_member(lift, "cost");
    Landing landing = {.lift = (uint32_t)lift->index};
    size_t count = 0;
    uint64_t floors_served = 0;
    bool read = field_object(lift, "places, cost") && field_array(&places, &count) &&
                field_expect(&places, count >= 2, "a place on each of two or more floors") &&
                field_number(&cost, 0, MOST_FARE_CELLS * frame_cell_size(frame), &landing.cost);
    for (size_t i = 0; read && i < count; i++) {
        const Field place = field_item(&places, i);
        read = read_landing(&place, frame, landing, &floors_served);
    }
    return read;
}

static bool count_landings(const Field *lifts, size_t *lift_count, size_t *landings) {
    if (lifts->value && !field_array(lifts, lift_count)) {
        return false;
    }
    for (size_t i = 0; i < *lift_count; i++) {
        *landings += json_array_size(json_object_get(json_array_get(lifts->value, i), "places"));
    }
    return *landings <= FRAME_MAX_LANDINGS ||
           field_fail(lifts, PROBLEM_TOO_LARGE, "have %zu places, over the limit of %d.", *landings,
                      FRAME_MAX_LANDINGS);
}

Frame *frame_json_read(const Field *root, const Reader *reader) {
    const Field lifts = field_member(root, "lifts");
    size_t lift_count = 0;
    size_t landings = 0;
    if (!count_landings(&lifts, &lift_count, &landings)) {
        return NULL;
    }
    Frame *frame = frame_new(reader->budget, landings);
    if (!frame) {
        problem_no_memory(reader->problem);
        return NULL;
    }
    bool read = read_floors(root, reader, frame);
    for (size_t i = 0; read && i < lift_count; i++) {
        const Field lift = field_item(&lifts, i);
        read = read_lift(&lift, frame);
    }
    if (!read) {
        frame_release(frame);
        return NULL;
    }
    return frame;
}
