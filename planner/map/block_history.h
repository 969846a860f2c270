/* The blocks of the latest versions that differ in nothing else but zones. Most blocks come and go, and lifting one
 * cannot improve a route that was the cheapest before it came. */
#pragma once

#include "planner/map/update.h"

enum { BLOCK_HISTORY_CAPACITY = 256 };

typedef struct {
    uint64_t version;
    Layer *blocks;
} PastBlocks;

/* Zero is empty. */
typedef struct {
    size_t first, end; /* counted from the first ever added */
    size_t tiles;      /* in all, as if none were shared */
    PastBlocks ring[BLOCK_HISTORY_CAPACITY];
} BlockHistory;

/* Notes the grid of `version`, which `after` follows. */
void block_history_add(BlockHistory *history, uint64_t version, const Grid *grid, const Grid *after);

/* The latest version in which all that an update of `grid` opens was open, or 0 if none is known. */
uint64_t block_history_last_open(const BlockHistory *history, const Grid *grid, const GridUpdate *update);

void block_history_clear(BlockHistory *history);
