#include "planner/map/grid.h"

#include "planner/map/moves.h"

#include <stdlib.h>

static Grid *grid_allocate(int32_t width, int32_t height) {
    Grid *grid = calloc(1, sizeof *grid);
    if (grid) {
        atomic_init(&grid->refs, 1);
        grid->width = width;
        grid->height = height;
    }
    return grid;
}

Grid *grid_new(Budget *budget, int32_t width, int32_t height) {
    Layer *blank = layer_new(budget, width, height);
    Grid *grid = blank ? grid_allocate(width, height) : NULL;
    for (size_t i = 0; grid && i < GRID_LAYERS; i++) {
        grid->layers[i] = layer_retain(blank);
    }
    layer_release(blank);
    return grid;
}

Grid *grid_fork(const Grid *grid) {
    Grid *fork = grid_allocate(grid->width, grid->height);
    if (fork) {
        fork->counts = grid->counts;
        for (size_t i = 0; i < GRID_LAYERS; i++) {
            fork->layers[i] = layer_retain(grid->layers[i]);
        }
    }
    return fork;
}

/* Cells beyond the map's edge are zeros, which count as neither. */
static void count_tile(Grid *grid, TileIndex index) {
    const uint16_t *layout = layer_tile(grid->layers[GRID_LAYOUT], index);
    const uint16_t *blocks = layer_tile(grid->layers[GRID_BLOCKS], index);
    int32_t blocked = 0;
    int32_t unknown = 0;
    for (size_t i = 0; i < TILE_CELLS; i++) {
        const CellState state = {layout[i], blocks[i], 0};
        blocked += cell_is_blocked(state);
        unknown += cell_is_unknown(state);
    }
    grid->counts.blocked += blocked;
    grid->counts.unknown += unknown;
}

bool grid_finish(Grid *grid) {
    grid->counts = (CellCounts){0, 0};
    const TileIndex last = tile_index_of((Cell){grid->width - 1, grid->height - 1});
    for (TileIndex index = {0, 0}; index.row <= last.row; index.row++) {
        for (index.column = 0; index.column <= last.column; index.column++) {
            count_tile(grid, index);
            if (!moves_derive(grid, rect_intersection(tile_rect(index), grid_bounds(grid)))) {
                return false;
            }
        }
    }
    return true;
}

Grid *grid_retain(Grid *grid) {
    refcount_retain(&grid->refs);
    return grid;
}

void grid_release(Grid *grid) {
    if (grid && refcount_release(&grid->refs)) {
        for (size_t i = 0; i < GRID_LAYERS; i++) {
            layer_release(grid->layers[i]);
        }
        free(grid);
    }
}

bool grid_has_overlay(const Grid *grid) {
    return grid->layers[GRID_BLOCKS]->tiles_in_use || grid->layers[GRID_COSTS]->tiles_in_use;
}

Cost grid_leg_cost(const Grid *grid, Cell from, uint32_t heading, int32_t steps) {
    Cost cost = 0;
    for (; steps > 0 && cost < COST_INFINITE; steps--) {
        cost += grid_step_cost(grid, from, heading);
        from = cell_step(from, heading, 1);
    }
    return cost_min(cost, COST_INFINITE);
}
