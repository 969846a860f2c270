#pragma once

#include "planner/map/areas.h"
#include "planner/map/point.h"

enum { POLYGON_MAX_CORNERS = 1000 };

/* Adds the cells of `bounds` that the polygon or its outline reaches into, as runs of one row, in order. Where it
 * crosses itself, whatever it winds round is inside. False without memory. */
bool polygon_cover(const Point *corners, size_t count, Rect bounds, Areas *areas);
