/* Suggests a direction for each straight run of a lattice, opposite to that of the runs beside it, however far off
 * those are. A fleet that keeps to them meets nobody head-on, and is never far from a lane that goes its way. */
#pragma once

#include "planner/traffic/view.h"

/* Sets a flag for each link that goes against its run, by the view's tolls. False without memory. */
bool one_way_suggest(const View *view, bool *is_against);
