#include "planner/map/zone.h"

#include "planner/map/graph/outline.h"

static void destroy(Entry *entry) {
    Zone *zone = (Zone *)entry;
    where_free(&zone->where);
    free(zone->areas.areas);
    free(zone->open_for);
    free(zone);
}

Zone *zone_new(const Id *name) {
    Zone *zone = calloc(1, sizeof *zone);
    if (zone) {
        entry_init(&zone->entry, name, destroy);
    }
    return zone;
}

bool zone_reserve_sessions(Zone *zone, size_t count) {
    zone->open_for = count ? calloc(count, sizeof(Id)) : NULL;
    zone->open_count = zone->open_for ? count : 0;
    return zone->open_count == count;
}

bool zone_is_open_for(const Zone *zone, const Id *session) {
    for (size_t i = 0; i < zone->open_count; i++) {
        if (*zone->open_for[i].text == '*' || id_equal(&zone->open_for[i], session)) {
            return true;
        }
    }
    return false;
}

static int by_row(const void *a, const void *b) {
    return sign_i32(((const Rect *)a)->y0 - ((const Rect *)b)->y0);
}

static uint64_t count_touched(const Zone *zone, const Graph *graph) {
    uint64_t touched = 0;
    for (Nearby nearby = {.box = zone->box}; nearby_next(graph, &nearby);) {
        touched += graph_counts_element(graph, nearby.element) && outline_binds(&zone->where, graph, nearby.element, 0);
    }
    return touched;
}

/* A rule for a node is one for its edges. */
static bool spread_on_graph(Zone *zone, const Graph *graph) {
    zone->box = outline_box(&zone->where);
    zone->cells = count_touched(zone, graph);
    bool whole = true;
    for (size_t i = zone->areas.count; whole && i-- > 0;) {
        const uint32_t element = cell_element((Cell){zone->areas.areas[i].x0, zone->areas.areas[i].y0});
        zone->cells += graph_counts_element(graph, element);
        whole = graph_add_edges_at(graph, element, &zone->areas);
    }
    zone->cells += !zone->cells;
    return whole;
}

Status zone_place(Zone *zone, const Grid *grid, bool cells_meant, size_t *fault) {
    const Graph *graph = grid->frame->graph;
    Where expanded = {0};
    Status status = where_cover(&zone->where, grid, cells_meant, &zone->areas, fault);
    if (status == STATUS_OK) {
        status = zone->where.count ? where_expand(&zone->where, grid, cells_meant, &expanded, fault) : STATUS_OFF_MAP;
    }
    if (status != STATUS_OK) {
        return status;
    }
    where_free(&zone->where);
    zone->where = expanded;
    zone->cells = areas_cells(&zone->areas);
    if (graph && !spread_on_graph(zone, graph)) {
        return STATUS_NO_MEMORY;
    }
    if (zone->areas.count) {
        qsort(zone->areas.areas, zone->areas.count, sizeof(Rect), by_row);
    }
    zone->bounds = RECT_EMPTY;
    for (size_t i = 0; i < zone->areas.count; i++) {
        zone->bounds = rect_union(zone->bounds, zone->areas.areas[i]);
    }
    const Place *first = expanded.places;
    const Point way = zone->rules.one_way;
    zone->against =
        headings_against(first->form == PLACE_POSE ? frame_direction(grid->frame, first->floor, way, PLACE_CELL) : way);
    const size_t bytes = sizeof *zone + expanded.count * sizeof(Place) + zone->areas.capacity * sizeof(Rect) +
                         zone->open_count * sizeof(Id);
    return entry_charge(&zone->entry, grid_budget(grid), bytes) ? STATUS_OK : STATUS_NO_MEMORY;
}

bool zone_equal(const Zone *a, const Zone *b) {
    const ZoneRules *one = &a->rules;
    const ZoneRules *other = &b->rules;
    bool same = one->blocked == other->blocked && one->allow_exit == other->allow_exit &&
                one->is_gate == other->is_gate && a->open_count == b->open_count && one->weight == other->weight &&
                one->max_speed == other->max_speed && point_equal(one->one_way, other->one_way) &&
                one->loaded == other->loaded && one->type_count == other->type_count &&
                a->where.shape == b->where.shape && a->where.count == b->where.count &&
                (a->where.shape != SHAPE_EDGE_ID || id_equal(a->where.stations, b->where.stations));
    for (size_t i = 0; same && i < one->type_count; i++) {
        same = id_equal(&one->types[i], &other->types[i]);
    }
    for (size_t i = 0; same && i < a->open_count; i++) {
        same = id_equal(&a->open_for[i], &b->open_for[i]);
    }
    for (size_t i = 0; same && i < a->where.count; i++) {
        same = place_equal(&a->where.places[i], &b->where.places[i]);
    }
    return same;
}

bool zone_binds(const Zone *zone, const Id *type, Load loaded) {
    const ZoneRules *rules = &zone->rules;
    bool binds = !rules->type_count || !*type->text;
    for (size_t i = 0; !binds && i < rules->type_count; i++) {
        binds = id_equal(&rules->types[i], type);
    }
    return binds && (rules->loaded == LOAD_UNSAID || loaded == LOAD_UNSAID || rules->loaded == loaded);
}

bool zone_next_part(const Zone *zone, Rect window, size_t *cursor, Rect *part) {
    const Rect *areas = zone->areas.areas;
    if (!rect_overlaps(zone->bounds, window)) {
        return false;
    }
    for (size_t high = *cursor ? 0 : zone->areas.count; *cursor < high;) {
        const size_t middle = (*cursor + high) / 2;
        if (areas[middle].y1 < window.y0) {
            *cursor = middle + 1;
        } else {
            high = middle;
        }
    }
    while (*cursor < zone->areas.count && areas[*cursor].y0 <= window.y1) {
        *part = rect_intersection(areas[(*cursor)++], window);
        if (!rect_is_empty(*part)) {
            return true;
        }
    }
    return false;
}

bool grid_limits_speeds(const Grid *grid) {
    bool limits = grid->layers[GRID_SPEEDS]->tiles_in_use > 0;
    for (size_t i = 0; !limits && i < roster_count(grid->rosters[ROSTER_ZONES]); i++) {
        limits = grid_zone_at(grid, i)->rules.max_speed > 0;
    }
    return limits;
}
