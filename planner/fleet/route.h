/* A session's answer at one moment. A value: copy it with route_copy, and any thread may read the copy. */
#pragma once

#include "planner/fleet/path.h"

enum { ID_MAX_LENGTH = 64 };

typedef struct {
    char text[ID_MAX_LENGTH + 1];
} Id;

typedef struct {
    uint32_t moves;
} Vehicle;

static const Vehicle VEHICLE_DEFAULTS = {.moves = HEADING_COUNT};

/* All that the client has said of a session. */
typedef struct {
    Cell position, goal;
    Vehicle vehicle;
    bool has_goal, has_seq;
    int64_t seq;
} Trip;

typedef enum {
    WAY_UNPLANNED, /* a published way is so only when memory ran out */
    WAY_OK,
    WAY_ARRIVED,
    WAY_PARKED,
    WAY_START_BLOCKED,
    WAY_GOAL_BLOCKED,
    WAY_UNREACHABLE,
} WayStatus;

/* What lies ahead of a position: straight to path->points[next], then along the path. */
typedef struct {
    WayStatus status;
    uint32_t next;
    Path *path; /* owned; only with WAY_OK */
    Cost cost;
} Way;

typedef struct {
    uint64_t expanded, time_ns, memory_bytes;
} RouteStats;

typedef struct {
    Trip trip;
    Way way;
    uint64_t revision, map_version;
    RouteStats stats;
    Id session;
} Route;

Way way_copy(const Way *way);

/* Releases its path, and leaves it without one under the new status. */
void way_clear(Way *way, WayStatus status);

/* Gives the way of a trip that needs no search: parked, arrived, or blocked at an end. False for any other. */
bool way_settle(Way *way, const Trip *trip, const Grid *grid);

/* Shortens a way from `from` to begin at `to`, if that lies on it. Its cost must be true on `grid`. */
bool way_advance(Way *way, Cell from, Cell to, const Grid *grid);

/* What the way costs on this grid, or COST_INFINITE if the vehicle cannot drive it. */
Cost way_cost_on(const Way *way, const Trip *trip, const Grid *grid);

/* What it would cost over plain cells. */
Cost way_length(const Way *way, Cell position);

Route route_copy(const Route *route);
void route_free(Route *route);

static inline bool trip_same_goal(const Trip *a, const Trip *b) {
    return a->has_goal == b->has_goal && (!a->has_goal || cell_equal(a->goal, b->goal));
}

static inline bool vehicle_equal(Vehicle a, Vehicle b) {
    return a.moves == b.moves;
}
