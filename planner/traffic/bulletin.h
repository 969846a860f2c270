/* Turns what a run has decided into each session's route. */
#pragma once

#include "planner/traffic/mover.h"

/* At the end of a run: makes a release and a way for a vehicle that has anything new. False without memory. */
bool bulletin_write(const Traffic *traffic, Mover *mover);

/* On the home thread: gives those to its session. */
void bulletin_publish(Mover *mover);
