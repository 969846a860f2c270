/* One version of a grid as one kind of vehicle sees it. A tile is derived when it is first read, by whichever thread
 * reads it, and the next version takes over every tile that its change cannot reach. */
#pragma once

#include "planner/map/derive.h"
#include "planner/map/graph/tolls.h"
#include "planner/map/update.h"

typedef struct {
    Refcount refs;
    _Atomic(TerrainTile *) tiles[]; /* NULL until derived */
} TerrainBand;

typedef struct {
    Refcount refs;
    Grid *grid;
    Profile profile;
    Obstacles obstacles;
    Budget *budget;
    Tolls *tolls; /* on a graph */
    int32_t reach;
    int32_t tiles_across, tiles_down;
    atomic_uint derived;  /* tiles, by all threads */
    atomic_uint failures; /* a tile that memory ran out for reads as closed: check this before trusting an answer */
    _Atomic(TerrainBand *) bands[]; /* NULL until a tile of it is derived */
} Terrain;

/* Each is NULL without memory. */
Terrain *terrain_new(Budget *budget, Grid *grid, const Profile *profile);
Terrain *terrain_after(const Terrain *terrain, const GridUpdate *update);

Terrain *terrain_retain(Terrain *terrain);
void terrain_release(Terrain *terrain);

const TerrainTile *terrain_derive(Terrain *terrain, TileIndex index);

/* What deriving one tile takes, in a search's units of work. */
static inline int64_t terrain_tile_work(const Terrain *terrain) {
    enum { CELLS_PER_WORK = 24 };
    const int64_t side = TILE_SIDE + 2 * (int64_t)terrain->reach;
    return side * side / CELLS_PER_WORK;
}

/* What a step costs whether or not it is barred. Both cells are on the map. */
Cost terrain_step_toll(Terrain *terrain, Cell from, uint32_t heading);

/* The cost of driving straight ahead, or COST_INFINITE if a step is barred. */
Cost terrain_leg_cost(Terrain *terrain, Cell from, uint32_t heading, int32_t steps);

/* Tiles and cells passed to these lie within the grid's bounds. */
static inline const TerrainTile *terrain_tile_at(Terrain *terrain, TileIndex index) {
    TerrainBand *band = atomic_load_explicit(&terrain->bands[index.row], memory_order_acquire);
    const TerrainTile *tile = band ? atomic_load_explicit(&band->tiles[index.column], memory_order_acquire) : NULL;
    return tile ? tile : terrain_derive(terrain, index);
}

static inline const TerrainTile *terrain_tile(Terrain *terrain, Cell cell) {
    return terrain_tile_at(terrain, tile_index_of(cell));
}

static inline uint32_t terrain_moves(Terrain *terrain, Cell cell) {
    return terrain_tile(terrain, cell)->moves[tile_offset_of(cell)];
}

static inline bool terrain_is_clear(Terrain *terrain, Cell cell) {
    return !(terrain_moves(terrain, cell) & MOVES_CLOSED);
}

static inline uint32_t terrain_weight(Terrain *terrain, Cell cell) {
    return (uint32_t)WEIGHT_PLAIN + terrain_tile(terrain, cell)->surcharges[tile_offset_of(cell)];
}

static inline uint32_t terrain_against(Terrain *terrain, Cell cell) {
    return terrain_tile(terrain, cell)->against[tile_offset_of(cell)];
}

/* COST_INFINITE if the step is barred. */
static inline Cost terrain_step_cost(Terrain *terrain, Cell from, uint32_t heading) {
    const uint32_t notable = terrain_moves(terrain, from) & (1U << heading | MOVES_NEAR_SURCHARGE);
    if (!notable) {
        return cost_of_step(heading, 2 * WEIGHT_PLAIN);
    }
    return notable & MOVES_BARRED ? COST_INFINITE : terrain_step_toll(terrain, from, heading);
}

typedef struct {
    int32_t steps;
    bool is_dead_end;
} StraightRun;

/* Goes straight on to the next halt, or `most` steps. The first must be allowed, and those after it cost alike. */
__attribute__((always_inline)) static inline StraightRun terrain_run(Terrain *terrain, Cell from, uint32_t heading,
                                                                     int32_t most) {
    const int32_t lane = (heading_is_along_y(heading) ? from.x : from.y) & TILE_MASK;
    int32_t place = (heading_is_along_y(heading) ? from.y : from.x) & TILE_MASK;
    TileIndex index = tile_index_of(from);
    LaneHalts own = terrain_tile_at(terrain, index)->halts.lanes[heading][lane];
    uint32_t ahead = halts_after(halts_of(own), heading, place);
    /* The place of `from` is counted from each tile in turn. */
    while (!ahead) {
        place += heading_descends(heading) ? TILE_SIDE : -TILE_SIDE;
        if ((heading_descends(heading) ? place - TILE_MASK : -place) > most) {
            return (StraightRun){most, false};
        }
        index = (TileIndex){index.column + HEADING_STEP[heading].x, index.row + HEADING_STEP[heading].y};
        own = terrain_tile_at(terrain, index)->halts.lanes[heading][lane];
        ahead = halts_of(own);
    }
    const int32_t halt = halts_first(ahead, heading);
    const int32_t steps = abs(halt - place);
    return steps > most ? (StraightRun){most, false} : (StraightRun){steps, !(own.turns >> (uint32_t)halt & 1U)};
}

/* How a run leaves a tile. */
typedef enum { SLANT_GOES_ON, SLANT_ENDS, SLANT_MEETS_RIM } SlantEnd;

/* Counts the cells of one tile that a run passes, diagonal or along y and with no halt for corners, from the one at
 * which it enters to the last before a rim. */
__attribute__((always_inline)) static inline int32_t tile_run_aslant(const TerrainTile *tile, Cell first,
                                                                     uint32_t diagonal, SlantEnd *end) {
    const Cell step = HEADING_STEP[diagonal];
    const TileHalts *halts = &tile->halts;
    Cell at = {first.x & TILE_MASK, first.y & TILE_MASK};
    const int32_t most =
        min_i32(step.x < 0 ? at.x + 1 : TILE_SIDE - at.x * step.x, step.y > 0 ? TILE_SIDE - at.y : at.y + 1);
    *end = SLANT_GOES_ON;
    if (!(halts->crossing[heading_along_x(diagonal)].ends | halts->crossing[heading_along_y(diagonal)].ends)) {
        return most;
    }
    for (int32_t cells = 0; cells < most; cells++, at = cell_step(at, diagonal, 1)) {
        const LaneHalts row = halts->lanes[heading_along_x(diagonal)][at.y];
        const LaneHalts column = halts->lanes[heading_along_y(diagonal)][at.x];
        const uint32_t moves = row.turns >> at.x & column.turns >> at.y & 1U ? tile->moves[tile_offset_of(at)] : 0;
        if (moves & (MOVES_CLOSED | MOVES_RIM)) {
            *end = moves & MOVES_CLOSED ? SLANT_ENDS : SLANT_MEETS_RIM;
            return cells;
        }
        if (((step.x ? row.ends >> at.x : 0) | column.ends >> at.y) & 1U) {
            *end = SLANT_ENDS;
            return cells + 1;
        }
    }
    return most;
}

static inline const Frame *terrain_frame(const Terrain *terrain) {
    return terrain->grid->frame;
}

/* The vehicle's radius in cells. */
static inline double terrain_radius(const Terrain *terrain) {
    return terrain->profile.radius / frame_cell_size(terrain_frame(terrain));
}

/* The speed limits on a cell or a step. Zeros are none. */
typedef struct {
    float max_speed;
    uint32_t percent; /* of the vehicle's own speed */
} Pace;

static inline Pace terrain_pace(Terrain *terrain, Cell cell) {
    return (Pace){terrain_tile(terrain, cell)->max_speeds[tile_offset_of(cell)],
                  layer_at(terrain->grid->layers[GRID_SPEEDS], cell)};
}

static inline bool pace_equal(Pace a, Pace b) {
    return a.max_speed == b.max_speed && a.percent == b.percent;
}

static inline Pace pace_stricter(Pace a, Pace b) {
    return (Pace){a.max_speed > 0 && (b.max_speed == 0 || a.max_speed < b.max_speed) ? a.max_speed : b.max_speed,
                  a.percent && (!b.percent || a.percent < b.percent) ? a.percent : b.percent};
}
