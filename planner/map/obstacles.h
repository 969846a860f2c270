/* What one kind of vehicle must keep clear of: walls, blocks, closed zones, unknown space and the edge of its floor. */
#pragma once

#include "planner/map/zone.h"

/* All of a vehicle that decides where it may drive, and at what cost. */
typedef struct {
    double radius, margin;   /* in the map's unit of length */
    uint16_t unknown_weight; /* 0 if unknown space is closed to it */
    Load loaded;
    Id type, load_set;
} Profile;

typedef struct {
    const Grid *grid;
    const Profile *profile;
    const Cell *caught_at; /* optional: the zones there that allow an exit are left out */
} Obstacles;

enum { OBSTACLE = 0xff };

/* Writes OBSTACLE or 0 for each cell of an area, which may hang over the edge of `floor`. Returns whether there may be
 * any. */
bool obstacles_read(const Obstacles *obstacles, Rect floor, Rect area, uint8_t *mask, size_t stride);

/* The exact distance in cells from a segment on one floor to the nearest obstacle, or `most` if that is less. Negative
 * if the segment enters one. */
double obstacles_distance(const Obstacles *obstacles, Point a, Point b, double most);

static inline bool profile_equal(const Profile *a, const Profile *b) {
    return a->radius == b->radius && a->margin == b->margin && a->unknown_weight == b->unknown_weight &&
           a->loaded == b->loaded && id_equal(&a->type, &b->type) && id_equal(&a->load_set, &b->load_set);
}

/* The most that reach can be. Deriving a tile takes time with its square. */
enum { PROFILE_MAX_REACH = 500 };

/* How many cells away an obstacle can close a cell. */
static inline int32_t profile_reach(const Profile *profile, const Frame *frame) {
    const double cells = (profile->radius + profile->margin) / frame_cell_size(frame);
    return cells > 0.5 && !frame->graph ? (int32_t)ceil(fmin(cells, 2 * PROFILE_MAX_REACH) - 0.5 - POINT_EPSILON) : 0;
}
