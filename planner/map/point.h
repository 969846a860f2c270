/* Places between cell centres. */
#pragma once

#include "planner/map/geometry.h"

#include <math.h>

/* In cells: the centre of cell (x, y) is the point (x, y), and its square reaches half a cell each way. */
typedef struct {
    double x, y;
} Point;

/* Lengths in cells that differ by less are the same. */
#define POINT_EPSILON 1e-9

static inline Point point_of(Cell cell) {
    return (Point){cell.x, cell.y};
}

static inline int32_t cell_coordinate(double value) {
    return (int32_t)floor(value + 0.5 + POINT_EPSILON);
}

static inline Cell cell_at(Point point) {
    return (Cell){cell_coordinate(point.x), cell_coordinate(point.y)};
}

static inline bool point_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static inline double point_distance(Point a, Point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline Point point_between(Point a, Point b, double share) {
    return (Point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline double clamp(double value, double least, double most) {
    return value < least ? least : value > most ? most : value;
}

/* How far from `a` to `b` the segment comes nearest to a point, from 0 to 1. */
static inline double segment_share(Point a, Point b, Point point) {
    const Point along = {b.x - a.x, b.y - a.y};
    const double square = along.x * along.x + along.y * along.y;
    return square > 0 ? clamp(((point.x - a.x) * along.x + (point.y - a.y) * along.y) / square, 0, 1) : 0;
}

static inline double segment_distance(Point a, Point b, Point point) {
    return point_distance(point, point_between(a, b, segment_share(a, b, point)));
}

/* Positive if the point is to the left. */
static inline double side_of(Point a, Point b, Point point) {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

static inline double nearest_ends(Point a, Point b, Point c, Point d) {
    return fmin(fmin(segment_distance(a, b, c), segment_distance(a, b, d)),
                fmin(segment_distance(c, d, a), segment_distance(c, d, b)));
}

static inline bool segments_cross(Point a, Point b, Point c, Point d) {
    return side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0;
}

static inline double segments_distance(Point a, Point b, Point c, Point d) {
    return segments_cross(a, b, c, d) ? 0 : nearest_ends(a, b, c, d);
}

/* Whether the segment comes within `reach`, along both axes, of the centres of an area. */
static inline bool segment_meets(Point a, Point b, Rect area, double reach) {
    const Point half = {(area.x1 - area.x0) / 2.0 + reach, (area.y1 - area.y0) / 2.0 + reach};
    const Point along = {(b.x - a.x) / 2, (b.y - a.y) / 2};
    const Point off = {a.x + along.x - (area.x0 + area.x1) / 2.0, a.y + along.y - (area.y0 + area.y1) / 2.0};
    return fabs(off.x) <= half.x + fabs(along.x) && fabs(off.y) <= half.y + fabs(along.y) &&
           fabs(off.x * along.y - off.y * along.x) <= half.x * fabs(along.y) + half.y * fabs(along.x);
}

/* A bit for each heading that goes against a direction. */
static inline uint8_t headings_against(Point direction) {
    const double least = -POINT_EPSILON * (fabs(direction.x) + fabs(direction.y));
    uint32_t against = 0;
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        const Cell step = HEADING_STEP[heading];
        against |= (uint32_t)(step.x * direction.x + step.y * direction.y < least) << heading;
    }
    return (uint8_t)against;
}
