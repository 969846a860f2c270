/* What a client has said of a vehicle. */
#pragma once

#include "planner/map/obstacles.h"

typedef enum {
    VEHICLE_MOVES,
    VEHICLE_RADIUS,
    VEHICLE_MARGIN,
    VEHICLE_TOLERANCE,
    VEHICLE_TURN_COST,
    VEHICLE_UNKNOWN, /* a cost, or 0 for blocked */
    VEHICLE_SPEED,
    VEHICLE_SWITCH_MARGIN,
    VEHICLE_BRAKING_DISTANCE,
    VEHICLE_LOADED, /* a Load */
    VEHICLE_TYPE,   /* this and the next are names */
    VEHICLE_LOAD_SET,
    VEHICLE_KEYS,
} VehicleKey;

/* Zero is the default vehicle. What is not given is 0. */
typedef struct {
    double numbers[VEHICLE_TYPE];
    uint32_t given; /* a bit for each key */
    Id type, load_set;
} Vehicle;

/* Takes the keys in `named` from `changes`. Those that it does not give go back to their defaults. */
void vehicle_merge(Vehicle *vehicle, const Vehicle *changes, uint32_t named);

bool vehicle_equal(const Vehicle *a, const Vehicle *b);

/* Whether the same ways are open to both, at the same costs. */
bool vehicle_drives_alike(const Vehicle *a, const Vehicle *b);

Profile vehicle_profile(const Vehicle *vehicle);
Status vehicle_check(const Vehicle *vehicle, const Frame *frame);

/* Whether it says all that traffic on this map needs. */
static inline bool vehicle_suits_traffic(const Vehicle *vehicle, const Frame *frame) {
    return !frame->graph || vehicle->given >> VEHICLE_RADIUS & 1U;
}

/* In cells. */
double vehicle_tolerance(const Vehicle *vehicle, const Frame *frame);

static inline bool vehicle_gives(const Vehicle *vehicle, VehicleKey key) {
    return vehicle->given >> key & 1U;
}

static inline void vehicle_set(Vehicle *vehicle, VehicleKey key, double number) {
    vehicle->numbers[key] = number;
    vehicle->given |= 1U << key;
}

static inline uint32_t vehicle_moves(const Vehicle *vehicle) {
    return vehicle->numbers[VEHICLE_MOVES] == HEADING_STRAIGHT_COUNT ? HEADING_STRAIGHT_COUNT : HEADING_COUNT;
}

/* For 45 degrees. */
static inline Cost vehicle_turn_cost(const Vehicle *vehicle, const Frame *frame) {
    return vehicle->numbers[VEHICLE_TURN_COST] > 0 ? frame_cost(frame, vehicle->numbers[VEHICLE_TURN_COST] / 2) : 0;
}
