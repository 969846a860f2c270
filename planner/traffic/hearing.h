/* What a report does to a vehicle's release. Home thread only. */
#pragma once

#include "planner/traffic/mover.h"

/* Gives an open session a mover, with the release that its trip has. False without memory. */
bool hearing_seat(Traffic *traffic, Session *session);

/* For a task that its session has admitted. With STATUS_OK the report has taken effect, and otherwise nothing has. */
Status hearing_take(Traffic *traffic, Session *session, const Task *task);

void hearing_unseat(Traffic *traffic, Mover *mover);
