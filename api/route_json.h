/* Routes as JSON, written straight to the buffer: a tree for each would cost more than planning it. */
#pragma once

#include "api/buffer.h"
#include "planner/fleet/route.h"
#include "planner/fleet/trace.h"

typedef struct {
    TraceForm form;
    bool no_path, stats;
} RouteStyle;

void route_write(Buffer *out, const Route *route, RouteStyle style, bool ignored);

/* Its reason, if it has one. */
const char *way_status_name(WayStatus status);

/* What changes as a vehicle drives along its route. */
void route_write_position(Buffer *out, const Route *route, RouteStyle style);

/* About how many bytes route_write takes. */
size_t route_json_size(const Route *route, RouteStyle style);
