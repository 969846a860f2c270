/* Routes as JSON, written straight to the buffer: a tree for each would cost more than planning it. */
#pragma once

#include "api/buffer.h"
#include "planner/fleet/route.h"

typedef enum { PATH_WAYPOINTS, PATH_CELLS, PATH_NONE } PathForm;

typedef struct {
    PathForm path;
    bool stats;
} RouteStyle;

void cell_write(Buffer *out, Cell cell);
void route_write(Buffer *out, const Route *route, RouteStyle style, bool ignored);

/* What changes as a vehicle drives along its route. */
void route_write_position(Buffer *out, const Route *route);

/* About how many bytes route_write takes. */
size_t route_json_size(const Route *route, RouteStyle style);
