/* A new version of a grid, and where it differs from the one before. */
#pragma once

#include "planner/map/grid.h"

/* At most one area for each tile. */
typedef struct {
    Rect *areas;
    size_t count, capacity;
} Areas;

typedef struct {
    Grid *grid;
    Areas rises; /* cover the cells that closed or got dearer */
    Areas falls; /* cover the cells that opened or got cheaper */
    uint64_t changed, walls_kept;
} GridUpdate;

/* Takes an update whose grid is a fork of `base` with edited state layers. Finds the differences, and brings the
 * counts and derived layers up to date. False without memory. */
bool grid_update_complete(const Grid *base, GridUpdate *update);

void grid_update_free(GridUpdate *update);
