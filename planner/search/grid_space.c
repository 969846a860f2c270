#include "planner/search/grid_space.h"

/* Pages are 8 by 8 cells and blocks 8 by 8 pages. From the low bits up, a node is: x and y in the page, the page's
 * column and row in the block, and the block's column and row. */
enum { PAGE_BITS = NODE_PAGE_SHIFT / 2, PAGE_SIDE = 1 << PAGE_BITS, PAGE_MASK = PAGE_SIDE - 1 };
enum { BLOCK_BITS = 2 * PAGE_BITS, BLOCK_SHIFT = 2 * BLOCK_BITS, PAGE_IN_BLOCK = PAGE_MASK << PAGE_BITS };

static const GridSpace *grid_space_of(const Space *space) {
    return (const GridSpace *)space;
}

static inline uint32_t spread_in_block(uint32_t coordinate) {
    return (coordinate & PAGE_IN_BLOCK) << PAGE_BITS | (coordinate & PAGE_MASK);
}

static inline uint32_t gather_in_block(uint32_t bits) {
    return (bits >> PAGE_BITS & PAGE_IN_BLOCK) | (bits & PAGE_MASK);
}

Node grid_space_node(const GridSpace *space, Cell cell) {
    const uint32_t x = (uint32_t)cell.x;
    const uint32_t y = (uint32_t)cell.y;
    return (y >> BLOCK_BITS) << space->row_shift | (x >> BLOCK_BITS) << BLOCK_SHIFT | spread_in_block(y) << PAGE_BITS |
           spread_in_block(x);
}

static inline Cell place(const Space *base, Node node) {
    const GridSpace *space = grid_space_of(base);
    const uint32_t x = (node & space->x_mask) >> BLOCK_SHIFT << BLOCK_BITS | gather_in_block(node);
    const uint32_t y = node >> space->row_shift << BLOCK_BITS | gather_in_block(node >> PAGE_BITS);
    return (Cell){(int32_t)x, (int32_t)y};
}

static Cost estimate(const Space *space, Node from, Node to) {
    return cost_on_open_floor(place(space, from), place(space, to), grid_space_of(space)->moves);
}

static void add_surcharges(const Grid *grid, Cell cell, Edge *edges, uint32_t count) {
    const uint32_t own = grid_open_weight(grid, cell);
    for (uint32_t i = 0; i < count; i++) {
        edges[i].cost =
            cost_of_step(edges[i].heading, own + grid_open_weight(grid, cell_step(cell, edges[i].heading, 1)));
    }
}

/* Every step can be driven both ways at one cost, so the side does not matter. */
static uint32_t list_edges(const Space *base, Node node, EdgeSide side, Edge *edges) {
    (void)side;
    const GridSpace *space = grid_space_of(base);
    const Cell cell = place(base, node);
    const uint32_t moves = layer_at(space->grid->layers[GRID_MOVES], cell);

    /* Filling the other coordinate's bits with ones, or leaving them zero, carries a sum or difference across them. */
    const uint32_t x_mask = space->x_mask;
    const uint32_t x = node & x_mask;
    const uint32_t y = node & ~x_mask;
    const uint32_t xs[3] = {(x - 1) & x_mask, x, ((x | ~x_mask) + 1) & x_mask};
    const uint32_t ys[3] = {(y - 1) & ~x_mask, y, ((y | x_mask) + 1) & ~x_mask};
    const uint32_t open = ~moves & ((1U << space->moves) - 1);
    uint32_t count = 0;
#pragma GCC unroll 8
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        const Cell step = HEADING_STEP[heading];
        edges[count] = (Edge){xs[step.x + 1] | ys[step.y + 1], heading, cost_of_step(heading, 2 * WEIGHT_PLAIN)};
        count += open >> heading & 1U;
    }
    if (moves & MOVES_NEAR_SURCHARGE) {
        add_surcharges(space->grid, cell, edges, count);
    }
    return count;
}

static uint32_t straight_on(const Space *base, Edge arrival, EdgeSide side, Edge *edges, uint32_t most) {
    (void)side;
    const GridSpace *space = grid_space_of(base);
    Cell cell = place(base, arrival.node);
    for (uint32_t count = 0; count < most; count++) {
        const Cost cost = grid_step_cost(space->grid, cell, arrival.heading);
        if (cost == COST_INFINITE) {
            return count;
        }
        cell = cell_step(cell, arrival.heading, 1);
        edges[count] = (Edge){grid_space_node(space, cell), arrival.heading, cost};
    }
    return most;
}

GridSpace grid_space(const Grid *grid, uint32_t moves) {
    uint32_t row_shift = BLOCK_SHIFT;
    while (1 << (row_shift - BLOCK_SHIFT + BLOCK_BITS) < grid->width) {
        row_shift++;
    }
    GridSpace space = {
        .space = {.max_degree = HEADING_COUNT,
                  .edges = list_edges,
                  .straight_on = straight_on,
                  .estimate = estimate,
                  .place = place},
        .grid = grid,
        .moves = moves,
        .x_mask = ((1U << row_shift) - (1U << BLOCK_SHIFT)) | spread_in_block(UINT32_MAX),
        .row_shift = row_shift,
    };
    space.space.last_node = grid_space_node(&space, (Cell){grid->width - 1, grid->height - 1});
    return space;
}

static bool lower_cells(const GridSpace *space, Search *search, Rect area) {
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            if (!search_lower(search, &space->space, grid_space_node(space, cell))) {
                return false;
            }
        }
    }
    return true;
}

bool grid_space_lower(const GridSpace *space, Search *search, Rect area, int64_t *work) {
    /* A cell is part of its own steps and of the diagonals that pass it, and all those end within one cell of it. */
    const Rect ends = rect_intersection(rect_grow(area, 1), grid_bounds(space->grid));
    for (int32_t y = ends.y0 & ~PAGE_MASK; y <= ends.y1; y += PAGE_SIDE) {
        for (int32_t x = ends.x0 & ~PAGE_MASK; x <= ends.x1; x += PAGE_SIDE) {
            if (search_has_page(search, grid_space_node(space, (Cell){x, y}))) {
                const Rect part = rect_intersection(ends, (Rect){x, y, x + PAGE_MASK, y + PAGE_MASK});
                *work -= (int64_t)rect_cells(part);
                if (!lower_cells(space, search, part)) {
                    return false;
                }
            }
        }
    }
    *work -= 1;
    return true;
}
