#include "planner/map/where.h"

#include "planner/map/graph/outline.h"
#include "planner/map/polygon.h"
#include "planner/map/station.h"

static Places lookup(const Where *where, const Grid *grid, size_t index) {
    return station_lookup(grid, &where->places[index], where->stations ? &where->stations[index] : NULL);
}

static Status check_place(const Where *where, const Grid *grid, bool cells_meant, size_t index) {
    const Place *place = &where->places[index];
    const Places found = lookup(where, grid, index);
    const bool outline = shape_is_outline(where->shape);
    if (where->shape >= SHAPE_NODE && !grid->frame->graph) {
        return STATUS_NEEDS_GRAPH;
    }
    if (where->shape == SHAPE_EDGE_ID) {
        return STATUS_OK;
    }
    if (!found.count) {
        return where->shape >= SHAPE_NODE ? STATUS_NO_NODE : STATUS_NO_STATION;
    }
    if (where->shape >= SHAPE_NODE && found.count > 1) {
        return STATUS_MANY_PLACES;
    }
    if (outline && found.count > 1) {
        return STATUS_MANY_PLACES;
    }
    if (outline && index && found.places->floor != lookup(where, grid, 0).places->floor) {
        return STATUS_OTHER_FLOOR;
    }
    if (place->form == PLACE_STATION) {
        return STATUS_OK;
    }
    return outline && place->form == PLACE_POSE ? frame_check_form(grid->frame, place, cells_meant)
                                                : frame_check(grid->frame, place, cells_meant);
}

static Status check(const Where *where, const Grid *grid, bool cells_meant, size_t *fault) {
    for (*fault = 0; *fault < where->count; ++*fault) {
        const Status status = check_place(where, grid, cells_meant, *fault);
        if (status != STATUS_OK) {
            return status;
        }
    }
    *fault = 0;
    return STATUS_OK;
}

bool where_copy(const Where *where, Where *copy) {
    *copy = *where;
    copy->places = malloc((where->count + 1) * sizeof(Place));
    copy->stations = where->stations ? malloc(where->count * sizeof(Id)) : NULL;
    if (!copy->places || (where->stations && !copy->stations)) {
        where_free(copy);
        return false;
    }
    memcpy(copy->places, where->places, where->count * sizeof(Place));
    if (where->stations) {
        memcpy(copy->stations, where->stations, where->count * sizeof(Id));
    }
    return true;
}

Status where_expand(const Where *where, const Grid *grid, bool cells_meant, Where *expanded, size_t *fault) {
    const Status status = check(where, grid, cells_meant, fault);
    if (status != STATUS_OK) {
        return status;
    }
    if (where->shape == SHAPE_EDGE_ID) {
        return where_copy(where, expanded) ? STATUS_OK : STATUS_NO_MEMORY;
    }
    size_t count = 0;
    for (size_t i = 0; i < where->count; i++) {
        count += lookup(where, grid, i).count;
    }
    *expanded = (Where){.places = malloc((count + 1) * sizeof(Place)),
                        .shape = where->shape == SHAPE_CELL && count > 1 ? SHAPE_CELLS : where->shape};
    for (size_t i = 0; expanded->places && i < where->count; i++) {
        const Places found = lookup(where, grid, i);
        memcpy(&expanded->places[expanded->count], found.places, found.count * sizeof(Place));
        expanded->count += found.count;
    }
    return expanded->places ? STATUS_OK : STATUS_NO_MEMORY;
}

static Cell cell_near(Point point, Rect bounds) {
    return cell_at((Point){clamp(point.x, bounds.x0 - 1, bounds.x1 + 1), clamp(point.y, bounds.y0 - 1, bounds.y1 + 1)});
}

/* A rect in metres lies along the axes of the world, which need not be those of the cells. */
static bool cover_rect(const Frame *frame, const Place *a, const Place *b, Areas *areas) {
    const Rect bounds = frame_floor_rect(frame, a->floor);
    Point corners[4] = {frame_point(frame, a), [2] = frame_point(frame, b)};
    if (a->form == PLACE_CELL || b->form == PLACE_CELL || frame->floors[a->floor].yaw == 0) {
        const Rect area = rect_between(cell_near(corners[0], bounds), cell_near(corners[2], bounds));
        return areas_add(areas, rect_intersection(area, bounds));
    }
    corners[1] = frame_point(frame, &(Place){a->x, b->y, .form = PLACE_POSE, .floor = a->floor});
    corners[3] = frame_point(frame, &(Place){b->x, a->y, .form = PLACE_POSE, .floor = a->floor});
    return polygon_cover(corners, 4, bounds, areas);
}

static bool cover_outline(const Where *where, const Grid *grid, Areas *areas) {
    const Place *first = lookup(where, grid, 0).places;
    if (where->shape == SHAPE_RECT) {
        return cover_rect(grid->frame, first, lookup(where, grid, 1).places, areas);
    }
    Point corners[POLYGON_MAX_CORNERS];
    for (size_t i = 0; i < where->count; i++) {
        corners[i] = frame_point(grid->frame, lookup(where, grid, i).places);
    }
    return polygon_cover(corners, where->count, frame_floor_rect(grid->frame, first->floor), areas);
}

static Status cover_elements(const Where *where, const Grid *grid, Areas *areas, size_t *fault) {
    Where expanded = {0};
    Status status = where_expand(where, grid, false, &expanded, fault);
    status = status == STATUS_OK ? outline_name_elements(&expanded, grid->frame->graph, areas) : status;
    where_free(&expanded);
    return status;
}

Status where_cover(const Where *where, const Grid *grid, bool cells_meant, Areas *areas, size_t *fault) {
    if (grid->frame->graph) {
        return cover_elements(where, grid, areas, fault);
    }
    const Status status = check(where, grid, cells_meant, fault);
    const size_t before = areas->count;
    if (status != STATUS_OK) {
        return status;
    }
    if (shape_is_outline(where->shape)) {
        return !cover_outline(where, grid, areas) ? STATUS_NO_MEMORY
               : areas->count > before            ? STATUS_OK
                                                  : STATUS_OFF_MAP;
    }
    for (size_t i = 0; i < where->count; i++) {
        const Places found = lookup(where, grid, i);
        for (size_t k = 0; k < found.count; k++) {
            if (!areas_add(areas, rect_of(cell_at(frame_point(grid->frame, &found.places[k]))))) {
                return STATUS_NO_MEMORY;
            }
        }
    }
    return STATUS_OK;
}

uint64_t where_weight(const Where *where, const Grid *grid) {
    size_t fault = 0;
    if (grid->frame->graph) {
        const bool has_shapes = where->shape < SHAPE_NODE;
        return where->count * (1 + has_shapes * (graph_element_count(grid->frame->graph) / 4 +
                                                 roster_count(grid->rosters[ROSTER_AREAS])));
    }
    if (!shape_is_outline(where->shape) || check(where, grid, true, &fault) != STATUS_OK) {
        return where->count * (where->stations ? STATION_MAX_PLACES : 1);
    }
    Rect box = RECT_EMPTY;
    for (size_t i = 0; i < where->count; i++) {
        const Point corner = frame_point(grid->frame, lookup(where, grid, i).places);
        box = rect_union(box, rect_of(cell_near(corner, grid_bounds(grid))));
    }
    /* A rect in metres that is turned against the cells may be wider than its two corners show. */
    const uint64_t side = (uint64_t)max_i32(box.x1 - box.x0, box.y1 - box.y0) + 1;
    return where->places->form == PLACE_CELL && where->shape == SHAPE_RECT ? rect_cells(box)
                                                                           : side * (side + where->count);
}

void area_outline(const Frame *frame, Rect area, Place corners[4]) {
    const double inside = 0.5 - 1e-4;
    for (size_t i = 0; i < 4; i++) {
        const Point corner = {i == 1 || i == 2 ? area.x1 + inside : area.x0 - inside,
                              i < 2 ? area.y0 - inside : area.y1 + inside};
        corners[i] = frame_place(frame, corner, PLACE_POSE);
    }
}

void where_free(Where *where) {
    free(where->places);
    free(where->stations);
    *where = (Where){0};
}
