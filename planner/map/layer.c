#include "planner/map/layer.h"

#include <string.h>

/* Never written and never counted. */
static Tile blank_tile;

static size_t band_size(const Layer *layer) {
    return sizeof(Band) + (size_t)layer->tiles_across * sizeof(Tile *);
}

static size_t layer_size(int32_t tiles_down) {
    return sizeof(Layer) + (size_t)tiles_down * sizeof(Band *);
}

static void tile_release(Tile *tile) {
    if (tile && tile != &blank_tile && refcount_release(&tile->refs)) {
        budget_free(tile);
    }
}

static void band_release(Band *band, int32_t tiles_across) {
    if (refcount_release(&band->refs)) {
        for (int32_t column = 0; column < tiles_across; column++) {
            tile_release(band->tiles[column]);
        }
        budget_free(band);
    }
}

static Layer *layer_allocate(Budget *budget, int32_t tiles_across, int32_t tiles_down) {
    Layer *layer = budget_allocate(budget, layer_size(tiles_down));
    if (layer) {
        *layer = (Layer){.tiles_across = tiles_across, .tiles_down = tiles_down, .budget = budget};
        atomic_init(&layer->refs, 1);
    }
    return layer;
}

Layer *layer_new(Budget *budget, int32_t width, int32_t height) {
    Layer *layer = layer_allocate(budget, (width + TILE_MASK) / TILE_SIDE, (height + TILE_MASK) / TILE_SIDE);
    Band *band = layer ? budget_allocate(budget, band_size(layer)) : NULL;
    if (!band) {
        budget_free(layer);
        return NULL;
    }
    atomic_init(&band->refs, (unsigned)layer->tiles_down);
    band->tiles_in_use = 0;
    for (int32_t column = 0; column < layer->tiles_across; column++) {
        band->tiles[column] = &blank_tile;
    }
    layer->bands[0] = band;
    for (int32_t row = 1; row < layer->tiles_down; row++) {
        layer->bands[row] = band;
    }
    return layer;
}

Layer *layer_retain(Layer *layer) {
    refcount_retain(&layer->refs);
    return layer;
}

void layer_release(Layer *layer) {
    if (layer && refcount_release(&layer->refs)) {
        for (int32_t row = 0; row < layer->tiles_down; row++) {
            band_release(layer->bands[row], layer->tiles_across);
        }
        for (size_t i = 0; i < LAYER_UNIFORM_TILES; i++) {
            tile_release(layer->uniform[i]);
        }
        budget_free(layer);
    }
}

static bool own_layer(Layer **slot) {
    Layer *shared = *slot;
    if (!refcount_is_shared(&shared->refs)) {
        return true;
    }
    Layer *copy = layer_allocate(shared->budget, shared->tiles_across, shared->tiles_down);
    if (!copy) {
        return false;
    }
    copy->tiles_in_use = shared->tiles_in_use;
    for (int32_t row = 0; row < copy->tiles_down; row++) {
        copy->bands[row] = shared->bands[row];
        refcount_retain(&copy->bands[row]->refs);
    }
    *slot = copy;
    layer_release(shared);
    return true;
}

static bool own_band(Layer *layer, int32_t row) {
    Band *shared = layer->bands[row];
    if (!refcount_is_shared(&shared->refs)) {
        return true;
    }
    Band *copy = budget_allocate(layer->budget, band_size(layer));
    if (!copy) {
        return false;
    }
    atomic_init(&copy->refs, 1);
    copy->tiles_in_use = shared->tiles_in_use;
    for (int32_t column = 0; column < layer->tiles_across; column++) {
        copy->tiles[column] = shared->tiles[column];
        if (copy->tiles[column] != &blank_tile) {
            refcount_retain(&copy->tiles[column]->refs);
        }
    }
    layer->bands[row] = copy;
    band_release(shared, layer->tiles_across);
    return true;
}

uint16_t *layer_edit_tile(Layer **layer, TileIndex index) {
    if (!own_layer(layer) || !own_band(*layer, index.row)) {
        return NULL;
    }
    Tile **slot = &(*layer)->bands[index.row]->tiles[index.column];
    Tile *shared = *slot;
    if (shared == &blank_tile || refcount_is_shared(&shared->refs)) {
        Tile *copy = budget_allocate((*layer)->budget, sizeof *copy);
        if (!copy) {
            return NULL;
        }
        memcpy(copy->cells, shared->cells, sizeof copy->cells);
        atomic_init(&copy->refs, 1);
        (*layer)->tiles_in_use += shared == &blank_tile;
        (*layer)->bands[index.row]->tiles_in_use += shared == &blank_tile;
        *slot = copy;
        tile_release(shared);
    }
    return (*slot)->cells;
}

bool layer_tile_is_blank(const Layer *layer, TileIndex index) {
    return layer_tile(layer, index) == blank_tile.cells;
}

bool layer_set(Layer **layer, Cell cell, uint16_t value) {
    uint16_t *cells = layer_edit_tile(layer, tile_index_of(cell));
    if (cells) {
        cells[tile_offset_of(cell)] = value;
    }
    return cells != NULL;
}

/* The layer's tile of that value, retained. `tile` becomes it if there is none. */
static Tile *share_uniform(Layer *layer, Tile *tile) {
    Tile **known = layer->uniform;
    size_t at = 0;
    while (at + 1 < LAYER_UNIFORM_TILES && known[at] && known[at]->cells[0] != tile->cells[0]) {
        at++;
    }
    if (!known[at] || known[at]->cells[0] != tile->cells[0]) {
        tile_release(known[at]);
        known[at] = tile;
        refcount_retain(&tile->refs);
    }
    refcount_retain(&known[at]->refs);
    return known[at];
}

void layer_tidy_tile(Layer *layer, TileIndex index) {
    Band *band = layer->bands[index.row];
    Tile *tile = band->tiles[index.column];
    if (tile == &blank_tile || refcount_is_shared(&layer->refs) || refcount_is_shared(&band->refs) ||
        refcount_is_shared(&tile->refs) ||
        memcmp(tile->cells, tile->cells + 1, sizeof tile->cells - sizeof *tile->cells) != 0) {
        return;
    }
    const bool blank = tile->cells[0] == 0;
    band->tiles[index.column] = blank ? &blank_tile : share_uniform(layer, tile);
    band->tiles_in_use -= blank;
    layer->tiles_in_use -= blank;
    tile_release(tile);
}

bool layer_next_tile(const Layer *layer, TileIndex *index) {
    for (; layer->tiles_in_use && index->row < layer->tiles_down; index->row++, index->column = 0) {
        for (; layer->bands[index->row]->tiles_in_use && index->column < layer->tiles_across; index->column++) {
            if (!layer_tile_is_blank(layer, *index)) {
                return true;
            }
        }
    }
    return false;
}

bool layer_next_run(const Layer *layer, uint16_t bits, LayerRun *run) {
    for (; layer_next_tile(layer, &run->index); run->index.column++, run->offset = 0) {
        const uint16_t *cells = layer_tile(layer, run->index);
        while (run->offset < TILE_CELLS) {
            const Cell first = tile_cell(run->index, run->offset);
            run->value = cells[run->offset++] & bits;
            while (run->offset % TILE_SIDE && (cells[run->offset] & bits) == run->value) {
                run->offset++;
            }
            if (run->value) {
                run->area = rect_between(first, tile_cell(run->index, run->offset - 1));
                return true;
            }
        }
    }
    return false;
}

/* The part of an area that lies in one tile. */
typedef struct {
    TileIndex index;
    size_t in_tile, in_values; /* the offsets of its first cell */
    size_t width, height;
} Part;

static Part part_of(Rect area, Cell first, size_t stride) {
    return (Part){
        .index = tile_index_of(first),
        .in_tile = (size_t)tile_offset_of(first),
        .in_values = (size_t)(first.y - area.y0) * stride + (size_t)(first.x - area.x0),
        .width = (size_t)(min_i32(first.x | TILE_MASK, area.x1) - first.x) + 1,
        .height = (size_t)(min_i32(first.y | TILE_MASK, area.y1) - first.y) + 1,
    };
}

static void copy_part(Part part, uint16_t *to, size_t to_stride, const uint16_t *from, size_t from_stride) {
    for (size_t y = 0; y < part.height; y++) {
        memcpy(to + y * to_stride, from + y * from_stride, part.width * sizeof *to);
    }
}

void layer_read_area(const Layer *layer, Rect area, uint16_t *values, size_t stride) {
    for (Cell first = {area.x0, area.y0}; first.y <= area.y1; first.y = (first.y | TILE_MASK) + 1) {
        for (first.x = area.x0; first.x <= area.x1; first.x = (first.x | TILE_MASK) + 1) {
            const Part part = part_of(area, first, stride);
            copy_part(part, values + part.in_values, stride, layer_tile(layer, part.index) + part.in_tile, TILE_SIDE);
        }
    }
}

static bool write_part(Layer **layer, Part part, const uint16_t *values, size_t stride) {
    const uint16_t *old = layer_tile(*layer, part.index) + part.in_tile;
    uint16_t differences = 0;
    uint16_t any = 0;
    for (size_t y = 0; y < part.height; y++) {
        for (size_t x = 0; x < part.width; x++) {
            differences |= old[y * TILE_SIDE + x] ^ values[y * stride + x];
            any |= values[y * stride + x];
        }
    }
    uint16_t *cells = differences ? layer_edit_tile(layer, part.index) : NULL;
    if (cells) {
        copy_part(part, cells + part.in_tile, TILE_SIDE, values, stride);
        if (!any || part.in_tile / TILE_SIDE + part.height == TILE_SIDE) {
            layer_tidy_tile(*layer, part.index);
        }
    }
    return cells || !differences;
}

bool layer_write_area(Layer **layer, Rect area, const uint16_t *values, size_t stride) {
    for (Cell first = {area.x0, area.y0}; first.y <= area.y1; first.y = (first.y | TILE_MASK) + 1) {
        for (first.x = area.x0; first.x <= area.x1; first.x = (first.x | TILE_MASK) + 1) {
            const Part part = part_of(area, first, stride);
            if (!write_part(layer, part, values + part.in_values, stride)) {
                return false;
            }
        }
    }
    return true;
}

bool layers_next_difference(Layer *const *a, Layer *const *b, size_t count, TileIndex *index) {
    for (; index->row < a[0]->tiles_down; index->row++, index->column = 0) {
        int32_t nearest = a[0]->tiles_across;
        for (size_t i = 0; i < count; i++) {
            const Band *left = a[i]->bands[index->row];
            const Band *right = b[i]->bands[index->row];
            for (int32_t column = index->column; left != right && column < nearest; column++) {
                if (left->tiles[column] != right->tiles[column]) {
                    nearest = column;
                }
            }
        }
        if (nearest < a[0]->tiles_across) {
            index->column = nearest;
            return true;
        }
    }
    return false;
}
