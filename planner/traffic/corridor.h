/* Where two cannot pass. A vehicle waits outside while another comes the other way, or is in a dead end. */
#pragma once

#include "planner/traffic/mover.h"

/* The one that a vehicle should wait for before it takes the next step of `course`, or NULL. `*mouth` is then the first
 * stop in the corridor. */
Mover *corridor_find_rival(const Traffic *traffic, const Mover *mover, const Holding *course, const Stop **mouth);

bool corridor_is_junction(const View *view, const Stop *stop);
