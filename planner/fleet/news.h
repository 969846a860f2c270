/* Whether a task's route is another than a client holds, and so gets a new revision. */
#pragma once

#include "planner/fleet/report.h"

/* `old` has been driven on to the new position, if that is on it. */
bool task_route_differs(const Task *task, const Route *old);
