/* Adds up what the turns of a way cost. Angles are whole numbers, so that the sum is exactly that of the search. */
#pragma once

#include "planner/map/frame.h"

/* In the frame of the cells, from +x towards +y. */
typedef uint32_t Bearing;
enum { BEARING_EIGHTH = 1 << 16, BEARING_TURN = 8 * BEARING_EIGHTH, BEARING_ANY = BEARING_TURN };

typedef struct {
    Cost eighth_cost;
    Bearing facing;
    Cost cost;
} Turns;

static inline Bearing bearing_of_heading(uint32_t heading) {
    return HEADING_EIGHTHS[heading] * (uint32_t)BEARING_EIGHTH;
}

static inline Bearing bearing_of_place(const Frame *frame, const Place *place) {
    if (!place->has_yaw) {
        return BEARING_ANY;
    }
    const double turns = remainder((place->yaw - frame->floors[place->floor].yaw) / (2 * M_PI), 1);
    return (Bearing)lround((turns + 1) * BEARING_TURN) % BEARING_TURN;
}

static inline uint32_t bearing_between(Bearing a, Bearing b) {
    const uint32_t angle = a == BEARING_ANY || b == BEARING_ANY ? 0 : (a - b) % BEARING_TURN;
    return angle < BEARING_TURN - angle ? angle : BEARING_TURN - angle;
}

static inline void turns_face(Turns *turns, Bearing bearing) {
    const uint32_t angle = bearing_between(turns->facing, bearing);
    const Cost cost = turns->eighth_cost;
    const uint32_t part = angle % BEARING_EIGHTH;
    turns->cost +=
        cost * (angle / BEARING_EIGHTH) + cost / BEARING_EIGHTH * part + cost % BEARING_EIGHTH * part / BEARING_EIGHTH;
    turns->facing = bearing;
}

/* A ride leaves the vehicle facing as it did. */
static inline void turns_follow(Turns *turns, const Frame *frame, Cell from, const Cell *points, size_t count) {
    for (size_t i = 0; i < count; from = points[i++]) {
        if (frame_same_floor(frame, from, points[i])) {
            turns_face(turns, bearing_of_heading(cell_heading(from, points[i])));
        }
    }
}
