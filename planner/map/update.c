#include "planner/map/update.h"

#include "planner/map/graph/nearby.h"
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

static bool add_element(const Graph *graph, Cell cell, Areas *areas) {
    return areas_add(areas, rect_of(cell)) && graph_add_edges_at(graph, cell_element(cell), areas);
}

static void compare_element(CellState before, CellState after, Cell cell, GridUpdate *update) {
    const Graph *graph = update->grid->frame->graph;
    const uint16_t uploaded = grid_uploaded_weight(update->grid, cell);
    const int closed = (int)cell_is_blocked(after) - (int)cell_is_blocked(before);
    const int dearer = (after.cost ? after.cost : uploaded) - (before.cost ? before.cost : uploaded);
    update->changed += graph_counts_element(graph, cell_element(cell));
    update->failed |= ((closed > 0 || dearer > 0) && !add_element(graph, cell, &update->rises)) ||
                      ((closed < 0 || dearer < 0) && !add_element(graph, cell, &update->falls));
}

static void compare_cell(TileDifference *tile, Cell cell, GridUpdate *update) {
    const int32_t at = tile_offset_of(cell);
    const CellState before = state_in(tile->before, at);
    const CellState after = state_in(tile->after, at);
    if (update->grid->frame->graph) {
        compare_element(before, after, cell, update);
        return;
    }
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

/* On a graph, `radius` picks what its shapes may bind, or if negative what it names. */
static bool add_zone(const Zone *zone, const Graph *graph, double radius, Areas *areas) {
    bool whole = graph || areas_add(areas, zone->bounds);
    for (size_t i = 0; whole && graph && radius < 0 && i < zone->areas.count; i++) {
        whole = areas_add(areas, zone->areas.areas[i]);
    }
    for (Nearby nearby = {.box = box_grow(zone->box, radius)}; whole && radius >= 0 && nearby_next(graph, &nearby);) {
        whole = areas_add(areas, rect_of(element_cell(nearby.element)));
    }
    return whole;
}

static bool add_zone_news(const Zone *before, const Zone *after, double radius, GridUpdate *update) {
    const Graph *graph = update->grid->frame->graph;
    /* A vehicle that was caught in it may be let out now, so the old one is always a fall. */
    return (!after || add_zone(after, graph, radius, &update->rises)) &&
           (!before || (add_zone(before, graph, radius, &update->falls) &&
                        (before->rules.max_speed == 0 || add_zone(before, graph, radius, &update->rises))));
}

static bool compare_zones(const Grid *base, double radius, GridUpdate *update) {
    bool whole = true;
    for (GridRoster roster = ROSTER_ZONES; roster < GRID_ROSTERS; roster++) {
        for (RosterDifference news = {0};
             whole && roster_holds_zones(roster) &&
             roster_next_difference(base->rosters[roster], update->grid->rosters[roster], &news);) {
            const Zone *before = (const Zone *)news.before;
            const Zone *after = (const Zone *)news.after;
            if (!before || !after || !zone_equal(before, after)) {
                const Zone *larger = !after || (before && before->cells > after->cells) ? before : after;
                update->changed += radius < 0 && larger ? larger->cells : 0;
                whole = add_zone_news(before, after, radius, update);
            }
        }
    }
    return whole;
}

bool grid_update_reach(const Grid *base, GridUpdate *update, double radius) {
    return !base->frame->graph || base->frame != update->grid->frame || compare_zones(base, radius, update);
}

bool grid_update_complete(const Grid *base, GridUpdate *update) {
    const Grid *grid = update->grid;
    bool whole = true;
    for (TileIndex index = {0, 0}; whole && layers_next_difference(base->layers, grid->layers, GRID_LAYERS, &index);
         index.column++) {
        whole = complete_tile(base, index, update);
    }
    whole = whole && !update->failed && compare_zones(base, -1, update);
    for (RosterDifference stations = {0};
         roster_next_difference(base->rosters[ROSTER_STATIONS], grid->rosters[ROSTER_STATIONS], &stations);) {
        update->changed += ((const Station *)(stations.after ? stations.after : stations.before))->count;
    }
    for (size_t i = 0; i < GRID_ROSTERS; i++) {
        update->renewed |= base->rosters[i] != grid->rosters[i];
    }
    /* A variant of an edge is not counted, nor are the rules of traffic, but their change must make a version. */
    update->changed += !update->changed && (update->rises.count || update->falls.count ||
                                            !traffic_rules_equal(&base->traffic, &grid->traffic));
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
