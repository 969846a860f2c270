/* One run of the coordinator, on any thread: takes in what has changed, makes releases grow, and writes the bulletins.
 */
#pragma once

#include "planner/traffic/mover.h"

void run_perform(Traffic *traffic);
