/* A 16-bit value for each cell, in copy-on-write tiles. A layer with several owners never changes, so any thread may
 * read it; writing copies only the path down to the tile. All tiles of zeros are one tile, and other
 * uniform tiles are shared as they are written. */
#pragma once

#include "planner/budget.h"
#include "planner/map/geometry.h"
#include "planner/refcount.h"

#include <stddef.h>

enum { TILE_SHIFT = 5, TILE_SIDE = 1 << TILE_SHIFT, TILE_MASK = TILE_SIDE - 1, TILE_CELLS = TILE_SIDE * TILE_SIDE };

typedef struct {
    uint16_t cells[TILE_CELLS];
    Refcount refs;
} Tile;

/* One row of tiles. */
typedef struct {
    Refcount refs;
    int32_t tiles_in_use;
    Tile *tiles[];
} Band;

enum { LAYER_UNIFORM_TILES = 3 };

typedef struct {
    Refcount refs;
    int32_t tiles_across, tiles_down;
    Tile *uniform[LAYER_UNIFORM_TILES]; /* the latest that were written, or NULL */
    size_t tiles_in_use;
    Budget *budget; /* pays for all of it, and for its copies */
    Band *bands[];
} Layer;

/* A tile's column and row. */
typedef struct {
    int32_t column, row;
} TileIndex;

/* All zeros. NULL without memory. */
Layer *layer_new(Budget *budget, int32_t width, int32_t height);
Layer *layer_retain(Layer *layer);
void layer_release(Layer *layer);

/* The tile's cells for writing, valid until the layer is next shared. May replace `*layer`. NULL without memory. */
uint16_t *layer_edit_tile(Layer **layer, TileIndex index);

/* Shares an edited tile that has become uniform. */
void layer_tidy_tile(Layer *layer, TileIndex index);

/* The rows of `values` are `stride` apart. */
void layer_read_area(const Layer *layer, Rect area, uint16_t *values, size_t stride);

/* Copies no tile that already holds these values. False without memory. */
bool layer_write_area(Layer **layer, Rect area, const uint16_t *values, size_t stride);

/* Tidy its tile afterwards. False without memory. */
bool layer_set(Layer **layer, Cell cell, uint16_t value);

static inline bool layer_write_row(Layer **layer, Cell first, int32_t count, const uint16_t *values) {
    return layer_write_area(layer, (Rect){first.x, first.y, first.x + count - 1, first.y}, values, 0);
}

/* Moves `*index` to the first tile at or after it that is not shared by some pair (a[i], b[i]). False at the end. */
bool layers_next_difference(Layer *const *a, Layer *const *b, size_t count, TileIndex *index);

/* Moves `*index` to the first tile at or after it that is not all zeros. False at the end. */
bool layer_next_tile(const Layer *layer, TileIndex *index);

/* Cells of one row and tile that hold one value. Start with zeros. */
typedef struct {
    Rect area;
    uint16_t value;
    TileIndex index;
    int32_t offset;
} LayerRun;

/* Finds the next run that is not zero, looking only at `bits` of each value. False at the end. */
bool layer_next_run(const Layer *layer, uint16_t bits, LayerRun *run);

bool layer_tile_is_blank(const Layer *layer, TileIndex index);

static inline TileIndex tile_index_of(Cell cell) {
    return (TileIndex){cell.x >> TILE_SHIFT, cell.y >> TILE_SHIFT};
}

static inline int32_t tile_offset_of(Cell cell) {
    return (cell.y & TILE_MASK) * TILE_SIDE + (cell.x & TILE_MASK);
}

static inline Cell tile_cell(TileIndex index, int32_t offset) {
    return (Cell){index.column * TILE_SIDE + offset % TILE_SIDE, index.row * TILE_SIDE + offset / TILE_SIDE};
}

static inline Rect tile_rect(TileIndex index) {
    const Cell corner = {index.column * TILE_SIDE, index.row * TILE_SIDE};
    return (Rect){corner.x, corner.y, corner.x + TILE_MASK, corner.y + TILE_MASK};
}

static inline const uint16_t *layer_tile(const Layer *layer, TileIndex index) {
    return layer->bands[index.row]->tiles[index.column]->cells;
}

static inline uint16_t layer_at(const Layer *layer, Cell cell) {
    return layer_tile(layer, tile_index_of(cell))[tile_offset_of(cell)];
}
