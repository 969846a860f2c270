/* The judge's geometry, by brute force. Lengths are in cells, and the centre of a cell has whole coordinates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A cell of one floor. */
typedef struct {
    int32_t x, y, level;
} Spot;

/* A point on one floor. */
typedef struct {
    double x, y;
    int32_t level;
} Dot;

Dot dot_of(Spot spot);
Spot spot_of(Dot dot);
bool spot_equal(Spot a, Spot b);
bool dot_is_centre(Dot dot);

/* Infinite between floors. */
double dot_distance(Dot a, Dot b);

/* How much of a segment lies in a cell. */
double length_in_spot(Dot a, Dot b, Spot spot);

double gap_to_segment(Dot dot, Dot a, Dot b);

/* From a segment to the square of a cell. Negative if it reaches inside. */
double gap_to_spot(Dot a, Dot b, Spot spot);

bool polygon_touches(const Dot *corners, size_t count, Spot spot);
