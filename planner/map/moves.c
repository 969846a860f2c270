#include "planner/map/moves.h"

#include <string.h>

/* Rows are worked on at this fixed width, which the compiler turns into a few vector operations. */
enum { SPAN = 40, WINDOW = SPAN + 8 };

typedef struct {
    uint16_t closed[WINDOW]; /* all ones or zero */
    uint16_t surcharge[WINDOW];
} Row;

/* Reads row `y` from one cell left of `area` to one cell right of it. Off the map is closed. */
static void read_row(const Grid *grid, Rect area, int32_t y, Row *row) {
    uint16_t state[GRID_STATE_LAYERS][WINDOW] = {{0}};
    for (size_t i = 0; i < WINDOW; i++) {
        state[GRID_LAYOUT][i] = LAYOUT_WALL;
    }
    if (y >= 0 && y < grid->height) {
        const int32_t first = max_i32(area.x0 - 1, 0);
        const int32_t count = min_i32(area.x1 + 1, grid->width - 1) - first + 1;
        for (size_t i = 0; i < GRID_STATE_LAYERS; i++) {
            layer_read_row(grid->layers[i], (Cell){first, y}, count, &state[i][first - (area.x0 - 1)]);
        }
    }
    for (size_t i = 0; i < WINDOW; i++) {
        const CellState cell = {state[GRID_LAYOUT][i], state[GRID_BLOCKS][i], state[GRID_COSTS][i]};
        row->closed[i] = cell_is_open(cell) ? 0 : UINT16_MAX;
        row->surcharge[i] = (uint16_t)((cell_weight(cell) - WEIGHT_PLAIN) & ~row->closed[i]);
    }
}

/* The bits follow HEADING_STEP. A diagonal step needs both side cells open. */
static void derive_row(const Row *above, const Row *row, const Row *below, uint16_t *restrict moves) {
    for (size_t i = 0; i < SPAN; i++) {
        const uint16_t east = row->closed[i + 2] & (1U | 16U | 64U);
        const uint16_t west = row->closed[i] & (2U | 32U | 128U);
        const uint16_t south = below->closed[i + 1] & (4U | 16U | 128U);
        const uint16_t north = above->closed[i + 1] & (8U | 32U | 64U);
        const uint16_t corners = (uint16_t)((below->closed[i + 2] & 16U) | (above->closed[i] & 32U) |
                                            (above->closed[i + 2] & 64U) | (below->closed[i] & 128U));
        const uint16_t self = row->closed[i + 1] & (MOVES_BARRED | MOVES_CLOSED);
        uint16_t surcharges = 0;
        for (size_t side = 0; side < 3; side++) {
            surcharges |= above->surcharge[i + side] | row->surcharge[i + side] | below->surcharge[i + side];
        }
        moves[i] = (uint16_t)(east | west | south | north | corners | self | (surcharges ? MOVES_NEAR_SURCHARGE : 0));
    }
}

static void tidy(Grid *grid, Rect area) {
    const TileIndex first = tile_index_of((Cell){area.x0, area.y0});
    const TileIndex last = tile_index_of((Cell){area.x1, area.y1});
    for (TileIndex index = first; index.row <= last.row; index.row++) {
        for (index.column = first.column; index.column <= last.column; index.column++) {
            layer_tidy_tile(grid->layers[GRID_MOVES], index);
            layer_tidy_tile(grid->layers[GRID_SURCHARGES], index);
        }
    }
}

bool moves_derive(Grid *grid, Rect area) {
    Row rows[3];
    read_row(grid, area, area.y0 - 1, &rows[0]);
    read_row(grid, area, area.y0, &rows[1]);
    const int32_t width = area.x1 - area.x0 + 1;
    for (int32_t y = area.y0, turn = 0; y <= area.y1; y++, turn++) {
        const Row *row = &rows[(turn + 1) % 3];
        Row *below = &rows[(turn + 2) % 3];
        uint16_t moves[SPAN];
        read_row(grid, area, y + 1, below);
        derive_row(&rows[turn % 3], row, below, moves);
        const Cell first = {area.x0, y};
        if (!layer_write_row(&grid->layers[GRID_MOVES], first, width, moves) ||
            !layer_write_row(&grid->layers[GRID_SURCHARGES], first, width, &row->surcharge[1])) {
            return false;
        }
    }
    tidy(grid, area);
    return true;
}
