#include "planner/traffic/gates.h"

#include "planner/map/graph/outline.h"

static uint32_t fixture_named(const Fixtures *fixtures, const Id *name) {
    for (uint32_t i = 0; i < fixtures->count; i++) {
        if (id_equal(&fixtures->items[i].gate, name)) {
            return i;
        }
    }
    return STOP_NONE;
}

bool gates_update(Gates *gates, const Network *network, const Grid *grid) {
    if (gates->grid && gates->source == grid->rosters[ROSTER_ZONES]) {
        return true;
    }
    Gates fresh = {network, grid_with_gates(grid), roster_retain(grid->rosters[ROSTER_ZONES]), NULL, 0};
    const size_t zones = fresh.grid ? roster_count(fresh.grid->rosters[ROSTER_ZONES]) : 0;
    fresh.items = fresh.grid ? malloc((zones + 1) * sizeof(GateZone)) : NULL;
    if (!fresh.items) {
        gates_free(&fresh);
        return false;
    }
    for (size_t i = 0; i < zones; i++) {
        const Zone *zone = grid_zone_at(fresh.grid, i);
        if (zone->rules.is_gate) {
            fresh.items[fresh.count++] = (GateZone){zone, fixture_named(&network->fixtures, &zone->entry.name)};
        }
    }
    gates_free(gates);
    *gates = fresh;
    return true;
}

void gates_free(Gates *gates) {
    grid_release(gates->grid);
    roster_release(gates->source);
    free(gates->items);
}

static bool stroke_touches_cells(const Stroke *stroke, Rect cells, double radius) {
    const double x[] = {cells.x0 - 0.5, cells.x1 + 0.5};
    const double y[] = {cells.y0 - 0.5, cells.y1 + 0.5};
    bool touches = segment_meets(stroke->from, stroke->to, cells, 0.5 - POINT_EPSILON);
    for (size_t i = 0; !touches && i < 2; i++) {
        touches = fmin(segments_distance(stroke->from, stroke->to, (Point){x[i], y[0]}, (Point){x[i], y[1]}),
                       segments_distance(stroke->from, stroke->to, (Point){x[0], y[i]}, (Point){x[1], y[i]})) <
                  radius - POINT_EPSILON;
    }
    return touches;
}

static bool stroke_touches(const Frame *frame, const Zone *zone, const Stroke *stroke, double radius) {
    if (frame->graph) {
        return outline_touches(&zone->where, stroke->floor, stroke->from, stroke->to, radius);
    }
    const Rect near =
        rect_grow(rect_between(cell_at(stroke->from), cell_at(stroke->to)), 1 + (int32_t)fmin(radius, GRID_MAX_SIDE));
    size_t cursor = 0;
    for (Rect part;
         zone_next_part(zone, rect_intersection(near, frame_floor_rect(frame, stroke->floor)), &cursor, &part);) {
        if (stroke_touches_cells(stroke, part, radius)) {
            return true;
        }
    }
    return false;
}

static bool names_any(const Zone *zone, const Swath *swath) {
    for (size_t i = 0; i < SWATH_ELEMENTS; i++) {
        size_t cursor = 0;
        Rect part;
        if (swath->elements[i] != STOP_NONE &&
            zone_next_part(zone, rect_of(element_cell(swath->elements[i])), &cursor, &part)) {
            return true;
        }
    }
    return false;
}

/* A gate binds a vehicle's radius, as any zone does. */
static bool binds(const Network *network, const GateZone *gate, const Profile *profile, const Swath *swath) {
    const Frame *frame = network->frame;
    bool touches = swath_is_in_fixture(network, swath, gate->fixture) || (frame->graph && names_any(gate->zone, swath));
    for (Stroke stroke = {0}; !touches && swath_next_stroke(network, swath, &stroke);) {
        touches = stroke_touches(frame, gate->zone, &stroke, profile->radius / frame_cell_size(frame));
    }
    return touches && zone_binds(gate->zone, &profile->type, profile->loaded);
}

bool gates_next(const Gates *gates, const Profile *profile, const Swath *swath, size_t *index) {
    while (*index < gates->count && !binds(gates->network, &gates->items[*index], profile, swath)) {
        ++*index;
    }
    return *index < gates->count;
}

const Zone *gates_find_shut(const Gates *gates, const Profile *profile, const Swath *swath, const Id *session) {
    for (size_t i = 0; gates_next(gates, profile, swath, &i); i++) {
        if (!zone_is_open_for(gates->items[i].zone, session)) {
            return gates->items[i].zone;
        }
    }
    return NULL;
}

bool gates_let_rest(const Gates *gates, const Profile *profile, const Swath *standing) {
    const Network *network = gates->network;
    for (size_t i = 0; gates_next(gates, profile, standing, &i); i++) {
        const uint32_t fixture = gates->items[i].fixture;
        if (fixture == STOP_NONE || network->fixtures.items[fixture].kind != FIXTURE_LIFT ||
            !swath_is_in_fixture(network, standing, fixture)) {
            return false;
        }
    }
    return true;
}
