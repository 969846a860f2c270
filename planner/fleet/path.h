/* Waypoints with straight legs between them; a leg between two floors is a ride in a lift. Immutable once built, and
 * shared by every route that drives on it.
 *
 * Its middle runs over clear cells. Before that may come a lead out of the margin, and after it a lead in. */
#pragma once

#include "planner/search/lead.h"

typedef struct {
    Refcount refs;
    uint32_t count;
    Rect bounds;
    bool has_middle;
    uint32_t first_clear, last_clear; /* the middle's waypoints */
    const Pace *paces;                /* of the leg that ends at each waypoint, or NULL if nothing limits it */
    Cell points[];
} Path;

/* Each of these is NULL without memory. */

/* The way that a search found, in driving order, with zigzags straightened where that costs no more. `*cost` gets that
 * of its steps and rides. */
Path *path_from_search(const Edge *legs, size_t count, const GridSpace *space, Cost *cost);

Path *path_from_lead(const Lead *lead);
Path *path_of_stretch(const Stretch *stretch);

/* The same cells, with a middle from the first to the last that is clear on this terrain. */
Path *path_divide(const Stretch *stretch, Terrain *terrain);

/* Any of the three parts may be absent. Each begins where the one before ends. */
typedef struct {
    const Path *lead_out;
    const Stretch *middle;
    const Path *lead_in;
} PathParts;

/* With a waypoint wherever the speed limit changes. */
Path *path_join(const PathParts *parts, Terrain *terrain);

Path *path_retain(Path *path);
void path_release(Path *path);
size_t path_bytes(const Path *path);

/* COST_INFINITE if a step is barred, or is one that the vehicle cannot make. */
Cost path_leg_cost(Terrain *terrain, uint32_t moves, Cell from, Cell to);

static inline Pace path_pace(const Path *path, uint32_t index) {
    return path->paces ? path->paces[index < path->count ? index : path->count - 1] : (Pace){0, 0};
}

/* From a cell on the way to waypoint `next`, up to waypoint `last`. */
static inline Stretch path_stretch(const Path *path, Cell from, uint32_t next, uint32_t last) {
    return (Stretch){from, path->points + next, last + 1 - next};
}

static inline Stretch path_whole(const Path *path) {
    return path_stretch(path, path->points[0], 1, path->count - 1);
}

static inline Cell path_end(const Path *path) {
    return path->points[path->count - 1];
}
