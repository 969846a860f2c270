/* Dijkstra's search for costs alone, on a grid without headings. Every step costs at least one unit, so the cells
 * within a unit of each other need no order (Dial, 1969), and that makes it several times quicker than a Search. */
#pragma once

#include "planner/search/grid_space.h"

/* It holds a cost for every cell. */
enum { FLOOD_MOST_CELLS = 1 << 22, FLOOD_RING = 512 };

typedef struct {
    uint32_t *cells;
    size_t count, capacity;
} FloodBucket;

/* Zero is empty. It can be used again and again on one space. */
typedef struct {
    uint64_t *words; /* row by row, with a border */
    uint16_t *moves; /* likewise: the terrain's, or all ones until the cell is first expanded */
    ptrdiff_t stride;
    Edge *edges;
    ptrdiff_t offsets[HEADING_COUNT];
    size_t bytes, waiting, taken;
    uint64_t level; /* in units: every cost below it is final */
    FloodBucket ring[FLOOD_RING];
} Flood;

/* False without memory. */
bool flood_begin(Flood *flood, const GridSpace *space, Cell root);

/* A target that is never reached. */
static const Cell FLOOD_NOWHERE = {-1, -1};

/* Goes on until the cost of `target` is final: SEARCH_FOUND, even if that is COST_INFINITE. Otherwise as search_run. */
SearchResult flood_reach(Flood *flood, const GridSpace *space, EdgeSide side, Cell target, int64_t *work);

Cost flood_cost(const Flood *flood, Cell cell);
void flood_free(Flood *flood);
