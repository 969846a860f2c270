/* Holds a route against the judge's world. Each check returns what is wrong, or NULL. */
#pragma once

#include "planner/fleet/route.h"
#include "tests/support/outlook.h"
#include "tests/unit/track.h"

/* Its status, and that it is a cheapest way or within the vehicle's switch margin of one. */
const char *inspect_choice(Outlook *outlook, const Way *way);

/* Its ends, clearance, directions, speed limits, length, time and cost, in every form that a client can ask for. */
const char *inspect_traces(Outlook *outlook, const Way *way);

/* The ends, clearance, margin, directions and speed limits of a path at any angle, and its cost unless that is NAN. */
const char *inspect_sampled(Outlook *outlook, Place goal, const Track *track, double cost);

/* Whether a way from before a change would still be a right answer, so that it must be kept. */
bool way_is_still_right(Outlook *outlook, const Way *way);

/* The cost of the cells under its smooth line. */
double line_toll(const Outlook *outlook, const Way *way);
