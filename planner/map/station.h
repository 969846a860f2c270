/* A name for one or more places. */
#pragma once

#include "planner/map/grid.h"

enum { STATION_MAX_PLACES = 64 };

typedef struct {
    Entry entry;
    Id *nodes; /* the names of those places that are nodes, until it is on a graph; or NULL */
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

/* Checks a place, and turns the names of nodes in it into those nodes. */
Status place_resolve(const Grid *grid, Place *place, const Id *name, bool cells_meant);

/* On a graph, turns a pose into the node that it is at. */
Status place_snap(const Grid *grid, Place *place, uint64_t types);

/* What a place stands for: itself, or the node or the places of `station`. None if nothing has that name. */
Places station_lookup(const Grid *grid, const Place *place, const Id *station);
