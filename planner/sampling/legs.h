/* Which straight legs a vehicle may drive at any angle, and what they cost. Lengths and tolls are in cells. */
#pragma once

#include "planner/map/terrain.h"

/* What a leg off the lines between centres keeps to spare, so that it is still clear once its ends are rounded. */
#define LEG_GAP (1.0 / 64)

typedef struct {
    Terrain *terrain;
    double clearance; /* the radius and the margin */
    double longest;   /* testing a longer leg may take too long between two pauses */
    int64_t tile_work;
    int64_t work; /* done, and not yet taken from the caller's; without that of deriving tiles */
} Legs;

Legs legs_on(Terrain *terrain);

typedef struct {
    double distance; /* about how far the way is open */
    Cell cell;       /* that barred it, or where it ends */
} Barrier;

/* The toll of a leg that touches only clear cells, goes against no zone and keeps the clearance, or else INFINITY.
 * `barrier` is optional. */
double leg_try(Legs *legs, Point from, Point to, Barrier *barrier);

/* Whether any leg can begin or end there. */
bool legs_admit(Legs *legs, Point point);

/* The length in each cell times its cost factor, whether or not it is barred. Between floors it is the fare. */
double leg_toll(Legs *legs, Point from, Point to);

static inline bool leg_is_ride(const Frame *frame, Point from, Point to) {
    return frame->floor_count > 1 && !frame_same_floor(frame, cell_at(from), cell_at(to));
}

/* A ride has none. */
static inline double leg_length(const Legs *legs, Point from, Point to) {
    return leg_is_ride(terrain_frame(legs->terrain), from, to) ? 0 : point_distance(from, to);
}
