#include "planner/fleet/vehicle.h"

#define DEFAULT_TOLERANCE_M 0.25
#define DEFAULT_MARGIN_SHARE 0.2

void vehicle_merge(Vehicle *vehicle, const Vehicle *changes, uint32_t named) {
    for (uint32_t key = 0; named >> key && key < VEHICLE_TYPE; key++) {
        vehicle->numbers[key] = named >> key & 1U ? changes->numbers[key] : vehicle->numbers[key];
    }
    if (named >> VEHICLE_TYPE & 1U) {
        vehicle->type = changes->type;
    }
    vehicle->given = (vehicle->given & ~named) | (changes->given & named);
}

bool vehicle_equal(const Vehicle *a, const Vehicle *b) {
    bool same = a->given == b->given && id_equal(&a->type, &b->type);
    for (size_t key = 0; key < VEHICLE_TYPE; key++) {
        same &= a->numbers[key] == b->numbers[key];
    }
    return same;
}

bool vehicle_drives_alike(const Vehicle *a, const Vehicle *b) {
    if (vehicle_equal(a, b)) {
        return true;
    }
    const Profile one = vehicle_profile(a);
    const Profile other = vehicle_profile(b);
    return profile_equal(&one, &other) && vehicle_moves(a) == vehicle_moves(b) &&
           a->numbers[VEHICLE_TURN_COST] == b->numbers[VEHICLE_TURN_COST];
}

Profile vehicle_profile(const Vehicle *vehicle) {
    const double *numbers = vehicle->numbers;
    return (Profile){
        .radius = numbers[VEHICLE_RADIUS],
        .margin = vehicle_gives(vehicle, VEHICLE_MARGIN) ? numbers[VEHICLE_MARGIN]
                                                         : numbers[VEHICLE_RADIUS] * DEFAULT_MARGIN_SHARE,
        .unknown_weight = (uint16_t)lround(numbers[VEHICLE_UNKNOWN] * WEIGHT_PLAIN),
        .loaded = (Load)numbers[VEHICLE_LOADED],
        .type = vehicle->type,
    };
}

Status vehicle_check(const Vehicle *vehicle, const Frame *frame) {
    const Profile profile = vehicle_profile(vehicle);
    if (profile_reach(&profile, frame) > PROFILE_MAX_REACH) {
        return STATUS_TOO_WIDE;
    }
    return frame->from_ros && !vehicle_gives(vehicle, VEHICLE_RADIUS) ? STATUS_NEEDS_RADIUS : STATUS_OK;
}

double vehicle_tolerance(const Vehicle *vehicle, const Frame *frame) {
    return (vehicle_gives(vehicle, VEHICLE_TOLERANCE) ? vehicle->numbers[VEHICLE_TOLERANCE] : DEFAULT_TOLERANCE_M) /
           frame_cell_size(frame);
}
