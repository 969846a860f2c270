/* A word for each node that a search has touched, in pages found by hashing. Words never move. */
#pragma once

#include "planner/search/space.h"

#include <stddef.h>

/* What the word of an untouched node reads as. */
#define PAGES_BLANK UINT64_MAX

typedef struct {
    uint32_t number;
    uint64_t *words; /* NULL in a free slot */
} PageSlot;

typedef struct Slab Slab;

typedef struct {
    PageSlot *slots;
    uint32_t slot_mask, hash_shift, count;
    uint32_t spare; /* unused pages in the newest slab */
    Slab *slabs;
    size_t bytes;
} Pages;

bool pages_init(Pages *pages);
void pages_free(Pages *pages);

/* Adds a blank page that is not there yet. NULL without memory. */
uint64_t *pages_add(Pages *pages, uint32_t number);

static inline PageSlot *pages_slot(const Pages *pages, uint32_t number) {
    uint32_t at = number * 0x9e3779b1U >> pages->hash_shift;
    while (pages->slots[at].number != number && pages->slots[at].words) {
        at = (at + 1) & pages->slot_mask;
    }
    return &pages->slots[at];
}

/* The words of the node's page, or NULL. */
static inline uint64_t *pages_find(const Pages *pages, Node node) {
    return pages_slot(pages, node >> NODE_PAGE_SHIFT)->words;
}

/* The same, added if need be. NULL without memory. */
static inline uint64_t *pages_touch(Pages *pages, Node node) {
    uint64_t *words = pages_find(pages, node);
    return words ? words : pages_add(pages, node >> NODE_PAGE_SHIFT);
}
