/* Seeded random numbers (SplitMix64), and random points. */
#pragma once

#include "planner/map/point.h"

#include <stddef.h>

typedef struct {
    uint64_t state;
} Chance;

/* From 0 up to 1. */
static inline double chance_share(Chance *chance) {
    uint64_t mixed = chance->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27U) * UINT64_C(0x94d049bb133111eb);
    return (double)(int64_t)((mixed ^ mixed >> 31U) >> 11U) * 0x1p-53;
}

static inline uint32_t chance_below(Chance *chance, size_t count) {
    return (uint32_t)(chance_share(chance) * (double)count);
}

static inline Point chance_in_rect(Chance *chance, Rect area) {
    const double x = area.x0 - 0.5 + chance_share(chance) * (area.x1 - area.x0 + 1);
    return (Point){x, area.y0 - 0.5 + chance_share(chance) * (area.y1 - area.y0 + 1)};
}

static inline Point chance_in_disc(Chance *chance, Point centre, double radius) {
    Point unit;
    do {
        unit.x = 2 * chance_share(chance) - 1;
        unit.y = 2 * chance_share(chance) - 1;
    } while (unit.x * unit.x + unit.y * unit.y > 1);
    return (Point){centre.x + radius * unit.x, centre.y + radius * unit.y};
}

/* A point through which the way from `a` to `b`, which differ, is no longer than `most`. It is drawn from the area if
 * that is smaller than their ellipse, and false if it then misses. */
static inline bool chance_in_ellipse(Chance *chance, Point a, Point b, double most, Rect area, Point *point) {
    const double least = point_distance(a, b);
    if (most <= least) {
        return false;
    }
    const Point half = {most / 2, sqrt(most * most - least * least) / 2};
    if (M_PI * half.x * half.y > (double)rect_cells(area)) {
        *point = chance_in_rect(chance, area);
        return point_distance(a, *point) + point_distance(*point, b) <= most;
    }
    const Point unit = chance_in_disc(chance, (Point){0, 0}, 1);
    const Point axis = {(b.x - a.x) / least, (b.y - a.y) / least};
    *point = (Point){(a.x + b.x) / 2 + unit.x * half.x * axis.x - unit.y * half.y * axis.y,
                     (a.y + b.y) / 2 + unit.x * half.x * axis.y + unit.y * half.y * axis.x};
    return true;
}
