/* Angles as whole numbers, so that a sum of turns is exactly that of the search. */
#pragma once

#include "planner/map/cost.h"

#include <math.h>

/* From +x towards +y. */
typedef uint32_t Bearing;
enum { BEARING_EIGHTH = 1 << 16, BEARING_TURN = 8 * BEARING_EIGHTH, BEARING_ANY = BEARING_TURN };

static inline Bearing bearing_of_angle(double radians) {
    return (Bearing)lround((remainder(radians / (2 * M_PI), 1) + 1) * BEARING_TURN) % BEARING_TURN;
}

/* From -pi to pi, and true to so many decimals. */
enum { BEARING_DECIMALS = 5 };
static inline double bearing_angle(Bearing bearing) {
    return remainder((double)bearing / BEARING_TURN, 1) * 2 * M_PI;
}

static inline uint32_t bearing_between(Bearing a, Bearing b) {
    const uint32_t angle = a == BEARING_ANY || b == BEARING_ANY ? 0 : (a - b) % BEARING_TURN;
    return angle < BEARING_TURN - angle ? angle : BEARING_TURN - angle;
}

static inline Cost cost_of_turn(Cost eighth_cost, uint32_t angle) {
    const uint32_t part = angle % BEARING_EIGHTH;
    return eighth_cost * (angle / BEARING_EIGHTH) + eighth_cost / BEARING_EIGHTH * part +
           eighth_cost % BEARING_EIGHTH * part / BEARING_EIGHTH;
}
