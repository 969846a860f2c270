/* A session's answer at one moment. A value: copy it with route_copy, and any thread may read the copy. */
#pragma once

#include "planner/fleet/way.h"

/* A sparse or dense search from nothing, or the repair of a kept one. */
typedef enum { METHOD_NONE, METHOD_JUMPS, METHOD_FRESH, METHOD_REPAIR } SearchMethod;

typedef struct {
    uint64_t expanded, time_ns, memory_bytes;
    SearchMethod method; /* of the last search that ran */
} RouteStats;

typedef struct {
    Way way;
    Trip trip;
    uint64_t revision, map_version;
    RouteStats stats;
    Id session;
} Route;

static inline Route route_copy(const Route *route) {
    way_copy(&route->way);
    errand_retain(route->trip.errand);
    release_retain(route->trip.release);
    return *route;
}

static inline void route_free(Route *route) {
    way_free(&route->way);
    trip_free(&route->trip);
}
