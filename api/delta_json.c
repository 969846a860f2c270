#include "api/delta_json.h"

#include "api/route_json.h"
#include "planner/array.h"

#include <inttypes.h>
#include <math.h>

static const char *const SHAPE_KEYS[] = {[SHAPE_CELL] = "cell", [SHAPE_CELLS] = "cells", [SHAPE_RECT] = "rect"};

static bool read_rect(const Field *field, Rect *rect) {
    Cell a;
    Cell b;
    const Field items[4] = {field_item(field, 0), field_item(field, 1), field_item(field, 2), field_item(field, 3)};
    const size_t count = json_array_size(field->value);
    if (count != 4 && (count != 2 || json_is_number(items[0].value))) {
        return field_fail(field, PROBLEM_BAD_VALUE, "must be [x0, y0, x1, y1] or [[x0, y0], [x1, y1]].");
    }
    const bool read = count == 2 ? field_cell(&items[0], &a) && field_cell(&items[1], &b)
                                 : field_coordinate(&items[0], &a.x) && field_coordinate(&items[1], &a.y) &&
                                       field_coordinate(&items[2], &b.x) && field_coordinate(&items[3], &b.y);
    if (read) {
        *rect = rect_between(a, b);
    }
    return read;
}

static bool read_area(const Field *field, Shape shape, Rect *area) {
    Cell cell = {0, 0};
    if (shape == SHAPE_RECT) {
        return read_rect(field, area);
    }
    const bool read = field_cell(field, &cell);
    *area = rect_between(cell, cell);
    return read;
}

static bool read_where(const Field *object, Change *change) {
    size_t found = 0;
    for (Shape shape = SHAPE_CELL; shape < COUNT_OF(SHAPE_KEYS); shape++) {
        if (field_member(object, SHAPE_KEYS[shape]).value) {
            change->shape = shape;
            found++;
        }
    }
    if (found != 1) {
        return field_fail(object, found ? PROBLEM_BAD_VALUE : PROBLEM_MISSING_KEY,
                          "must say where, with exactly one of cell, cells and rect.");
    }
    const Field where = field_member(object, SHAPE_KEYS[change->shape]);
    size_t count = 1;
    if (change->shape == SHAPE_CELLS && !field_array(&where, &count)) {
        return false;
    }
    change->areas = count ? malloc(count * sizeof(Rect)) : NULL;
    if (count && !change->areas) {
        return problem_no_memory(object->problem);
    }
    for (; change->area_count < count; change->area_count++) {
        const Field item = change->shape == SHAPE_CELLS ? field_item(&where, change->area_count) : where;
        if (!read_area(&item, change->shape, &change->areas[change->area_count])) {
            return false;
        }
    }
    return true;
}

static bool read_switch(const Field *object, const char *key, Switch *result) {
    const Field field = field_member(object, key);
    bool on = false;
    if (field.value && !field_boolean(&field, &on)) {
        return false;
    }
    *result = !field.value ? SWITCH_KEEP : on ? SWITCH_ON : SWITCH_OFF;
    return true;
}

static bool read_change(const Field *object, Change *change) {
    const Field cost = field_member(object, "cost");
    double factor = 0;
    if (!field_object(object, (Keys){"cell, cells, rect, blocked, cost, wall", "polygon, node, lane, edge"}) ||
        !read_where(object, change) || !read_switch(object, "blocked", &change->blocked) ||
        !read_switch(object, "wall", &change->wall) ||
        (cost.value && !field_number(&cost, 1, (double)WEIGHT_MAX / WEIGHT_PLAIN, &factor))) {
        return false;
    }
    change->weight = (uint16_t)lround(factor * WEIGHT_PLAIN);
    return change->blocked != SWITCH_KEEP || change->wall != SWITCH_KEEP || change->weight ||
           field_fail(object, PROBLEM_MISSING_KEY, "must say what changes, with blocked, cost or wall.");
}

bool delta_read(const Field *changes, uint64_t max_cells, Delta *delta) {
    size_t count = 0;
    if (!field_array(changes, &count)) {
        return false;
    }
    delta->changes = count ? calloc(count, sizeof(Change)) : NULL;
    if (count && !delta->changes) {
        return problem_no_memory(changes->problem);
    }
    delta->count = count;
    for (size_t i = 0; i < count; i++) {
        const Field item = field_item(changes, i);
        if (!read_change(&item, &delta->changes[i])) {
            return false;
        }
    }
    const uint64_t cells = delta_cells(delta);
    return cells <= max_cells ||
           field_fail(changes, PROBLEM_TOO_LARGE,
                      "name %" PRIu64 " cells, over the limit of %" PRIu64 " (max_delta_cells). Send them in parts.",
                      cells, max_cells);
}

void delta_explain_off_map(const Delta *delta, DeltaIndex fault, const Grid *grid, Problem *problem) {
    const Change *change = &delta->changes[fault.change];
    const Field root = field_root(NULL, problem);
    const Field changes = field_member(&root, "changes");
    const Field item = field_item(&changes, fault.change);
    const Field where = field_member(&item, SHAPE_KEYS[change->shape]);
    const Field cell = field_item(&where, fault.area);
    const Rect area = change->areas[fault.area];
    field_fail_off_map(change->shape == SHAPE_CELLS ? &cell : &where, (Cell){area.x1, area.y1}, grid);
}

static void write_switch(Buffer *out, const char *key, Switch value) {
    if (value != SWITCH_KEEP) {
        buffer_add_format(out, ",\"%s\":%s", key, value == SWITCH_ON ? "true" : "false");
    }
}

void change_write(Buffer *out, const Change *change) {
    buffer_add_format(out, "{\"%s\":%s", SHAPE_KEYS[change->shape], change->shape == SHAPE_CELLS ? "[" : "");
    for (size_t i = 0; i < change->area_count; i++) {
        const Rect area = change->areas[i];
        buffer_add(out, ",", i > 0);
        if (change->shape == SHAPE_RECT) {
            buffer_add_format(out, "[%d,%d,%d,%d]", area.x0, area.y0, area.x1, area.y1);
        } else {
            cell_write(out, (Cell){area.x0, area.y0});
        }
    }
    buffer_add(out, "]", change->shape == SHAPE_CELLS);
    write_switch(out, "blocked", change->blocked);
    write_switch(out, "wall", change->wall);
    if (change->weight) {
        buffer_add_format(out, ",\"cost\":%g", (double)change->weight / WEIGHT_PLAIN);
    }
    buffer_add_text(out, "}");
}
