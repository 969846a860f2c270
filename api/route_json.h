/* Routes as JSON, written straight to the buffer: a tree for each would cost more than planning it. */
#pragma once

#include "api/buffer.h"
#include "planner/fleet/route.h"
#include "planner/fleet/trace.h"

typedef struct {
    TraceForm form;
    bool no_path, stats, vehicle;
} RouteStyle;

void route_write(Buffer *out, const Route *route, RouteStyle style, bool ignored);

/* The members that are no session's own, each after a comma. `aim` is the goal, if the way ends short of it. */
void route_write_way(Buffer *out, const Route *route, RouteStyle style, const Place *aim);

/* A comma and `"stats":{...`, left open. */
void stats_write(Buffer *out, const RouteStats *stats);

/* The members for nodes and time. */
void effort_write(Buffer *out, const RouteStats *stats);

/* Its reason, if it has one. */
const char *way_status_name(WayStatus status);

/* What changes as a vehicle drives along its route. */
void route_write_position(Buffer *out, const Route *route, RouteStyle style);

/* About how many bytes route_write takes. */
size_t route_json_size(const Route *route, RouteStyle style);
