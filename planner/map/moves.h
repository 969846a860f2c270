/* The layers that searches read, derived from a grid's state. */
#pragma once

#include "planner/map/grid.h"

/* Derives GRID_MOVES and GRID_SURCHARGES in an area of the map at most TILE_SIDE + 2 a side. False without memory. */
bool moves_derive(Grid *grid, Rect area);
