#include "planner/map/terrain.h"

#include "planner/map/graph/lanes.h"

Terrain *terrain_new(Budget *budget, Grid *grid, const Profile *profile) {
    const Layer *layout = grid->layers[GRID_LAYOUT];
    const size_t bytes = sizeof(Terrain) + (size_t)layout->tiles_down * sizeof(TerrainBand *);
    Terrain *terrain = budget_allocate(budget, bytes);
    if (terrain) {
        memset(terrain, 0, bytes);
        atomic_init(&terrain->refs, 1);
        terrain->grid = grid_retain(grid);
        terrain->profile = *profile;
        terrain->obstacles = (Obstacles){grid, &terrain->profile, NULL};
        terrain->budget = budget;
        terrain->reach = profile_reach(profile, grid->frame);
        terrain->tiles_across = layout->tiles_across;
        terrain->tiles_down = layout->tiles_down;
        terrain->tolls = grid->frame->graph ? tolls_new(budget, grid->frame->graph) : NULL;
    }
    if (terrain && grid->frame->graph && !terrain->tolls) {
        terrain_release(terrain);
        return NULL;
    }
    return terrain;
}

/* With the tiles of `model`, if there is one. */
static TerrainBand *band_new(const Terrain *terrain, const TerrainBand *model) {
    TerrainBand *band =
        budget_allocate(terrain->budget, sizeof *band + (size_t)terrain->tiles_across * sizeof(TerrainTile *));
    if (band) {
        atomic_init(&band->refs, 1);
        for (int32_t column = 0; column < terrain->tiles_across; column++) {
            atomic_init(&band->tiles[column], model ? terrain_tile_retain(model->tiles[column]) : NULL);
        }
    }
    return band;
}

static void band_release(const Terrain *terrain, TerrainBand *band) {
    if (band && refcount_release(&band->refs)) {
        for (int32_t column = 0; column < terrain->tiles_across; column++) {
            terrain_tile_release(band->tiles[column]);
        }
        budget_free(band);
    }
}

/* A band that two versions share takes tiles from both, so any that a change reaches must be parted from it. */
static void forget(Terrain *terrain, Rect area) {
    const int32_t reach = terrain_frame(terrain)->graph ? 0 : terrain->reach + 1;
    area = rect_intersection(rect_grow(area, reach), grid_bounds(terrain->grid));
    for (int32_t row = area.y0 >> TILE_SHIFT; row <= area.y1 >> TILE_SHIFT; row++) {
        TerrainBand *band = terrain->bands[row];
        if (band && refcount_is_shared(&band->refs)) {
            TerrainBand *shared = band;
            band = band_new(terrain, shared);
            atomic_init(&terrain->bands[row], band);
            band_release(terrain, shared);
        }
        for (int32_t column = area.x0 >> TILE_SHIFT; band && column <= area.x1 >> TILE_SHIFT; column++) {
            terrain_tile_release(band->tiles[column]);
            atomic_init(&band->tiles[column], NULL);
        }
    }
}

Terrain *terrain_after(const Terrain *terrain, const GridUpdate *update) {
    Terrain *next = terrain_new(terrain->budget, update->grid, &terrain->profile);
    if (!next || update->grid->frame != terrain->grid->frame) {
        return next;
    }
    for (int32_t row = 0; row < next->tiles_down; row++) {
        TerrainBand *band = terrain->bands[row];
        atomic_init(&next->bands[row], band);
        if (band) {
            refcount_retain(&band->refs);
        }
    }
    if (next->tolls) {
        tolls_inherit(next->tolls, terrain->tolls, update);
    }
    for (size_t i = 0; i < update->rises.count; i++) {
        forget(next, update->rises.areas[i]);
    }
    for (size_t i = 0; i < update->falls.count; i++) {
        forget(next, update->falls.areas[i]);
    }
    return next;
}

Terrain *terrain_retain(Terrain *terrain) {
    refcount_retain(&terrain->refs);
    return terrain;
}

void terrain_release(Terrain *terrain) {
    if (terrain && refcount_release(&terrain->refs)) {
        for (int32_t row = 0; row < terrain->tiles_down; row++) {
            band_release(terrain, terrain->bands[row]);
        }
        tolls_free(terrain->tolls);
        grid_release(terrain->grid);
        budget_free(terrain);
    }
}

/* Two threads may derive one tile. They get the same, and the first to finish is kept. */
const TerrainTile *terrain_derive(Terrain *terrain, TileIndex index) {
    TerrainBand *band = terrain->bands[index.row];
    if (!band) {
        TerrainBand *fresh = band_new(terrain, NULL);
        if (atomic_compare_exchange_strong(&terrain->bands[index.row], &band, fresh)) {
            band = fresh;
        } else {
            band_release(terrain, fresh);
        }
    }
    TerrainTile *tile = !band                           ? NULL
                        : terrain_frame(terrain)->graph ? lanes_derive_tile(&terrain->obstacles, index, terrain->budget)
                                                        : derive_tile(&terrain->obstacles, index, terrain->budget);
    if (!tile) {
        terrain->failures++;
        return derive_closed_tile();
    }
    terrain->derived++;
    TerrainTile *earlier = NULL;
    if (atomic_compare_exchange_strong(&band->tiles[index.column], &earlier, tile)) {
        return tile;
    }
    terrain_tile_release(tile);
    return earlier;
}

Cost terrain_step_toll(Terrain *terrain, Cell from, uint32_t heading) {
    return cost_of_step(heading, terrain_weight(terrain, from) + terrain_weight(terrain, cell_step(from, heading, 1)));
}

/* How many diagonal steps from a cell that is on no rim are sure to be allowed and to cost alike, if the first is. */
static int32_t run_aslant(Terrain *terrain, Cell from, uint32_t heading, int32_t most) {
    int32_t steps = 0;
    for (SlantEnd end = SLANT_GOES_ON; end == SLANT_GOES_ON && steps < most;) {
        const Cell next = cell_step(from, heading, steps + 1);
        steps += tile_run_aslant(terrain_tile(terrain, next), next, heading, &end);
    }
    return min_i32(max_i32(steps, 1), most);
}

Cost terrain_leg_cost(Terrain *terrain, Cell from, uint32_t heading, int32_t steps) {
    Cost cost = 0;
    while (steps > 0) {
        const Cost step = terrain_step_cost(terrain, from, heading);
        if (step == COST_INFINITE) {
            return step;
        }
        const int32_t taken = steps == 1 || terrain_moves(terrain, from) & MOVES_RIM ? 1
                              : heading < HEADING_STRAIGHT_COUNT ? terrain_run(terrain, from, heading, steps).steps
                                                                 : run_aslant(terrain, from, heading, steps);
        cost += step * (Cost)taken;
        from = cell_step(from, heading, taken);
        steps -= taken;
    }
    return cost;
}
