/* An array that grows in blocks, so that its items never move and no growth takes long. */
#pragma once

#include "planner/array.h"

#include <stdint.h>

enum { SHELF_BLOCK_ITEMS = 256 };

/* Zero is empty. Every call takes the same item size. */
typedef struct {
    char **blocks;
    size_t capacity; /* in blocks */
    uint32_t count;
} Shelf;

static inline void *shelf_at(const Shelf *shelf, uint32_t index, size_t item_size) {
    return shelf->blocks[index / SHELF_BLOCK_ITEMS] + index % SHELF_BLOCK_ITEMS * item_size;
}

/* An item that is not yet written. NULL without memory. */
static inline void *shelf_add(Shelf *shelf, size_t item_size) {
    if (shelf->count % SHELF_BLOCK_ITEMS == 0) {
        const size_t used = shelf->count / SHELF_BLOCK_ITEMS;
        char **blocks = array_grow(shelf->blocks, used, &shelf->capacity, sizeof *blocks);
        if (!blocks) {
            return NULL;
        }
        shelf->blocks = blocks;
        blocks[used] = malloc(SHELF_BLOCK_ITEMS * item_size);
        if (!blocks[used]) {
            return NULL;
        }
    }
    return shelf_at(shelf, shelf->count++, item_size);
}

static inline size_t shelf_blocks(const Shelf *shelf) {
    return ((size_t)shelf->count + SHELF_BLOCK_ITEMS - 1) / SHELF_BLOCK_ITEMS;
}

static inline size_t shelf_bytes(const Shelf *shelf, size_t item_size) {
    return shelf_blocks(shelf) * SHELF_BLOCK_ITEMS * item_size + shelf->capacity * sizeof(char *);
}

static inline void shelf_free(Shelf *shelf) {
    for (size_t i = 0; i < shelf_blocks(shelf); i++) {
        free(shelf->blocks[i]);
    }
    free(shelf->blocks);
}
