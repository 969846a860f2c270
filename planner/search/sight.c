#include "planner/search/sight.h"

/* A vehicle without a body must still not touch an obstacle. */
#define HAIR 1e-6

uint32_t headings_along(Point direction) {
    const double length = point_distance(direction, (Point){0, 0});
    uint32_t along = 0;
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        const Cell step = HEADING_STEP[heading];
        const double least = length * (heading < HEADING_STRAIGHT_COUNT ? M_SQRT1_2 : 1) + POINT_EPSILON;
        along |= (uint32_t)(step.x * direction.x + step.y * direction.y > least) << heading;
    }
    return along;
}

static inline bool cell_fits(Terrain *terrain, Cell cell, Point direction, const SightLimits *limits, Sweep *sweep) {
    const uint32_t moves = terrain_moves(terrain, cell);
    sweep->moves |= moves;
    if (moves & MOVES_CLOSED ||
        (moves & MOVES_IRREGULAR && terrain_against(terrain, cell) & headings_along(direction))) {
        return false;
    }
    return !limits || (terrain_weight(terrain, cell) <= limits->weight &&
                       pace_equal(pace_stricter(terrain_pace(terrain, cell), limits->pace), limits->pace));
}

/* These two round with a cast, which is much faster than floor and ceil. */
static inline int32_t centre_below(double value) {
    const int32_t whole = (int32_t)(value + POINT_EPSILON);
    return whole - (whole > value + POINT_EPSILON);
}

static inline int32_t centre_above(double value) {
    return -centre_below(-value);
}

/* Looks at the cells less than `reach` away along both axes, from the segment's start onwards. */
static inline bool cells_fit(Terrain *terrain, Point from, Point to, double reach, const SightLimits *limits,
                             Sweep *sweep) {
    const Rect floor = frame_floor_around(terrain_frame(terrain), (Cell){0, centre_below(from.y + 0.5)});
    const Point direction = {to.x - from.x, to.y - from.y};
    const Point top = from.y < to.y ? from : to;
    const Point bottom = from.y < to.y ? to : from;
    const double slope = bottom.y > top.y ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    const double inset = 1 - reach;
    const int32_t first_row = centre_below(top.y + inset);
    const int32_t last_row = centre_above(bottom.y - inset);
    for (int32_t rows = 0; rows <= last_row - first_row; rows++) {
        const int32_t y = direction.y > 0 ? first_row + rows : last_row - rows;
        const double one = y - reach > top.y ? top.x + slope * (y - reach - top.y) : top.x;
        const double other = y + reach < bottom.y ? top.x + slope * (y + reach - top.y) : bottom.x;
        const Rect row = {centre_below((one < other ? one : other) + inset), y,
                          centre_above((one < other ? other : one) - inset), y};
        for (int32_t columns = 0; columns <= row.x1 - row.x0; columns++) {
            const Cell cell = {direction.x > 0 ? row.x0 + columns : row.x1 - columns, y};
            if (!rect_contains(floor, cell) || !cell_fits(terrain, cell, direction, limits, sweep)) {
                sweep->stop = cell;
                return false;
            }
        }
    }
    return true;
}

bool sight_is_clear(Terrain *terrain, Point from, Point to, const SightLimits *limits) {
    return cells_fit(terrain, from, to, 1, limits, &(Sweep){0});
}

bool sight_sweep(Terrain *terrain, Point from, Point to, double gap, Sweep *sweep) {
    Sweep own = {0};
    const bool fits = cells_fit(terrain, from, to, 0.5 + gap, NULL, &own);
    *sweep = own;
    return fits;
}

double sight_full_clearance(const Terrain *terrain) {
    return fmax(terrain_radius(terrain) - POINT_EPSILON, HAIR);
}

double sight_clearance(const Terrain *terrain, Point from, Point to) {
    return obstacles_distance(&terrain->obstacles, from, to, sight_full_clearance(terrain));
}

bool sight_keeps_radius(Terrain *terrain, Point from, Point to) {
    if (sight_is_clear(terrain, from, to, NULL)) {
        return true;
    }
    const Cell own = cell_at(from);
    const Obstacles obstacles = {terrain->grid, &terrain->profile, &own};
    const double full = sight_full_clearance(terrain);
    const double clearance = obstacles_distance(&obstacles, from, to, full);
    return clearance >= full ||
           (clearance >= 0 && clearance >= obstacles_distance(&obstacles, from, from, full) - POINT_EPSILON);
}
