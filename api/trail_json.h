/* The part of a route on a graph that lists its nodes and edges. */
#pragma once

#include "api/buffer.h"
#include "planner/fleet/route.h"

/* As members, each after a comma. `has_limits` asks for segments even if no edge has anything to say. */
void trail_write(Buffer *out, const Route *route, bool has_limits);

/* About how many bytes that takes. */
size_t trail_json_size(const Way *way);
