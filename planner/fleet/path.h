/* Waypoints with straight legs between them. Immutable once built, and shared by every route that drives on it. */
#pragma once

#include "planner/search/grid_space.h"

typedef struct {
    Refcount refs;
    uint32_t count;
    Rect bounds;
    Cell points[];
} Path;

/* The way that a backward search found, with zigzags straightened where that costs no more. NULL without memory. */
Path *path_from_search(const Search *search, const GridSpace *space);

Path *path_retain(Path *path);
void path_release(Path *path);
size_t path_bytes(const Path *path);

/* Between two cells of one row, column or diagonal. COST_INFINITE if a step is barred. */
Cost path_leg_cost(const Grid *grid, Cell from, Cell to);
