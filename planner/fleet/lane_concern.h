/* Whether a change to a graph can matter to a route. */
#pragma once

#include "planner/fleet/concern.h"

/* As way_concern, for a way that is planned and has a goal. */
Concern lane_concern(const Way *way, const UpdateOutline *change, bool reopens);
