/* The rules of traffic as JSON, alike in calls, uploads, exports and the store. */
#pragma once

#include "api/field.h"
#include "planner/map/grid.h"

bool traffic_read(const Field *object, TrafficChange *change);

/* Sets those of a grid that is not finished yet. */
bool traffic_load(const Field *object, Grid *grid);

/* Says why the rules do not suit the map. False if the status is not about that. */
bool traffic_explain(Status status, const Frame *frame, Problem *problem);

/* As members, with no comma before the first. */
void traffic_write(Buffer *out, const TrafficRules *given);
