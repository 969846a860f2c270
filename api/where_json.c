#include "api/where_json.h"

#include "planner/map/polygon.h"

static const char *const SHAPE_KEYS[] = {
    [SHAPE_CELL] = "cell", [SHAPE_CELLS] = "cells", [SHAPE_RECT] = "rect", [SHAPE_POLYGON] = "polygon",
    [SHAPE_NODE] = "node", [SHAPE_LANE] = "lane",   [SHAPE_EDGE] = "edge", [SHAPE_EDGE_ID] = "edge"};

/* Whether its key holds one place, and not a list. */
static bool is_single(Shape shape) {
    return shape == SHAPE_CELL || shape == SHAPE_NODE || shape == SHAPE_EDGE_ID;
}

static bool read_shape(const Field *object, Shape *shape) {
    size_t found = 0;
    for (Shape each = SHAPE_CELL; each <= SHAPE_EDGE; each++) {
        const json_t *value = field_member(object, SHAPE_KEYS[each]).value;
        if (value) {
            *shape = each == SHAPE_EDGE && !json_is_array(value) ? SHAPE_EDGE_ID : each;
            found++;
        }
    }
    return found == 1 || field_fail(object, found ? PROBLEM_BAD_VALUE : PROBLEM_MISSING_KEY,
                                    "must say where, with exactly one of cell, cells, rect and polygon, or on a graph "
                                    "of node, lane and edge.");
}

static bool is_bare_rect(const Field *list, Shape shape) {
    return shape == SHAPE_RECT && json_is_number(field_item(list, 0).value);
}

static bool count_places(const Field *list, Shape shape, size_t *count) {
    *count = is_single(shape) ? 1 : 2;
    if (shape_joins_nodes(shape)) {
        return field_expect(list, json_array_size(list->value) == 2,
                            shape == SHAPE_LANE ? "two nodes, as [a, b]" : "two nodes, as [from, to], or an edge's id");
    }
    if (shape == SHAPE_RECT) {
        return field_expect(list, json_array_size(list->value) == (is_bare_rect(list, shape) ? 4 : 2),
                            "[x0, y0, x1, y1] in cells, or two places");
    }
    return is_single(shape) ||
           (field_array(list, count) && (shape == SHAPE_CELLS || (*count >= 3 && *count <= POLYGON_MAX_CORNERS) ||
                                         field_fail(list, PROBLEM_BAD_VALUE, "has %zu corners, but must have 3 to %d.",
                                                    *count, POLYGON_MAX_CORNERS)));
}

static bool read_place(const Field *list, Where *where, size_t index) {
    Place *place = &where->places[index];
    if (is_bare_rect(list, where->shape)) {
        const Field x = field_item(list, 2 * index);
        const Field y = field_item(list, 2 * index + 1);
        *place = (Place){.form = PLACE_CELL};
        return field_coordinate(&x, &place->x) && field_coordinate(&y, &place->y);
    }
    const Field item = is_single(where->shape) ? *list : field_item(list, index);
    Id station;
    *place = (Place){.form = PLACE_STATION};
    if (!(where->shape >= SHAPE_NODE ? field_name(&item, &station) : field_place(&item, place, &station))) {
        return false;
    }
    if (place->form == PLACE_STATION) {
        where->stations = where->stations ? where->stations : calloc(where->count, sizeof(Id));
        if (!where->stations) {
            return problem_no_memory(list->problem);
        }
        where->stations[index] = station;
    }
    return true;
}

bool where_read(const Field *object, Where *where) {
    if (!read_shape(object, &where->shape)) {
        return false;
    }
    const Field list = field_member(object, SHAPE_KEYS[where->shape]);
    if (!count_places(&list, where->shape, &where->count)) {
        return false;
    }
    where->places = where->count ? malloc(where->count * sizeof(Place)) : NULL;
    bool read = where->places || !where->count || problem_no_memory(object->problem);
    for (size_t i = 0; read && where->places && i < where->count; i++) {
        read = read_place(&list, where, i);
    }
    return read;
}

static const Id *station_at(const Where *where, size_t index) {
    return where->stations ? &where->stations[index] : NULL;
}

static bool fail_no_edge(const Field *field, const Where *where) {
    const Id *names = where->stations;
    if (where->shape == SHAPE_EDGE_ID) {
        return field_fail(field, PROBLEM_UNKNOWN_EDGE,
                          "names \"%s\", which is the id of no edge. GET .../export lists them.", names->text);
    }
    return field_fail(field, PROBLEM_UNKNOWN_EDGE,
                      where->shape == SHAPE_LANE
                          ? "names \"%s\" and \"%s\", but no edge joins them."
                          : "goes from \"%s\" to \"%s\", but no edge does. For either direction, use lane.",
                      names[0].text, names[1].text);
}

bool where_explain(const Field *object, const Where *where, Status status, size_t place, const Frame *frame) {
    const Field list = field_member(object, SHAPE_KEYS[where->shape]);
    const Field item = field_item(&list, place);
    if (place >= where->count) {
        return status == STATUS_OFF_MAP ? field_fail(&list, PROBLEM_BAD_VALUE, "must hold at least one place.")
                                        : problem_no_memory(object->problem);
    }
    if (status == STATUS_NO_EDGE) {
        return fail_no_edge(&list, where);
    }
    const bool listed = where->shape == SHAPE_CELLS ||
                        (shape_joins_nodes(where->shape) && status != STATUS_NEEDS_GRAPH) ||
                        (where->shape == SHAPE_POLYGON && status != STATUS_OTHER_FLOOR);
    return field_fail_place(listed ? &item : &list, status, &where->places[place], station_at(where, place), frame);
}

static bool is_bare_cell(const Place *place) {
    return place->form == PLACE_CELL && !place->has_floor;
}

void where_write(Buffer *out, const Where *where, const Frame *frame) {
    const Place *places = where->places;
    buffer_add_format(out, "\"%s\":%s", SHAPE_KEYS[where->shape], is_single(where->shape) ? "" : "[");
    if (where->shape == SHAPE_RECT && is_bare_cell(&places[0]) && is_bare_cell(&places[1])) {
        buffer_add_format(out, "%d,%d,%d,%d]", (int)places[0].x, (int)places[0].y, (int)places[1].x, (int)places[1].y);
        return;
    }
    for (size_t i = 0; i < where->count; i++) {
        buffer_add(out, ",", i > 0);
        place_write_on(out, frame, &places[i], station_at(where, i));
    }
    buffer_add(out, "]", !is_single(where->shape));
}
