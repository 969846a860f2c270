/* The part of a trajectory that a vehicle has still to drive. */
#pragma once

#include "planner/map/point.h"

#include <jansson.h>
#include <stdbool.h>

/* Takes so many pieces of its line off the front of an edge's trajectory, and gives its new start. The rest keeps its
 * shape and degree. False without memory. */
bool curve_cut(json_t *trajectory, double pieces, Point *start);
