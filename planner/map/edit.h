/* Makes the next version of a grid. Pure: any thread may do it, and the base is untouched. */
#pragma once

#include "planner/map/delta.h"
#include "planner/map/station.h"
#include "planner/map/update.h"
#include "planner/map/zone.h"

/* Editing a cell takes a fraction of a search's unit of work. */
enum { EDITED_CELLS_PER_WORK = 2 };

Status grid_edit(const Grid *base, const Delta *delta, const DeltaContext *context, GridUpdate *update, Fault *fault);

/* Puts a zone or station that is on no roster yet, or with NULL deletes the one of that name. A gate that names no
 * place stays where it is. */
Status grid_edit_entry(const Grid *base, GridRoster roster, const Id *name, Entry *entry, bool cells_meant,
                       GridUpdate *update, Fault *fault);

/* The same, in a grid that is not shared yet. */
Status grid_add_entry(Grid *grid, GridRoster roster, Entry *entry, bool cells_meant, size_t *fault);

Status grid_edit_traffic(const Grid *base, const TrafficChange *change, GridUpdate *update);

/* Lifts the blocks and zones that end by `now_ms`. */
Status grid_expire(const Grid *base, int64_t now_ms, GridUpdate *update);
