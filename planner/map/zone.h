/* A named rule for a part of the map. Zones are not written into cells, so lifting one disturbs no other. */
#pragma once

#include "planner/map/where.h"

enum { ZONE_MAX_TYPES = 16, GATE_MAX_SESSIONS = 1024 };

typedef struct {
    bool blocked, allow_exit, is_gate;
    uint16_t weight;  /* or 0 */
    double max_speed; /* or 0 */
    Point one_way;    /* in the frame of the first place, or zeros */
    Load loaded;
    size_t type_count; /* 0 binds all */
    Id types[ZONE_MAX_TYPES];
    bool is_wall; /* of an area, like the next */
    Id source;
} ZoneRules;

typedef struct {
    Entry entry;
    Where where;
    ZoneRules rules;
    Id *open_for; /* of a gate: sessions, or "*" */
    size_t open_count;
    bool is_placeless; /* a gate that was given no `where` */

    /* Set by zone_place. */
    Areas areas; /* one, or else runs of one row in order */
    Rect bounds;
    uint8_t against;
    Box box;        /* of its shapes on a graph, where the areas are only the elements that it names */
    uint64_t cells; /* that it changes */
} Zone;

/* NULL without memory. */
Zone *zone_new(const Id *name);

/* Room for `open_for`. False without memory. */
bool zone_reserve_sessions(Zone *zone, size_t count);

bool zone_is_open_for(const Zone *zone, const Id *session);

/* Finds its cells on this grid, and replaces stations by their places. */
Status zone_place(Zone *zone, const Grid *grid, bool cells_meant, size_t *fault);

/* Whether they have the same place and rules, whenever each expires. */
bool zone_equal(const Zone *a, const Zone *b);

/* A vehicle that does not say its type or load is bound. */
bool zone_binds(const Zone *zone, const Id *type, Load loaded);

/* Start with `*cursor` at 0. Gives the next piece of the zone inside `window`. */
bool zone_next_part(const Zone *zone, Rect window, size_t *cursor, Rect *part);

/* Whether any zone or mask does. */
bool grid_limits_speeds(const Grid *grid);

static inline const Zone *grid_zone_at(const Grid *grid, size_t index) {
    return (const Zone *)grid->rosters[ROSTER_ZONES]->entries[index];
}
