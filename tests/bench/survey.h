#pragma once

#include "tests/support/floor.h"

/* The walls and unknown space of a ROS map, read as the daemon reads it. Ends the program if it cannot be. */
Floor floor_read_ros(const char *yaml_path, double *resolution);
