/* A warehouse in metres, of any size: double racks in rows, with aisles between them and a lane along the walls. */
#pragma once

#include "planner/map/geometry.h"

typedef struct {
    int32_t width, height;
    double resolution;
} Racks;

static inline bool racks_cover(const Racks *racks, Cell cell) {
    enum { LANE_CM = 400, RACK_LENGTH_CM = 900, CROSS_AISLE_CM = 400, RACK_DEPTH_CM = 220, AISLE_CM = 330 };
    const double cell_cm = racks->resolution * 100;
    const int32_t x_cm = (int32_t)(cell.x * cell_cm) - LANE_CM;
    const int32_t y_cm = (int32_t)(cell.y * cell_cm) - LANE_CM;
    return x_cm >= 0 && y_cm >= 0 && (racks->width - cell.x) * cell_cm > LANE_CM &&
           (racks->height - cell.y) * cell_cm > LANE_CM && x_cm % (RACK_LENGTH_CM + CROSS_AISLE_CM) < RACK_LENGTH_CM &&
           y_cm % (RACK_DEPTH_CM + AISLE_CM) < RACK_DEPTH_CM;
}
