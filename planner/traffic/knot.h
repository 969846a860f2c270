/* Finds a plan for a vehicle that pushing cannot help: it backs off as far as need be, and all who are on its way leave
 * that for the nearest places that are clear, each first clearing its own way there. This is the "clear" of Push and
 * Rotate (de Wilde et al., 2014), for bodies of any size. The plan takes the vehicle further than it has ever been on
 * this trip, so plans cannot undo each other for ever. Its steps are released in order wherever they clash. */
#pragma once

#include "planner/traffic/mover.h"

/* True if the vehicle and those in its way now have scripts. `*work` is what is left for this run. */
bool knot_undo(Traffic *traffic, Mover *hero, int64_t *work);
