/* A terrain's cells as a space, with 4 or 8 neighbours and its lifts. A page of nodes is 8 by 8 cells.
 *
 * With a cost for turning, a node is a cell and a heading, and turning on the spot is an edge. */
#pragma once

#include "planner/map/terrain.h"
#include "planner/search/search.h"

/* The headings of edges that are no steps. The last is a leg of an earlier way. */
enum { HEADING_RIDE = HEADING_COUNT, HEADING_TURN, HEADING_KEPT };

typedef struct Atlas Atlas;

typedef struct {
    Space space;
    Terrain *terrain;   /* borrowed */
    const Atlas *atlas; /* likewise, or NULL */
    uint32_t moves;
    Cost turn_cost;        /* for 45 degrees, or 0 */
    uint32_t heading_bits; /* the low bits of a node */
    uint32_t x_mask, row_shift;
} GridSpace;

/* Node numbers depend on the grid's size alone, so a search may go on in any version of the grid. */
GridSpace grid_space(Terrain *terrain, uint32_t moves, Cost turn_cost);

/* With a cost for turning, add the heading. */
Node grid_space_node(const GridSpace *space, Cell cell);

/* The step from `cell` to its neighbour in that heading, or from the neighbour to it. COST_INFINITE if it is barred. */
Cost grid_space_step_cost(const GridSpace *space, Cell cell, uint32_t heading, EdgeSide side);

/* The nodes that a cell has. */
static inline uint32_t grid_space_headings(const GridSpace *space) {
    return space->turn_cost ? space->moves : 1;
}

/* Tells a search that cells in `area` opened or got cheaper, and takes what that cost from `*work`. False without
 * memory. */
bool grid_space_lower(const GridSpace *space, Search *search, Rect area, int64_t *work);
