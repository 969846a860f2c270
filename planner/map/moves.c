#include "planner/map/moves.h"

/* Rows are padded to whole vectors, so that each pass is one flat loop that the compiler vectorises. */
enum {
    LANES = 8,
    MOST_STRIDE = TILE_SIDE + LANES,
    MOST_ROWS = TILE_SIDE + 4,
    MOST_CELLS = MOST_STRIDE * MOST_ROWS + LANES
};

/* An area with a rim of one cell. Off the map is closed. */
typedef struct {
    size_t stride, cells;
    uint16_t closed[MOST_CELLS]; /* all ones or zero */
    uint16_t surcharge[MOST_CELLS];
} Window;

static void read_window(const Grid *grid, Rect area, Window *window) {
    const Rect rim = rect_grow(area, 1);
    const Rect on_map = rect_intersection(rim, grid_bounds(grid));
    const size_t stride = (size_t)(rim.x1 - rim.x0 + LANES) / LANES * LANES;
    const size_t cells = stride * (size_t)(rim.y1 - rim.y0 + 1) + LANES;
    const size_t first = (size_t)(on_map.y0 - rim.y0) * stride + (size_t)(on_map.x0 - rim.x0);
    uint16_t state[GRID_STATE_LAYERS][MOST_CELLS];
    for (size_t i = 0; i < cells; i++) {
        state[GRID_LAYOUT][i] = LAYOUT_WALL;
        state[GRID_BLOCKS][i] = 0;
        state[GRID_COSTS][i] = 0;
    }
    for (size_t i = 0; i < GRID_STATE_LAYERS; i++) {
        if (i == GRID_LAYOUT || grid->layers[i]->tiles_in_use) {
            layer_read_area(grid->layers[i], on_map, &state[i][first], stride);
        }
    }
    window->stride = stride;
    window->cells = cells;
    for (size_t i = 0; i < cells; i++) {
        const CellState cell = {state[GRID_LAYOUT][i], state[GRID_BLOCKS][i], state[GRID_COSTS][i]};
        const uint16_t closed = cell_is_open(cell) ? 0 : UINT16_MAX;
        window->closed[i] = closed;
        window->surcharge[i] = (uint16_t)((cell_weight(cell) - WEIGHT_PLAIN) & ~closed);
    }
}

/* moves[i] is for the cell one right of and one below window cell i. The bits follow HEADING_STEP, and a diagonal
 * step needs both side cells open. */
static void derive(const Window *window, uint16_t *restrict moves) {
    const size_t stride = window->stride;
    const uint16_t *above = window->closed;
    const uint16_t *row = above + stride;
    const uint16_t *below = row + stride;
    for (size_t i = 0; i < window->cells - 2 * stride - LANES; i++) {
        const uint16_t east = row[i + 2] & (1U | 16U | 64U);
        const uint16_t west = row[i] & (2U | 32U | 128U);
        const uint16_t south = below[i + 1] & (4U | 16U | 128U);
        const uint16_t north = above[i + 1] & (8U | 32U | 64U);
        const uint16_t corners =
            (uint16_t)((below[i + 2] & 16U) | (above[i] & 32U) | (above[i + 2] & 64U) | (below[i] & 128U));
        const uint16_t self = row[i + 1] & (MOVES_BARRED | MOVES_CLOSED);
        uint16_t surcharges = 0;
        for (size_t side = 0; side < 3; side++) {
            const uint16_t *column = &window->surcharge[i + side];
            surcharges |= column[0] | column[stride] | column[2 * stride];
        }
        moves[i] = (uint16_t)(east | west | south | north | corners | self | (surcharges ? MOVES_NEAR_SURCHARGE : 0));
    }
}

bool moves_derive(Grid *grid, Rect area) {
    Window window;
    uint16_t moves[MOST_CELLS];
    read_window(grid, area, &window);
    derive(&window, moves);
    return layer_write_area(&grid->layers[GRID_MOVES], area, moves, window.stride) &&
           layer_write_area(&grid->layers[GRID_SURCHARGES], area, &window.surcharge[window.stride + 1], window.stride);
}
