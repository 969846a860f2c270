#include "tests/support/shapes.h"

#include <math.h>

/* A line along the border of a cell does not reach into it. */
#define HALF_INSIDE (0.5 - 1e-6)

Dot dot_of(Spot spot) {
    return (Dot){spot.x, spot.y, spot.level};
}

Spot spot_of(Dot dot) {
    return (Spot){(int32_t)floor(dot.x + 0.5), (int32_t)floor(dot.y + 0.5), dot.level};
}

bool spot_equal(Spot a, Spot b) {
    return a.x == b.x && a.y == b.y && a.level == b.level;
}

bool dot_is_centre(Dot dot) {
    return dot_distance(dot, dot_of(spot_of(dot))) < 1e-6;
}

double dot_distance(Dot a, Dot b) {
    return a.level == b.level ? sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) : INFINITY;
}

/* The share of a segment inside a square. Negative if there is none. */
static double share_inside(Dot a, Dot b, Spot centre, double half) {
    const double from[] = {a.x - centre.x, a.y - centre.y};
    const double along[] = {b.x - a.x, b.y - a.y};
    double enters = 0;
    double leaves = 1;
    for (size_t axis = 0; axis < 2; axis++) {
        if (along[axis] != 0) {
            const double one = (-half - from[axis]) / along[axis];
            const double other = (half - from[axis]) / along[axis];
            enters = fmax(enters, fmin(one, other));
            leaves = fmin(leaves, fmax(one, other));
        } else if (fabs(from[axis]) > half) {
            return -1;
        }
    }
    return leaves - enters;
}

double length_in_spot(Dot a, Dot b, Spot spot) {
    return share_inside(a, b, spot, HALF_INSIDE) < 0 ? 0 : share_inside(a, b, spot, 0.5) * dot_distance(a, b);
}

double gap_to_segment(Dot dot, Dot a, Dot b) {
    const double square = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    const double along = square > 0 ? ((dot.x - a.x) * (b.x - a.x) + (dot.y - a.y) * (b.y - a.y)) / square : 0;
    const double share = fmax(0, fmin(1, along));
    return dot_distance(dot, (Dot){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, dot.level});
}

double gap_to_spot(Dot a, Dot b, Spot spot) {
    static const double CORNERS[5][2] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}, {-0.5, -0.5}};
    if (share_inside(a, b, spot, HALF_INSIDE) >= 0) {
        return -1;
    }
    double least = INFINITY;
    for (size_t i = 0; i < 4; i++) {
        const Dot from = {spot.x + CORNERS[i][0], spot.y + CORNERS[i][1], spot.level};
        const Dot to = {spot.x + CORNERS[i + 1][0], spot.y + CORNERS[i + 1][1], spot.level};
        least = fmin(least, gap_to_segment(from, a, b));
        least = fmin(least, fmin(gap_to_segment(a, from, to), gap_to_segment(b, from, to)));
    }
    return least;
}

bool polygon_touches(const Dot *corners, size_t count, Spot spot) {
    int winding = 0;
    for (size_t i = 0; corners->level == spot.level && i < count; i++) {
        const Dot a = corners[i];
        const Dot b = corners[(i + 1) % count];
        if (share_inside(a, b, spot, HALF_INSIDE) >= 0) {
            return true;
        }
        if ((a.y > spot.y) != (b.y > spot.y) && a.x + (b.x - a.x) * (spot.y - a.y) / (b.y - a.y) > spot.x) {
            winding += b.y > a.y ? 1 : -1;
        }
    }
    return winding != 0;
}
