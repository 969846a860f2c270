/* What lies ahead of one position. A value: copy it with way_copy, and any thread may read the copy. */
#pragma once

#include "planner/fleet/footing.h"
#include "planner/fleet/path.h"

typedef enum {
    WAY_UNPLANNED, /* a published way is so only when memory ran out */
    WAY_OK,
    WAY_ARRIVED,
    WAY_PARKED,
    WAY_START_BLOCKED,
    WAY_GOAL_BLOCKED,
    WAY_UNREACHABLE,
    WAY_OFF_ROUTE,
    WAY_TIMEOUT, /* this and the next only answer a question */
    WAY_PARTIAL,
} WayStatus;

/* The end of a straight leg. */
typedef struct {
    Point point;
    Pace pace;
    uint16_t weight; /* on a line: the most that a cell of a shortcut may weigh */
    bool by_lift;
    bool shortcut; /* on a line: the leg leaves the path */
} Vertex;

/* A way at any angle. Immutable once built. */
typedef struct {
    Refcount refs;
    uint32_t count;
    Vertex vertices[];
} Line;

/* On a grid it runs from `start` straight to `joint`, along the path to `last`, and straight on to `goal`. On a graph
 * it runs from its footing along the trail. */
typedef struct {
    WayStatus status;
    uint32_t next; /* the first waypoint after `at`, or the leg of the trail that it is on or about to drive */
    Path *path;    /* with WAY_OK and WAY_ARRIVED */
    Trail *trail;  /* likewise, on a graph */
    Footing footing;
    Line *line; /* if smooth paths were asked for */
    Frame *frame;
    Cell at;   /* the cell of the path that the vehicle is at or beside */
    Cost cost; /* of the steps and rides from there */
    Cost turning;
    int32_t reach; /* how many cells away an obstacle can matter */
    uint8_t moves;
    bool contested;   /* another may be cheaper, as when it is kept by its switch margin */
    bool direct;      /* from `start` straight to `goal` */
    bool is_free;     /* it has no path, and is its line */
    bool line_is_own; /* it was drawn along this path */
    union {
        struct {
            Rect bounds;     /* the path's, kept here for the changes that miss it */
            Rect goals;      /* covers the cells where a way may end */
            Rect watched[2]; /* any change near these may change how it starts, and how it ends */
        };
        LaneWatch watch; /* on a graph */
    };
    uint32_t line_next;
    uint32_t left_out; /* of a free way or a trail: the last legs, which a trace is to leave out */
    Cell joint, last;
    double ahead; /* the share of leg `next` of the trail that is left */
    Point start, goal;
    Place goal_place;
} Way;

/* With no path yet, and parked if there is no goal. */
Way way_begin(const Trip *trip, Terrain *terrain);

Way way_copy(const Way *way);
void way_free(Way *way);

/* Lets go of its path, line or trail. */
void way_clear(Way *way, WayStatus status);

void line_release(Line *line);
size_t way_bytes(const Way *way);

/* Moves `at` on to the cell nearest to a point, if that is the point's own or within `tolerance`. Its cost must be true
 * on the terrain. */
bool way_seek(Way *way, Point point, double tolerance, Terrain *terrain);

/* Sets all that follows from `at`, `start` and the path. False if `start` cannot safely join the path. */
bool way_fit(Way *way, const Trip *trip, Terrain *terrain);

/* Shortens a way on a grid to begin at the trip's position, if that is on it. If not, it can only be freed. */
bool way_advance(Way *way, const Trip *trip, Terrain *terrain);

/* Whether its start is near enough to its goal, with `left` cells to drive. With a wall between them, near is not
 * there. */
bool way_is_near_goal(const Way *way, const Trip *trip, double left);

/* Whether `at` is in the path's middle. */
bool way_is_in_middle(const Way *way);

/* What the rest of the middle costs on this terrain, or COST_INFINITE. */
Cost way_middle_cost(const Way *way, Terrain *terrain);

/* About how many steps are left. */
uint64_t way_steps(const Way *way);

static inline bool way_is_found(const Way *way) {
    return way->path || way->trail || way->is_free;
}

/* Under traffic a vehicle with no route may still have a way: its release. */
static inline bool way_has_cost(const Way *way) {
    return way_is_found(way) && (way->status == WAY_OK || way->status == WAY_ARRIVED || way->status == WAY_PARTIAL);
}

/* On a grid it is counted from cell to cell, so that equally cheap paths cost the same however the ends join them. */
static inline Cost way_total(const Way *way) {
    return way->cost + way->turning;
}
