#pragma once

#include "planner/fleet/course.h"

/* For graphs. */
extern const Course LANE_COURSE;
