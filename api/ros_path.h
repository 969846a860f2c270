/* A route as a nav_msgs/Path. It has no stamps, since ROS 1 and ROS 2 spell them differently. */
#pragma once

#include "api/problem.h"
#include "planner/fleet/route.h"
#include "planner/fleet/trace.h"

/* It ends where the route first takes a lift. */
bool ros_path_write(Buffer *out, const Route *route, TraceForm form, Problem *problem);

size_t ros_path_size(const Route *route);
