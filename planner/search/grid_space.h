/* A grid's cells as a space, with 4 or 8 neighbours. A page of nodes is 8 by 8 cells. */
#pragma once

#include "planner/map/grid.h"
#include "planner/search/search.h"

typedef struct {
    Space space;
    const Grid *grid; /* borrowed */
    uint32_t moves;
    uint32_t x_mask, row_shift;
} GridSpace;

/* Node numbers depend on the grid's size alone, so a search may go on in any version of the grid. */
GridSpace grid_space(const Grid *grid, uint32_t moves);

Node grid_space_node(const GridSpace *space, Cell cell);

/* Tells a search that cells in `area` opened or got cheaper, and takes what that cost from `*work`. False without
 * memory. */
bool grid_space_lower(const GridSpace *space, Search *search, Rect area, int64_t *work);
