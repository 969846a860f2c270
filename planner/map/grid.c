#include "planner/map/grid.h"

#include <stdlib.h>

Grid *grid_new(Budget *budget, Frame *frame) {
    Layer *blank = layer_new(budget, frame->width, frame->height);
    Grid empty = {.width = frame->width, .height = frame->height, .frame = frame};
    for (size_t i = 0; i < GRID_LAYERS; i++) {
        empty.layers[i] = blank;
    }
    Grid *grid = blank ? grid_fork(&empty) : NULL;
    layer_release(blank);
    return grid;
}

Grid *grid_fork(const Grid *grid) {
    Grid *fork = malloc(sizeof *fork);
    if (!fork) {
        return NULL;
    }
    *fork = (Grid){.width = grid->width,
                   .height = grid->height,
                   .counts = grid->counts,
                   .layout_has_costs = grid->layout_has_costs,
                   .traffic = grid->traffic,
                   .frame = frame_retain(grid->frame)};
    atomic_init(&fork->refs, 1);
    for (size_t i = 0; i < GRID_LAYERS; i++) {
        fork->layers[i] = layer_retain(grid->layers[i]);
    }
    for (size_t i = 0; i < GRID_ROSTERS; i++) {
        fork->rosters[i] = roster_retain(grid->rosters[i]);
    }
    return fork;
}

/* Cells beyond the map's edge are zeros, which count as neither. */
static void count_tile(Grid *grid, TileIndex index) {
    const uint16_t *layout = layer_tile(grid->layers[GRID_LAYOUT], index);
    const uint16_t *blocks = layer_tile(grid->layers[GRID_BLOCKS], index);
    uint16_t blocked = 0;
    uint16_t unknown = 0;
    uint16_t any = 0;
    for (size_t i = 0; i < TILE_CELLS; i++) {
        const CellState state = {.layout = layout[i], .block = blocks[i]};
        blocked = (uint16_t)(blocked + cell_is_blocked(state));
        unknown = (uint16_t)(unknown + cell_is_unknown(state));
        any |= layout[i];
    }
    grid->counts.blocked += blocked;
    grid->counts.unknown += unknown;
    grid->layout_has_costs |= (any & LAYOUT_SURCHARGE) != 0;
}

void grid_finish(Grid *grid) {
    grid->counts = (CellCounts){0, 0};
    const TileIndex last = tile_index_of((Cell){grid->width - 1, grid->height - 1});
    for (TileIndex index = {0, 0}; index.row <= last.row; index.row++) {
        for (index.column = 0; index.column <= last.column; index.column++) {
            if (!layer_tile_is_blank(grid->layers[GRID_LAYOUT], index) ||
                !layer_tile_is_blank(grid->layers[GRID_BLOCKS], index)) {
                count_tile(grid, index);
            }
        }
    }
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
        for (size_t i = 0; i < GRID_ROSTERS; i++) {
            roster_release(grid->rosters[i]);
        }
        frame_release(grid->frame);
        free(grid);
    }
}

int64_t grid_cell_count(const Grid *grid) {
    int64_t cells = 0;
    for (uint32_t floor = 0; floor < grid->frame->floor_count; floor++) {
        cells += (int64_t)rect_cells(frame_floor_rect(grid->frame, floor));
    }
    return cells;
}

int64_t grid_next_expiry(const Grid *grid) {
    int64_t first_ms = 0;
    for (size_t i = 0; i < GRID_ROSTERS; i++) {
        first_ms = expiry_first(first_ms, i == ROSTER_STATIONS ? 0 : roster_next_expiry(grid->rosters[i]));
    }
    return first_ms;
}

Status grid_put(Grid *grid, GridRoster roster, const Id *name, Entry *entry) {
    Roster **slot = &grid->rosters[roster];
    if (entry && roster_count(*slot) >= GRID_MAX_ENTRIES && !roster_find(*slot, name)) {
        return STATUS_TOO_MANY_ENTRIES;
    }
    return roster_put(slot, grid_budget(grid), name, entry) ? STATUS_OK : STATUS_NO_MEMORY;
}
