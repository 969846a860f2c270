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
    if (named >> VEHICLE_LOAD_SET & 1U) {
        vehicle->load_set = changes->load_set;
    }
    vehicle->given = (vehicle->given & ~named) | (changes->given & named);
}

bool vehicle_equal(const Vehicle *a, const Vehicle *b) {
    bool same = a->given == b->given && id_equal(&a->type, &b->type) && id_equal(&a->load_set, &b->load_set);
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
        .load_set = vehicle->load_set,
    };
}

/* It must say whatever its lanes depend on. */
static Status check_on_graph(const Profile *profile, const Graph *graph) {
    const uint64_t type = graph_type_bit(graph, &profile->type);
    if (!type && graph->types.count && (!*profile->type.text || !graph->admits_all)) {
        return STATUS_NEEDS_TYPE;
    }
    if (profile->loaded == LOAD_UNSAID && graph->types_by_load && mask_admits(graph->types_by_load, type)) {
        return STATUS_NEEDS_LOAD;
    }
    const bool needs_set =
        profile->loaded == LOAD_LOADED && graph->types_by_load_set && mask_admits(graph->types_by_load_set, type);
    return needs_set && !*profile->load_set.text ? STATUS_NEEDS_LOAD_SET : STATUS_OK;
}

Status vehicle_check(const Vehicle *vehicle, const Frame *frame) {
    const Profile profile = vehicle_profile(vehicle);
    if (frame->graph) {
        return check_on_graph(&profile, frame->graph);
    }
    if (profile_reach(&profile, frame) > PROFILE_MAX_REACH) {
        return STATUS_TOO_WIDE;
    }
    return frame->from_ros && !vehicle_gives(vehicle, VEHICLE_RADIUS) ? STATUS_NEEDS_RADIUS : STATUS_OK;
}

double vehicle_tolerance(const Vehicle *vehicle, const Frame *frame) {
    return (vehicle_gives(vehicle, VEHICLE_TOLERANCE) ? vehicle->numbers[VEHICLE_TOLERANCE] : DEFAULT_TOLERANCE_M) /
           frame_cell_size(frame);
}
