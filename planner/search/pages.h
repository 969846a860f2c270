/* A word for each node that a search has touched, in pages under two levels of tables. What is untouched points at
 * shared blank tables and a blank page, so reading takes no branch. Words never move. */
#pragma once

#include "planner/search/space.h"

#include <stddef.h>

/* What the word of an untouched node reads as. */
#define PAGES_BLANK UINT64_MAX

typedef union Page Page;
union Page {
    uint64_t words[NODE_PAGE_SIZE];
    Page *below[NODE_PAGE_SIZE];
};

typedef struct Slab Slab;

typedef struct {
    Page **top;
    size_t count;
    size_t spare; /* unused pages in the newest slab */
    Slab *slabs;
    size_t bytes;
} Pages;

/* Never written. */
extern Page pages_blank_page;

bool pages_init(Pages *pages, Node last_node);
void pages_free(Pages *pages);

/* Gives an untouched node a page, and returns its word. NULL without memory. */
uint64_t *pages_add(Pages *pages, Node node);

/* Moves `*node` to the first node at or after it whose word is not blank. False after `last_node`. */
bool pages_next(const Pages *pages, uint64_t *node, Node last_node);

static inline Page *pages_find(const Pages *pages, Node node) {
    const Page *middle = pages->top[node >> 3 * NODE_PAGE_SHIFT];
    const Page *lower = middle->below[(node >> 2 * NODE_PAGE_SHIFT) % NODE_PAGE_SIZE];
    return lower->below[(node >> NODE_PAGE_SHIFT) % NODE_PAGE_SIZE];
}

/* May be written only if it is not PAGES_BLANK. */
static inline uint64_t *pages_word(const Pages *pages, Node node) {
    return &pages_find(pages, node)->words[node % NODE_PAGE_SIZE];
}

/* The word for writing. NULL without memory. */
static inline uint64_t *pages_touch(Pages *pages, Node node) {
    Page *page = pages_find(pages, node);
    return page == &pages_blank_page ? pages_add(pages, node) : &page->words[node % NODE_PAGE_SIZE];
}
