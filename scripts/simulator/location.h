/* Places as the simulator keeps them, whatever their form in the API. */
#pragma once

#include "planner/array.h"
#include "scripts/simulator/must.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define NO_NODE UINT32_MAX

/* The daemon rounds the poses that it writes. */
#define LOCATION_EPSILON 1e-4

typedef struct {
    double x, y; /* in metres, or in cells on a map without them */
    uint32_t floor;
    uint32_t node; /* for a pose on a graph, the last that was passed */
    bool is_pose;
} Location;

typedef struct {
    Location *items;
    size_t count, capacity;
} Locations;

/* Infinite between floors. */
static inline double location_distance(Location a, Location b) {
    return a.floor == b.floor ? sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) : INFINITY;
}

static inline bool location_is_node(Location location) {
    return location.node != NO_NODE && !location.is_pose;
}

static inline bool location_equal(Location a, Location b) {
    return location_is_node(a) && location_is_node(b) ? a.node == b.node : location_distance(a, b) < LOCATION_EPSILON;
}

static inline void locations_add(Locations *list, Location location) {
    list->items = must_have(array_grow(list->items, list->count, &list->capacity, sizeof location));
    list->items[list->count++] = location;
}

static inline void locations_drop_first(Locations *list, size_t count) {
    list->count -= count;
    memmove(list->items, list->items + count, list->count * sizeof *list->items);
}

/* From an index on. The list's count if it is not there. */
static inline size_t locations_find(const Locations *list, size_t from, Location location) {
    while (from < list->count && !location_equal(list->items[from], location)) {
        from++;
    }
    return from;
}
