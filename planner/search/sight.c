#include "planner/search/sight.h"

/* A vehicle without a body must still not touch an obstacle. */
#define HAIR 1e-6

/* A bit for each heading that is less than 45 degrees off the direction. If none of them is against a zone, nor is it.
 */
static uint32_t headings_along(Point direction) {
    const double length = point_distance(direction, (Point){0, 0});
    uint32_t along = 0;
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        const Cell step = HEADING_STEP[heading];
        const double least = length * (heading < HEADING_STRAIGHT_COUNT ? M_SQRT1_2 : 1) + POINT_EPSILON;
        along |= (uint32_t)(step.x * direction.x + step.y * direction.y > least) << heading;
    }
    return along;
}

static bool cell_fits(Terrain *terrain, Cell cell, Point direction, const SightLimits *limits) {
    const uint32_t moves = terrain_moves(terrain, cell);
    if (moves & MOVES_CLOSED ||
        (moves & MOVES_IRREGULAR && terrain_against(terrain, cell) & headings_along(direction))) {
        return false;
    }
    return !limits || (terrain_weight(terrain, cell) <= limits->weight &&
                       pace_equal(pace_stricter(terrain_pace(terrain, cell), limits->pace), limits->pace));
}

static int32_t centre_below(double value) {
    return (int32_t)floor(value + POINT_EPSILON);
}

static int32_t centre_above(double value) {
    return (int32_t)ceil(value - POINT_EPSILON);
}

bool sight_is_clear(Terrain *terrain, Point from, Point to, const SightLimits *limits) {
    const Rect floor = frame_floor_around(terrain_frame(terrain), cell_at(from));
    const Point direction = {to.x - from.x, to.y - from.y};
    const Point top = from.y < to.y ? from : to;
    const Point bottom = from.y < to.y ? to : from;
    const double slope = bottom.y > top.y ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    const int32_t last_row = centre_above(bottom.y);
    for (Cell cell = {0, centre_below(top.y)}; cell.y <= last_row; cell.y++) {
        const double one = cell.y - 1 > top.y ? top.x + slope * (cell.y - 1 - top.y) : top.x;
        const double other = cell.y + 1 < bottom.y ? top.x + slope * (cell.y + 1 - top.y) : bottom.x;
        const Rect row = {centre_below(one < other ? one : other), cell.y, centre_above(one < other ? other : one),
                          cell.y};
        if (!rect_covers(floor, row)) {
            return false;
        }
        for (cell.x = row.x0; cell.x <= row.x1; cell.x++) {
            if (!cell_fits(terrain, cell, direction, limits)) {
                return false;
            }
        }
    }
    return true;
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
