/* Zones, stations, sources and areas as JSON, alike in calls, uploads, exports, events and the store. An end is written
 * as the seconds that are left at `now_ms`. */
#pragma once

#include "api/field.h"
#include "planner/map/grid.h"

/* The key of one's name, and of a list of them. */
extern const char *const ROSTER_NOUNS[GRID_ROSTERS];
extern const char *const ROSTER_LISTS[GRID_ROSTERS];

/* A zone or a station that is on no grid yet, or NULL with a problem. */
Entry *entry_read(const Field *object, GridRoster roster, const Id *name, int64_t now_ms);

/* Says why the map refused it. Returns false. */
bool entry_explain(const Field *object, GridRoster roster, const Entry *entry, Status status, size_t place,
                   const Frame *frame);

/* Each adds to a grid that is not finished yet. An object holds its own name; a list may also be an object by name. */
bool entry_load(const Field *object, GridRoster roster, int64_t now_ms, Grid *grid);
bool roster_load(const Field *list, GridRoster roster, int64_t now_ms, Grid *grid);

void entry_write(Buffer *out, const Grid *grid, GridRoster roster, const Entry *entry, int64_t now_ms);

/* One member, with no comma. */
void roster_write(Buffer *out, const Grid *grid, GridRoster roster, int64_t now_ms);

/* About how many bytes those take. */
size_t entry_json_size(GridRoster roster, const Entry *entry);
size_t roster_json_size(const Grid *grid, GridRoster roster);
