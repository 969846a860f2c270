#include "planner/search/grid_space.h"

/* From the low bits up, a node is: x within the page, y within the page, the page's column, the page's row. */
enum { PAGE_SIDE_SHIFT = NODE_PAGE_SHIFT / 2, PAGE_SIDE = 1 << PAGE_SIDE_SHIFT, PAGE_MASK = PAGE_SIDE - 1 };

static const GridSpace *grid_space_of(const Space *space) {
    return (const GridSpace *)space;
}

Node grid_space_node(const GridSpace *space, Cell cell) {
    const uint32_t x = (uint32_t)cell.x;
    const uint32_t y = (uint32_t)cell.y;
    return (y >> PAGE_SIDE_SHIFT) << space->row_shift | (x >> PAGE_SIDE_SHIFT) << NODE_PAGE_SHIFT |
           (y & PAGE_MASK) << PAGE_SIDE_SHIFT | (x & PAGE_MASK);
}

static inline Cell place(const Space *base, Node node) {
    const GridSpace *space = grid_space_of(base);
    const uint32_t x = (node & space->x_mask) >> NODE_PAGE_SHIFT << PAGE_SIDE_SHIFT | (node & PAGE_MASK);
    const uint32_t y = node >> space->row_shift << PAGE_SIDE_SHIFT | (node >> PAGE_SIDE_SHIFT & PAGE_MASK);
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

GridSpace grid_space(const Grid *grid, uint32_t moves) {
    uint32_t row_shift = NODE_PAGE_SHIFT;
    while (PAGE_SIDE << (row_shift - NODE_PAGE_SHIFT) < grid->width) {
        row_shift++;
    }
    return (GridSpace){
        .space = {.max_degree = HEADING_COUNT, .edges = list_edges, .estimate = estimate, .place = place},
        .grid = grid,
        .moves = moves,
        .x_mask = ((1U << row_shift) - NODE_PAGE_SIZE) | PAGE_MASK,
        .row_shift = row_shift,
    };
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
