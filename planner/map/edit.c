#include "planner/map/edit.h"

#include <stdlib.h>

uint64_t delta_cells(const Delta *delta) {
    uint64_t cells = 0;
    for (size_t i = 0; i < delta->count; i++) {
        for (size_t k = 0; k < delta->changes[i].area_count; k++) {
            const uint64_t more = rect_cells(delta->changes[i].areas[k]);
            cells = more > UINT64_MAX - cells ? UINT64_MAX : cells + more;
        }
    }
    return cells;
}

void delta_free(Delta *delta) {
    for (size_t i = 0; i < delta->count; i++) {
        free(delta->changes[i].areas);
    }
    free(delta->changes);
    *delta = (Delta){0};
}

typedef struct {
    Grid *grid;
    Layer *kept_walls; /* marks the walls counted, so that overlapping changes count each once */
    uint64_t walls_kept;
} Editor;

static bool set_cell(Layer **layer, Cell cell, uint16_t old_value, uint16_t value) {
    if (value == old_value) {
        return true;
    }
    uint16_t *cells = layer_edit_tile(layer, tile_index_of(cell));
    if (cells) {
        cells[tile_offset_of(cell)] = value;
    }
    return cells != NULL;
}

static bool count_kept_wall(Editor *editor, Cell cell) {
    if (!editor->kept_walls) {
        editor->kept_walls = layer_new(grid_budget(editor->grid), editor->grid->width, editor->grid->height);
    }
    if (!editor->kept_walls) {
        return false;
    }
    const uint16_t counted = layer_at(editor->kept_walls, cell);
    editor->walls_kept += !counted;
    return set_cell(&editor->kept_walls, cell, counted, 1);
}

static CellState changed_state(CellState state, const Change *change) {
    if (change->wall == SWITCH_ON) {
        state.layout = (uint16_t)((state.layout & LAYOUT_SURCHARGE) | LAYOUT_WALL);
    } else if (change->wall == SWITCH_OFF) {
        state.layout &= (uint16_t)~LAYOUT_WALL;
    }
    if (change->blocked != SWITCH_KEEP) {
        state.block = change->blocked == SWITCH_ON;
    }
    if (change->weight) {
        state.cost = change->weight == layout_weight(state.layout) ? 0 : change->weight;
    }
    return state;
}

static bool edit_area(Editor *editor, const Change *change, Rect area) {
    Layer **layers = editor->grid->layers;
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            const CellState before = grid_state(editor->grid, cell);
            const CellState after = changed_state(before, change);
            const bool keeps_wall = change->blocked == SWITCH_OFF && (after.layout & LAYOUT_WALL);
            if (!set_cell(&layers[GRID_LAYOUT], cell, before.layout, after.layout) ||
                !set_cell(&layers[GRID_BLOCKS], cell, before.block, after.block) ||
                !set_cell(&layers[GRID_COSTS], cell, before.cost, after.cost) ||
                (keeps_wall && !count_kept_wall(editor, cell))) {
                return false;
            }
        }
    }
    return true;
}

static bool find_off_map(const Grid *grid, const Delta *delta, DeltaIndex *fault) {
    for (size_t i = 0; i < delta->count; i++) {
        for (size_t k = 0; k < delta->changes[i].area_count; k++) {
            if (!rect_covers(grid_bounds(grid), delta->changes[i].areas[k])) {
                *fault = (DeltaIndex){i, k};
                return true;
            }
        }
    }
    return false;
}

static Status conclude(const Grid *base, Grid *edited, bool whole, GridUpdate *update) {
    *update = (GridUpdate){.grid = edited};
    if (whole && grid_update_complete(base, update)) {
        return STATUS_OK;
    }
    grid_update_free(update);
    return STATUS_NO_MEMORY;
}

Status grid_edit(const Grid *base, const Delta *delta, GridUpdate *update, DeltaIndex *fault) {
    if (find_off_map(base, delta, fault)) {
        return STATUS_OFF_MAP;
    }
    Editor editor = {.grid = grid_fork(base)};
    bool whole = editor.grid != NULL;
    for (size_t i = 0; whole && i < delta->count; i++) {
        for (size_t k = 0; whole && k < delta->changes[i].area_count; k++) {
            whole = edit_area(&editor, &delta->changes[i], delta->changes[i].areas[k]);
        }
    }
    layer_release(editor.kept_walls);
    const Status status = conclude(base, editor.grid, whole, update);
    update->walls_kept = editor.walls_kept;
    return status;
}

static bool lay_over(Layer **under, const Layer *over) {
    for (TileIndex index = {0, 0}; over->tiles_in_use && index.row < over->tiles_down; index.row++) {
        for (index.column = 0; index.column < over->tiles_across; index.column++) {
            if (layer_tile_is_blank(over, index)) {
                continue;
            }
            const uint16_t *top = layer_tile(over, index);
            uint16_t *cells = layer_edit_tile(under, index);
            if (!cells) {
                return false;
            }
            for (size_t i = 0; i < TILE_CELLS; i++) {
                cells[i] = top[i] ? top[i] : cells[i];
            }
        }
    }
    return true;
}

Status grid_replace(const Grid *base, const Grid *upload, GridUpdate *update) {
    Grid *grid = grid_fork(base);
    if (!grid) {
        return STATUS_NO_MEMORY;
    }
    layer_release(grid->layers[GRID_LAYOUT]);
    grid->layers[GRID_LAYOUT] = layer_retain(upload->layers[GRID_LAYOUT]);
    const bool whole = lay_over(&grid->layers[GRID_BLOCKS], upload->layers[GRID_BLOCKS]) &&
                       lay_over(&grid->layers[GRID_COSTS], upload->layers[GRID_COSTS]);
    return conclude(base, grid, whole, update);
}
