#include "planner/map/block_history.h"

/* Bounds on the memory that it may hold back, and on the cells that it compares for one update. */
enum { MOST_TILES = 8192, BUDGET_SHARE = 64, MOST_COMPARED_CELLS = 1 << 17 };

static bool same_ground(const Grid *a, const Grid *b) {
    bool same = a->frame == b->frame;
    for (GridLayer layer = GRID_LAYOUT; layer < GRID_LAYERS; layer++) {
        same &= layer == GRID_BLOCKS || a->layers[layer] == b->layers[layer];
    }
    return same;
}

/* Its tables count as tiles too. */
static size_t tiles_of(const Layer *layer) {
    return layer->tiles_in_use + 1 + (size_t)(layer->tiles_across + layer->tiles_down) * sizeof(Tile *) / sizeof(Tile);
}

static void forget_oldest(BlockHistory *history) {
    Layer *blocks = history->ring[history->first++ % BLOCK_HISTORY_CAPACITY].blocks;
    history->tiles -= tiles_of(blocks);
    layer_release(blocks);
}

void block_history_clear(BlockHistory *history) {
    while (history->first < history->end) {
        forget_oldest(history);
    }
}

void block_history_add(BlockHistory *history, uint64_t version, const Grid *grid, const Grid *after) {
    if (!same_ground(grid, after)) {
        block_history_clear(history);
        return;
    }
    Layer *blocks = grid->layers[GRID_BLOCKS];
    if (blocks == after->layers[GRID_BLOCKS]) {
        return;
    }
    if (history->end - history->first == BLOCK_HISTORY_CAPACITY) {
        forget_oldest(history);
    }
    history->ring[history->end++ % BLOCK_HISTORY_CAPACITY] = (PastBlocks){version, layer_retain(blocks)};
    history->tiles += tiles_of(blocks);
    while (history->tiles > MOST_TILES || history->tiles * sizeof(Tile) > blocks->budget->limit_bytes / BUDGET_SHARE) {
        forget_oldest(history);
    }
}

/* Whether no cell of the areas that is free now was blocked then. False too once `*cells` are used up. */
static bool was_as_open(const Layer *then, const Layer *now, const Areas *areas, int64_t *cells) {
    for (const Rect *area = areas->areas; area < areas->areas + areas->count; area++) {
        for (Cell cell = {area->x0, area->y0}; cell.y <= area->y1; cell.y++) {
            for (cell.x = area->x0; cell.x <= area->x1; cell.x++) {
                if (--*cells < 0 || (layer_at(then, cell) && !layer_at(now, cell))) {
                    return false;
                }
            }
        }
    }
    return true;
}

uint64_t block_history_last_open(const BlockHistory *history, const Grid *grid, const GridUpdate *update) {
    const Grid *after = update->grid;
    if (!update->falls.count || !same_ground(grid, after) ||
        grid->rosters[ROSTER_ZONES] != after->rosters[ROSTER_ZONES] ||
        grid->rosters[ROSTER_AREAS] != after->rosters[ROSTER_AREAS]) {
        return 0;
    }
    int64_t cells = MOST_COMPARED_CELLS;
    for (size_t i = history->end; i-- > history->first;) {
        const PastBlocks *past = &history->ring[i % BLOCK_HISTORY_CAPACITY];
        if (was_as_open(past->blocks, after->layers[GRID_BLOCKS], &update->falls, &cells)) {
            return past->version;
        }
    }
    return 0;
}
