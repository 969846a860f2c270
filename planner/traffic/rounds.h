/* Makes releases grow. It is priority inheritance with backtracking (Okumura et al., "Priority Inheritance with
 * Backtracking for Iterative Multi-agent Path Finding", 2019) on the far ends of the releases, one round for each step.
 *
 * Vehicles do not move in step, so none is released a place before the last has left it. One that pushes another claims
 * the place for this run, and waits. One that cannot go on, and is followed, is queued behind and not pushed aside. */
#pragma once

#include "planner/traffic/mover.h"

/* Leaves each vehicle that got no step with its blockers. */
void rounds_run(Traffic *traffic);

/* Only for the vehicles in a knot's plan. */
void rounds_run_scripts(Traffic *traffic);
