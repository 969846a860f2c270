/* Holds the planner's routes against the independent floor. */
#pragma once

#include "tests/unit/suites.h"

/* Fails the test unless the route has the right status, can be driven, and costs what Dijkstra finds. */
void judge_route(const Floor *floor, const Route *route);

/* The waypoints, as "0,0 4,0 4,2". Valid until the next call. */
const char *waypoints_of(const Route *route);
