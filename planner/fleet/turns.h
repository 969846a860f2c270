/* Adds up what the turns of a way cost. Bearings are in the frame of the cells. */
#pragma once

#include "planner/map/bearing.h"
#include "planner/map/frame.h"

typedef struct {
    Cost eighth_cost;
    Bearing facing;
    Cost cost;
} Turns;

static inline Bearing bearing_of_heading(uint32_t heading) {
    return HEADING_EIGHTHS[heading] * (uint32_t)BEARING_EIGHTH;
}

static inline Bearing bearing_of_place(const Frame *frame, const Place *place) {
    return place->has_yaw ? bearing_of_angle(place->yaw - frame->floors[place->floor].yaw) : BEARING_ANY;
}

static inline void turns_face(Turns *turns, Bearing bearing) {
    turns->cost += cost_of_turn(turns->eighth_cost, bearing_between(turns->facing, bearing));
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
