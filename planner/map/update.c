#include "planner/map/update.h"

#include "planner/map/station.h"
#include "planner/map/zone.h"

enum { OPEN_TO_ALL, OPEN_TO_SOME, CLOSED_TO_ALL };

static int closedness(CellState state) {
    return cell_is_closed(state) ? CLOSED_TO_ALL : cell_is_unknown(state) ? OPEN_TO_SOME : OPEN_TO_ALL;
}

typedef struct {
    const uint16_t *before[GRID_LAYERS], *after[GRID_LAYERS];
    size_t differing[GRID_LAYERS], differing_count;
    Rect rise, fall;
} TileDifference;

static CellState state_in(const uint16_t *const *layers, int32_t at) {
    return (CellState){layers[GRID_LAYOUT][at], layers[GRID_BLOCKS][at], layers[GRID_COSTS][at],
                       layers[GRID_KEEPOUT][at]};
}

static bool cells_differ(const TileDifference *tile, int32_t offset, size_t count) {
    for (size_t i = 0; i < tile->differing_count; i++) {
        const size_t layer = tile->differing[i];
        if (memcmp(tile->before[layer] + offset, tile->after[layer] + offset, count * sizeof(uint16_t)) != 0) {
            return true;
        }
    }
    return false;
}

static void compare_cell(TileDifference *tile, Cell cell, GridUpdate *update) {
    const int32_t at = tile_offset_of(cell);
    const CellState before = state_in(tile->before, at);
    const CellState after = state_in(tile->after, at);
    update->changed++;
    update->grid->counts.blocked += (int)cell_is_blocked(after) - (int)cell_is_blocked(before);
    update->grid->counts.unknown += (int)cell_is_unknown(after) - (int)cell_is_unknown(before);
    const int closed = closedness(after) - closedness(before);
    const bool driven = !cell_is_closed(before) && !cell_is_closed(after);
    const int dearer = driven ? cell_weight(after) - cell_weight(before) : 0;
    if (closed > 0 || dearer > 0 || tile->before[GRID_SPEEDS][at] != tile->after[GRID_SPEEDS][at]) {
        tile->rise = rect_union(tile->rise, rect_of(cell));
    }
    if (closed < 0 || dearer < 0) {
        tile->fall = rect_union(tile->fall, rect_of(cell));
    }
}

enum { CELLS_AT_ONCE = 4 };

static void compare_row(TileDifference *tile, Cell first, GridUpdate *update) {
    for (int32_t group = first.x; group < first.x + TILE_SIDE; group += CELLS_AT_ONCE) {
        const bool differs = cells_differ(tile, tile_offset_of((Cell){group, first.y}), CELLS_AT_ONCE);
        for (Cell cell = {group, first.y}; differs && cell.x < group + CELLS_AT_ONCE; cell.x++) {
            if (cells_differ(tile, tile_offset_of(cell), 1)) {
                compare_cell(tile, cell, update);
            }
        }
    }
}

static bool complete_tile(const Grid *base, TileIndex index, GridUpdate *update) {
    TileDifference tile = {.rise = RECT_EMPTY, .fall = RECT_EMPTY};
    for (size_t i = 0; i < GRID_LAYERS; i++) {
        layer_tidy_tile(update->grid->layers[i], index);
        tile.before[i] = layer_tile(base->layers[i], index);
        tile.after[i] = layer_tile(update->grid->layers[i], index);
        tile.differing[tile.differing_count] = i;
        tile.differing_count += tile.before[i] != tile.after[i];
    }
    const Rect bounds = tile_rect(index);
    for (Cell first = {bounds.x0, bounds.y0}; first.y <= bounds.y1; first.y++) {
        if (cells_differ(&tile, tile_offset_of(first), TILE_SIDE)) {
            compare_row(&tile, first, update);
        }
    }
    return areas_add(&update->rises, tile.rise) && areas_add(&update->falls, tile.fall);
}

static bool compare_zones(const Zone *before, const Zone *after, GridUpdate *update) {
    if (before && after && zone_equal(before, after)) {
        return true;
    }
    const uint64_t old_cells = before ? areas_cells(&before->areas) : 0;
    const uint64_t new_cells = after ? areas_cells(&after->areas) : 0;
    update->changed += old_cells > new_cells ? old_cells : new_cells;
    /* A vehicle that was caught in it may be let out now, so the old one is always a fall. */
    return (!after || areas_add(&update->rises, after->bounds)) &&
           (!before || (areas_add(&update->falls, before->bounds) &&
                        (before->rules.max_speed == 0 || areas_add(&update->rises, before->bounds))));
}

bool grid_update_complete(const Grid *base, GridUpdate *update) {
    const Grid *grid = update->grid;
    bool whole = true;
    for (TileIndex index = {0, 0}; whole && layers_next_difference(base->layers, grid->layers, GRID_LAYERS, &index);
         index.column++) {
        whole = complete_tile(base, index, update);
    }
    for (RosterDifference zones = {0};
         whole && roster_next_difference(base->rosters[ROSTER_ZONES], grid->rosters[ROSTER_ZONES], &zones);) {
        whole = compare_zones((const Zone *)zones.before, (const Zone *)zones.after, update);
    }
    for (RosterDifference stations = {0};
         roster_next_difference(base->rosters[ROSTER_STATIONS], grid->rosters[ROSTER_STATIONS], &stations);) {
        update->changed += ((const Station *)(stations.after ? stations.after : stations.before))->count;
    }
    update->renewed = base->rosters[ROSTER_ZONES] != grid->rosters[ROSTER_ZONES] ||
                      base->rosters[ROSTER_SOURCES] != grid->rosters[ROSTER_SOURCES];
    return whole;
}

Status grid_update_conclude(const Grid *base, Grid *edited, Status status, GridUpdate *update) {
    *update = (GridUpdate){.grid = edited};
    if (status == STATUS_OK && grid_update_complete(base, update)) {
        return STATUS_OK;
    }
    grid_update_free(update);
    return status == STATUS_OK ? STATUS_NO_MEMORY : status;
}

void grid_update_free(GridUpdate *update) {
    grid_release(update->grid);
    free(update->rises.areas);
    free(update->falls.areas);
    *update = (GridUpdate){0};
}
