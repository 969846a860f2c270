/* Tells those who wait for someone who is getting on from those who are not, undoes the knots, and says who is stuck.
 */
#pragma once

#include "planner/traffic/mover.h"

/* After the rounds. Leaves each vehicle with its plight, and with blockers that make no circle unless it is stuck. */
void verdict_reach(Traffic *traffic, bool may_release);
