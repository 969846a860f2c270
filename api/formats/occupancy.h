/* What ROS says of a cell: from 0 (free) to 100 (occupied), or unknown. */
#pragma once

#include "planner/map/grid.h"

enum { OCCUPANCY_UNKNOWN = -1, OCCUPANCY_FREE = 0, OCCUPANCY_FULL = 100 };

static inline uint16_t layout_of_occupancy(int32_t occupancy, int32_t wall_from) {
    if (occupancy == OCCUPANCY_UNKNOWN) {
        return LAYOUT_UNKNOWN;
    }
    return occupancy >= wall_from ? LAYOUT_WALL : (uint16_t)(occupancy * WEIGHT_PER_OCCUPANCY);
}
