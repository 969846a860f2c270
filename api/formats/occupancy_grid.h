/* A nav_msgs/OccupancyGrid as JSON: bare, or as rosbridge wraps a message or a service's reply. */
#pragma once

#include "api/formats/layout.h"

bool occupancy_grid_recognises(const json_t *body);

/* A finished grid, or NULL with a problem. */
Grid *occupancy_grid_read(json_t *body, const Reader *reader);
