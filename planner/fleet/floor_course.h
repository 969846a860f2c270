#pragma once

#include "planner/fleet/course.h"

/* For grids. */
extern const Course FLOOR_COURSE;
