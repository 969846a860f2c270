#include "planner/map/update.h"

#include "planner/array.h"
#include "planner/map/moves.h"

#include <string.h>

static bool areas_add(Areas *list, Rect area) {
    if (rect_is_empty(area)) {
        return true;
    }
    Rect *areas = array_grow(list->areas, list->count, &list->capacity, sizeof *areas);
    if (areas) {
        list->areas = areas;
        areas[list->count++] = area;
    }
    return areas != NULL;
}

static uint32_t travel_weight(CellState state) {
    return cell_is_open(state) ? cell_weight(state) : UINT32_MAX;
}

typedef struct {
    const uint16_t *before[GRID_STATE_LAYERS], *after[GRID_STATE_LAYERS];
    Rect rise, fall;
} TileDifference;

static void compare_cell(TileDifference *tile, Cell cell, GridUpdate *update) {
    const int32_t at = tile_offset_of(cell);
    const CellState before = {tile->before[GRID_LAYOUT][at], tile->before[GRID_BLOCKS][at],
                              tile->before[GRID_COSTS][at]};
    const CellState after = {tile->after[GRID_LAYOUT][at], tile->after[GRID_BLOCKS][at], tile->after[GRID_COSTS][at]};
    update->changed += before.layout != after.layout || before.block != after.block || before.cost != after.cost;
    update->grid->counts.blocked += (int)cell_is_blocked(after) - (int)cell_is_blocked(before);
    update->grid->counts.unknown += (int)cell_is_unknown(after) - (int)cell_is_unknown(before);
    if (travel_weight(after) != travel_weight(before)) {
        Rect *area = travel_weight(after) > travel_weight(before) ? &tile->rise : &tile->fall;
        *area = rect_union(*area, rect_between(cell, cell));
    }
}

enum { CELLS_AT_ONCE = 4 };

/* Whether a layer differs in the CELLS_AT_ONCE cells from `offset`. */
static bool group_differs(const TileDifference *tile, int32_t offset) {
    bool differs = false;
    for (size_t i = 0; i < GRID_STATE_LAYERS; i++) {
        differs |= memcmp(tile->before[i] + offset, tile->after[i] + offset, CELLS_AT_ONCE * sizeof(uint16_t)) != 0;
    }
    return differs;
}

static bool row_differs(const TileDifference *tile, int32_t offset) {
    for (size_t i = 0; i < GRID_STATE_LAYERS; i++) {
        if (tile->before[i] != tile->after[i] &&
            memcmp(tile->before[i] + offset, tile->after[i] + offset, TILE_SIDE * sizeof(uint16_t)) != 0) {
            return true;
        }
    }
    return false;
}

static void compare_row(TileDifference *tile, Cell first, GridUpdate *update) {
    for (int32_t x = first.x; x < first.x + TILE_SIDE; x += CELLS_AT_ONCE) {
        if (group_differs(tile, tile_offset_of((Cell){x, first.y}))) {
            for (int32_t i = 0; i < CELLS_AT_ONCE; i++) {
                compare_cell(tile, (Cell){x + i, first.y}, update);
            }
        }
    }
}

static bool complete_tile(const Grid *base, TileIndex index, GridUpdate *update) {
    Grid *grid = update->grid;
    TileDifference tile = {.rise = RECT_EMPTY, .fall = RECT_EMPTY};
    for (size_t i = 0; i < GRID_STATE_LAYERS; i++) {
        layer_tidy_tile(grid->layers[i], index);
        tile.before[i] = layer_tile(base->layers[i], index);
        tile.after[i] = layer_tile(grid->layers[i], index);
    }
    const Rect bounds = tile_rect(index);
    for (Cell first = {bounds.x0, bounds.y0}; first.y <= bounds.y1; first.y++) {
        if (row_differs(&tile, tile_offset_of(first))) {
            compare_row(&tile, first, update);
        }
    }
    const Rect both = rect_union(tile.rise, tile.fall);
    return rect_is_empty(both) || (areas_add(&update->rises, tile.rise) && areas_add(&update->falls, tile.fall) &&
                                   moves_derive(grid, rect_intersection(rect_grow(both, 1), grid_bounds(grid))));
}

bool grid_update_complete(const Grid *base, GridUpdate *update) {
    for (TileIndex index = {0, 0};
         layers_next_difference(base->layers, update->grid->layers, GRID_STATE_LAYERS, &index); index.column++) {
        if (!complete_tile(base, index, update)) {
            return false;
        }
    }
    return true;
}

void grid_update_free(GridUpdate *update) {
    grid_release(update->grid);
    free(update->rises.areas);
    free(update->falls.areas);
    *update = (GridUpdate){0};
}
