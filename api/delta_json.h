/* A list of changes as JSON, in deltas, uploads and events. */
#pragma once

#include "api/field.h"
#include "planner/map/edit.h"

/* Free `delta` whatever the result. */
bool delta_read(const Field *changes, uint64_t max_cells, Delta *delta);

/* For STATUS_OFF_MAP from a list at /changes. */
void delta_explain_off_map(const Delta *delta, DeltaIndex fault, const Grid *grid, Problem *problem);

void change_write(Buffer *out, const Change *change);
