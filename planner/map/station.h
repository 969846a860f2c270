/* A name for one or more places. */
#pragma once

#include "planner/map/grid.h"

enum { STATION_MAX_PLACES = 64 };

typedef struct {
    Entry entry;
    size_t count;
    Place places[];
} Station;

/* With room for `count` places. NULL without memory. */
Station *station_new(const Id *name, size_t count);

bool station_equal(const Station *a, const Station *b);

static inline const Station *grid_station(const Grid *grid, const Id *name) {
    return (const Station *)roster_find(grid->rosters[ROSTER_STATIONS], name);
}

typedef struct {
    const Place *places;
    size_t count;
} Places;

/* What a place stands for: itself, or the places of `station`. None if there is no such station. */
Places station_lookup(const Grid *grid, const Place *place, const Id *station);
