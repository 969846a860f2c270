/* The doors, lifts, peripherals and one-vehicle groups that a layout has. All but the groups are gates. */
#pragma once

#include "planner/map/zone.h"

typedef struct {
    FixtureKind kind;
    Id gate;      /* its zone's id; empty for a group */
    Span members; /* a graph's elements, or on a grid the first landing of each cell */
} Fixture;

/* Zero is none. */
typedef struct {
    Fixture *items;
    uint32_t *members;
    uint32_t count, member_count;
} Fixtures;

/* False without memory. Free them whatever the result. */
bool fixtures_find(const Frame *frame, Fixtures *fixtures);
void fixtures_free(Fixtures *fixtures);

/* The grid with a zone for each gate of its layout: a shut one, where it has none. NULL without memory. */
Grid *grid_with_gates(const Grid *grid);

static inline bool fixture_admits_one(const Fixture *fixture) {
    return fixture->kind == FIXTURE_MUTEX || fixture->kind == FIXTURE_LIFT;
}
