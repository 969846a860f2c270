/* Straight lines at any angle. */
#pragma once

#include "planner/map/terrain.h"

/* A bit for each heading that is less than 45 degrees off the direction. If none of them is against a zone, nor is it.
 */
uint32_t headings_along(Point direction);

/* What the cells along a line may be at worst. */
typedef struct {
    uint32_t weight;
    Pace pace;
} SightLimits;

/* Whether every cell less than one away from the segment along both axes is clear, within the limits, and not one-way
 * against it. Every point of such a segment keeps the radius and the margin. `limits` is optional. */
bool sight_is_clear(Terrain *terrain, Point from, Point to, const SightLimits *limits);

typedef struct {
    uint32_t moves; /* the bits of all the cells that it looked at */
    Cell stop;      /* the one that did not fit */
} Sweep;

/* The same of only the cells whose squares are less than `gap` away. That alone keeps no radius. */
bool sight_sweep(Terrain *terrain, Point from, Point to, double gap, Sweep *sweep);

/* Whether a short segment keeps the radius from every obstacle. From a point that is nearer, it comes no nearer, and
 * from inside a zone that allows an exit it may cross that. */
bool sight_keeps_radius(Terrain *terrain, Point from, Point to);

/* How near a segment comes to an obstacle, in cells, up to the radius or a hair above 0. Negative if it enters one. */
double sight_clearance(const Terrain *terrain, Point from, Point to);

/* What that gives for a segment that keeps the radius. */
double sight_full_clearance(const Terrain *terrain);
