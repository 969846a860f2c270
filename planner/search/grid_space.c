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

static inline Node cell_node(const GridSpace *space, Cell cell) {
    const uint32_t x = (uint32_t)cell.x;
    const uint32_t y = (uint32_t)cell.y;
    return (y >> BLOCK_BITS) << space->row_shift | (x >> BLOCK_BITS) << BLOCK_SHIFT | spread_in_block(y) << PAGE_BITS |
           spread_in_block(x);
}

Node grid_space_node(const GridSpace *space, Cell cell) {
    return cell_node(space, cell) << space->heading_bits;
}

static inline Cell place(const Space *base, Node node) {
    const GridSpace *space = grid_space_of(base);
    const uint32_t x = (node & space->x_mask) >> BLOCK_SHIFT << BLOCK_BITS | gather_in_block(node);
    const uint32_t y = node >> space->row_shift << BLOCK_BITS | gather_in_block(node >> PAGE_BITS);
    return (Cell){(int32_t)x, (int32_t)y};
}

/* Estimates are the same in both directions. */
static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    (void)side;
    return cost_on_open_floor(beacon->place, place(space, node), grid_space_of(space)->moves);
}

static Cost estimate_with_floors(const Space *base, const Beacon *beacon, EdgeSide side, Node node) {
    (void)side;
    const GridSpace *space = grid_space_of(base);
    return frame_estimate(terrain_frame(space->terrain), beacon->place, base->place(base, node), space->moves);
}

static inline Cost step_cost(const GridSpace *space, Cell cell, uint32_t heading, EdgeSide side) {
    Terrain *terrain = space->terrain;
    if (side == EDGES_OUT || !(terrain_moves(terrain, cell) & MOVES_IRREGULAR)) {
        return terrain_step_cost(terrain, cell, heading);
    }
    const Cell neighbour = cell_step(cell, heading, 1);
    return rect_contains(grid_bounds(terrain->grid), neighbour)
               ? terrain_step_cost(terrain, neighbour, heading_opposite(heading))
               : COST_INFINITE;
}

Cost grid_space_step_cost(const GridSpace *space, Cell cell, uint32_t heading, EdgeSide side) {
    return step_cost(space, cell, heading, side);
}

/* `facing` is added to each node. */
static uint32_t list_rides(const GridSpace *space, Cell cell, uint32_t facing, Edge *edges) {
    Terrain *terrain = space->terrain;
    uint32_t count = 0;
    for (Ride ride = {0}; (terrain_moves(terrain, cell) & (MOVES_IRREGULAR | MOVES_CLOSED)) == MOVES_IRREGULAR &&
                          frame_next_ride(terrain_frame(terrain), cell, &ride);) {
        if (terrain_is_clear(terrain, ride.to)) {
            edges[count++] = (Edge){grid_space_node(space, ride.to) + facing, HEADING_RIDE, ride.fare};
        }
    }
    return count;
}

static uint32_t list_irregular_edges(const GridSpace *space, Cell cell, EdgeSide side, Edge *edges) {
    uint32_t count = 0;
    for (uint32_t heading = 0; heading < space->moves; heading++) {
        const Cost cost = step_cost(space, cell, heading, side);
        if (cost < COST_INFINITE) {
            edges[count++] = (Edge){cell_node(space, cell_step(cell, heading, 1)), heading, cost};
        }
    }
    return count + list_rides(space, cell, 0, edges + count);
}

static void add_surcharges(Terrain *terrain, Cell cell, Edge *edges, uint32_t count) {
    const uint32_t own = terrain_weight(terrain, cell);
    for (uint32_t i = 0; i < count; i++) {
        edges[i].cost =
            cost_of_step(edges[i].heading, own + terrain_weight(terrain, cell_step(cell, edges[i].heading, 1)));
    }
}

/* A regular cell's steps can be driven both ways at one cost, so the side does not matter. */
static uint32_t list_edges(const Space *base, Node node, EdgeSide side, Edge *edges) {
    const GridSpace *space = grid_space_of(base);
    const Cell cell = place(base, node);
    const uint32_t moves = terrain_moves(space->terrain, cell);
    if (moves & MOVES_IRREGULAR) {
        return list_irregular_edges(space, cell, side, edges);
    }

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
        add_surcharges(space->terrain, cell, edges, count);
    }
    return count;
}

static uint32_t straight_on(const Space *base, Edge arrival, EdgeSide side, Edge *edges, uint32_t most) {
    const GridSpace *space = grid_space_of(base);
    const uint32_t facing = arrival.node & ((1U << space->heading_bits) - 1);
    Cell cell = place(base, arrival.node >> space->heading_bits);
    for (uint32_t count = 0; count < most; count++) {
        const Cost cost =
            arrival.heading < HEADING_COUNT ? step_cost(space, cell, arrival.heading, side) : COST_INFINITE;
        if (cost == COST_INFINITE) {
            return count;
        }
        cell = cell_step(cell, arrival.heading, 1);
        edges[count] = (Edge){grid_space_node(space, cell) + facing, arrival.heading, cost};
    }
    return most;
}

enum { HEADING_BITS = 3 };

static Cell place_with_heading(const Space *base, Node node) {
    return place(base, node >> HEADING_BITS);
}

static Cost estimate_with_headings(const Space *base, const Beacon *beacon, EdgeSide side, Node node) {
    return estimate(base, beacon, side, node >> HEADING_BITS);
}

static uint32_t list_edges_with_headings(const Space *base, Node node, EdgeSide side, Edge *edges) {
    const GridSpace *space = grid_space_of(base);
    const Cell cell = place_with_heading(base, node);
    const uint32_t facing = node % HEADING_COUNT;
    const uint32_t heading = side == EDGES_OUT ? facing : heading_opposite(facing);
    const Cost cost = step_cost(space, cell, heading, side);
    uint32_t count = 0;
    if (cost < COST_INFINITE) {
        edges[count++] = (Edge){grid_space_node(space, cell_step(cell, heading, 1)) + facing, heading, cost};
    }
    const uint32_t eighths = HEADING_COUNT / space->moves;
    const uint32_t turns[] = {eighths, HEADING_COUNT - eighths};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        const uint32_t turned = HEADING_AT_EIGHTH[(HEADING_EIGHTHS[facing] + turns[i]) % HEADING_COUNT];
        edges[count++] = (Edge){node - facing + turned, HEADING_TURN, eighths * space->turn_cost};
    }
    return count + list_rides(space, cell, facing, edges + count);
}

GridSpace grid_space(Terrain *terrain, uint32_t moves, Cost turn_cost) {
    const Frame *frame = terrain_frame(terrain);
    uint32_t row_shift = BLOCK_SHIFT;
    while (1 << (row_shift - BLOCK_SHIFT + BLOCK_BITS) < frame->width) {
        row_shift++;
    }
    GridSpace space = {
        .space = {.max_degree = HEADING_COUNT + frame->most_rides,
                  .edges = turn_cost ? list_edges_with_headings : list_edges,
                  .straight_on = straight_on,
                  .estimate = frame->floor_count > 1 ? estimate_with_floors
                              : turn_cost            ? estimate_with_headings
                                                     : estimate,
                  .place = turn_cost ? place_with_heading : place},
        .terrain = terrain,
        .moves = moves,
        .turn_cost = turn_cost,
        .heading_bits = turn_cost ? HEADING_BITS : 0,
        .x_mask = ((1U << row_shift) - (1U << BLOCK_SHIFT)) | spread_in_block(UINT32_MAX),
        .row_shift = row_shift,
    };
    space.space.last_node = grid_space_node(&space, (Cell){frame->width - 1, frame->height - 1}) + HEADING_COUNT - 1;
    return space;
}

static bool lower_cells(const GridSpace *space, Search *search, Rect area, int64_t *work) {
    *work -= (int64_t)(rect_cells(area) * grid_space_headings(space));
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            for (uint32_t facing = 0; facing < grid_space_headings(space); facing++) {
                if (!search_lower(search, &space->space, grid_space_node(space, cell) + facing)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* A ride that opens has its other end on another floor. */
static bool lower_landings(const GridSpace *space, Search *search, Rect area, int64_t *work) {
    const Frame *frame = terrain_frame(space->terrain);
    for (size_t i = frame_first_landing(frame, area.y0);
         i < frame->landing_count && frame->landings[i].cell.y <= area.y1; i++) {
        const Cell landing = frame->landings[i].cell;
        for (Ride ride = {0}; rect_contains(area, landing) && frame_next_ride(frame, landing, &ride);) {
            if (!lower_cells(space, search, rect_of(ride.to), work)) {
                return false;
            }
        }
    }
    return true;
}

bool grid_space_lower(const GridSpace *space, Search *search, Rect area, int64_t *work) {
    /* A cell is part of its own steps and of the diagonals that pass it, and all those end within one cell of it. */
    const Rect ends = rect_intersection(rect_grow(area, space->terrain->reach + 1), grid_bounds(space->terrain->grid));
    const int32_t page_rows = PAGE_SIDE >> space->heading_bits;
    for (int32_t y = ends.y0 & -page_rows; y <= ends.y1; y += page_rows) {
        for (int32_t x = ends.x0 & ~PAGE_MASK; x <= ends.x1; x += PAGE_SIDE) {
            const Rect page = {x, y, x + PAGE_MASK, y + page_rows - 1};
            if (search_has_page(search, grid_space_node(space, (Cell){x, y})) &&
                !lower_cells(space, search, rect_intersection(ends, page), work)) {
                return false;
            }
        }
    }
    *work -= 1 + (int64_t)(rect_cells(ends) / TILE_CELLS);
    return lower_landings(space, search, ends, work);
}
