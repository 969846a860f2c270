#pragma once

#include "planner/fleet/route.h"
#include "planner/fleet/trace.h"
#include "planner/fleetpath.h"

/* In one allocation, which shares nothing with the route. NULL without memory. */
FleetpathRoute *route_export(const Route *route, TraceForm form);
