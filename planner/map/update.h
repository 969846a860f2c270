/* A new version of a grid, and where it differs from the one before. On a graph each area is one element. */
#pragma once

#include "planner/map/areas.h"
#include "planner/map/grid.h"

typedef struct {
    Grid *grid;
    Areas rises; /* cover the cells that closed or got dearer for some vehicle, or have another speed limit */
    Areas falls; /* cover the cells that opened or got cheaper for some vehicle */
    uint64_t changed, walls_kept;
    bool failed;
    bool renewed; /* the end of a block or zone may have moved, even if nothing changed */
} GridUpdate;

/* Takes an update whose grid is an edited fork of `base`. Finds the differences, and brings the counts up to date.
 * False without memory. */
bool grid_update_complete(const Grid *base, GridUpdate *update);

/* On a graph, adds the elements that its changed shapes may bind for vehicles up to that radius. False without memory.
 */
bool grid_update_reach(const Grid *base, GridUpdate *update, double radius);

/* Completes an update to `edited`, which it takes over, if `status` is STATUS_OK. Otherwise frees it. */
Status grid_update_conclude(const Grid *base, Grid *edited, Status status, GridUpdate *update);

void grid_update_free(GridUpdate *update);
