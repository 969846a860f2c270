/* One tile of what a kind of vehicle sees, derived from a grid. */
#pragma once

#include "planner/map/halts.h"
#include "planner/map/obstacles.h"

enum {
    MOVES_BARRED = 0xff, /* a bit for each heading that it cannot leave in */
    MOVES_NEAR_SURCHARGE = 0x100,
    MOVES_CLOSED = 0x200,
    MOVES_IRREGULAR = 0x400, /* at a lift, or where a step may be allowed one way only */
    MOVES_RIM = 0x800,       /* that, or beside an open cell of another weight */
};

/* The arrays that it points to are its own, or shared zeros. */
typedef struct {
    TileHalts halts; /* on a grid */
    uint16_t moves[TILE_CELLS];
    const uint16_t *surcharges; /* a cell's weight above plain */
    const uint8_t *against;     /* a bit for each heading that one-way zones forbid */
    const float *max_speeds;    /* of zones, or 0 */
    Refcount refs;              /* 0 in the tiles that are shared for ever */
} TerrainTile;

/* NULL without memory. */
TerrainTile *derive_tile(const Obstacles *obstacles, TileIndex index, Budget *budget);

TerrainTile *derive_closed_tile(void);

/* For a graph. Copies the arrays, unless they are zeros. NULL without memory. */
TerrainTile *terrain_tile_new(Budget *budget, const uint16_t *moves, const uint16_t *surcharges,
                              const float *max_speeds);

TerrainTile *terrain_tile_retain(TerrainTile *tile);
void terrain_tile_release(TerrainTile *tile);
