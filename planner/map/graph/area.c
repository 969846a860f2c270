#include "planner/map/graph/area.h"

#include "planner/map/graph/outline.h"

#include <inttypes.h>
#include <stdio.h>

enum { AREAS_PER_CELL = 16 };

typedef struct {
    const Change *change;
    const Delta *delta;
    const DeltaContext *context;
    Grid *grid;
} AreaEdit;

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value ^ value >> 32U) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29U;
}

static uint64_t mix_real(uint64_t hash, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return mix(hash, number == 0 ? 0 : bits);
}

Id area_name(const Where *where, const ZoneRules *rules) {
    const uint64_t kind[] = {where->shape,   where->count,   where->places->floor,
                             rules->blocked, rules->is_wall, rules->weight};
    uint64_t hash = 1;
    for (size_t i = 0; i < COUNT_OF(kind); i++) {
        hash = mix(hash, kind[i]);
    }
    for (size_t i = 0; i < where->count; i++) {
        hash = mix_real(mix_real(hash, where->places[i].x), where->places[i].y);
    }
    for (const char *letter = rules->source.text; *letter; letter++) {
        hash = mix(hash, (uint8_t)*letter);
    }
    Id name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64, hash);
    return name;
}

static Status add(const AreaEdit *edit, const Where *where, const ZoneRules *rules, int64_t life_ms) {
    const Id name = area_name(where, rules);
    Zone *area = zone_new(&name);
    if (!area) {
        return STATUS_NO_MEMORY;
    }
    area->rules = *rules;
    area->entry.expires_ms = life_ms ? edit->context->now_ms + life_ms : 0;
    size_t fault = 0;
    Status status = where_expand(where, edit->grid, false, &area->where, &fault);
    status = status == STATUS_OK ? zone_place(area, edit->grid, false, &fault) : status;
    status = status == STATUS_OK ? grid_put(edit->grid, ROSTER_AREAS, &name, &area->entry) : status;
    entry_release(&area->entry);
    return status;
}

static bool undoes(const AreaEdit *edit, const ZoneRules *rules) {
    if (rules->weight) {
        return edit->change->weight != 0;
    }
    if (rules->is_wall) {
        return edit->change->wall == SWITCH_OFF;
    }
    return edit->change->blocked == SWITCH_OFF &&
           (edit->delta->lifts_all || id_equal(&rules->source, &edit->delta->source));
}

static Status lift_held(const AreaEdit *edit, const Where *where) {
    const Box box = outline_box(where);
    Status status = STATUS_OK;
    for (size_t i = roster_count(edit->grid->rosters[ROSTER_AREAS]); status == STATUS_OK && i-- > 0;) {
        const Zone *area = (const Zone *)edit->grid->rosters[ROSTER_AREAS]->entries[i];
        if (boxes_meet(area->box, box) && undoes(edit, &area->rules) && outline_holds(where, &area->where)) {
            const Id name = area->entry.name;
            status = grid_put(edit->grid, ROSTER_AREAS, &name, NULL);
        }
    }
    return status;
}

static bool is_under_body(const DeltaContext *context, const Where *where) {
    for (size_t i = 0; i < context->body_count; i++) {
        const Body *body = &context->bodies[i];
        if (outline_is_within(where, body->floor, body->centre, body->radius)) {
            return true;
        }
    }
    return false;
}

static Status apply_shape(const AreaEdit *edit, const Where *where) {
    const Change *change = edit->change;
    Status status = lift_held(edit, where);
    if (status == STATUS_OK && change->blocked == SWITCH_ON && !is_under_body(edit->context, where)) {
        status = add(edit, where, &(ZoneRules){.blocked = true, .source = edit->delta->source}, edit->delta->life_ms);
    }
    if (status == STATUS_OK && change->wall == SWITCH_ON) {
        status = add(edit, where, &(ZoneRules){.blocked = true, .is_wall = true}, 0);
    }
    if (status == STATUS_OK && change->weight > WEIGHT_PLAIN) {
        status = add(edit, where, &(ZoneRules){.weight = change->weight}, 0);
    }
    return status;
}

Status areas_apply(const Change *change, const Where *where, const Delta *delta, const DeltaContext *context,
                   Grid *grid, uint64_t *work) {
    const AreaEdit edit = {change, delta, context, grid};
    const bool is_outline = shape_is_outline(where->shape);
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < (is_outline ? 1 : where->count); i++) {
        const Where point = {.places = &where->places[i], .count = 1, .shape = SHAPE_CELL};
        if (is_outline || point.places->form == PLACE_POSE) {
            *work += 1 + (roster_count(grid->rosters[ROSTER_AREAS]) + context->body_count) / AREAS_PER_CELL;
            status = *work > delta->max_cells ? STATUS_TOO_MANY_CELLS : apply_shape(&edit, is_outline ? where : &point);
        }
    }
    return status;
}

bool areas_find_held(const Where *where, const Graph *graph, Areas *areas) {
    for (Nearby nearby = {.box = outline_box(where)}; nearby_next(graph, &nearby);) {
        if (outline_holds_element(where, graph, nearby.element) &&
            !areas_add(areas, rect_of(element_cell(nearby.element)))) {
            return false;
        }
    }
    return true;
}
