#include "planner/search/pages.h"

#include <stdlib.h>

enum { SMALLEST_SLAB = 8, LARGEST_SLAB = 2048 };

struct Slab {
    Slab *next;
    Page pages[];
};

#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define PAGE_OF(value) FOUR(FOUR(FOUR(value)))
Page pages_blank_page = {.words = {PAGE_OF(PAGES_BLANK)}};
static Page blank_lower = {.below = {PAGE_OF(&pages_blank_page)}};
static Page blank_middle = {.below = {PAGE_OF(&blank_lower)}};

bool pages_init(Pages *pages, Node last_node) {
    const size_t count = (size_t)(last_node >> 3 * NODE_PAGE_SHIFT) + 1;
    *pages = (Pages){.top = malloc(count * sizeof(Page *)), .bytes = count * sizeof(Page *)};
    for (size_t i = 0; pages->top && i < count; i++) {
        pages->top[i] = &blank_middle;
    }
    return pages->top != NULL;
}

void pages_free(Pages *pages) {
    while (pages->slabs) {
        Slab *slab = pages->slabs;
        pages->slabs = slab->next;
        free(slab);
    }
    free(pages->top);
}

/* Each slab adds an eighth, which bounds both the waste and the number of allocations. */
static bool add_slab(Pages *pages) {
    const size_t count = (size_t)min_i32(max_i32((int32_t)(pages->count / 8), SMALLEST_SLAB), LARGEST_SLAB);
    const size_t bytes = sizeof(Slab) + count * sizeof(Page);
    Slab *slab = malloc(bytes);
    if (!slab) {
        return false;
    }
    slab->next = pages->slabs;
    pages->slabs = slab;
    pages->spare = count;
    pages->bytes += bytes;
    return true;
}

/* Replaces a blank with a copy of it. */
static Page *own(Pages *pages, Page **slot, const Page *blank) {
    if (*slot == blank) {
        if (!pages->spare && !add_slab(pages)) {
            return NULL;
        }
        *slot = &pages->slabs->pages[--pages->spare];
        **slot = *blank;
        pages->count++;
    }
    return *slot;
}

bool pages_next(const Pages *pages, uint64_t *node, Node last_node) {
    while (*node <= last_node) {
        const Page *middle = pages->top[*node >> 3 * NODE_PAGE_SHIFT];
        const Page *page = pages_find(pages, (Node)*node);
        if (page->words[*node % NODE_PAGE_SIZE] != PAGES_BLANK) {
            return true;
        }
        const uint32_t blank_levels = middle->below[(*node >> 2 * NODE_PAGE_SHIFT) % NODE_PAGE_SIZE] == &blank_lower
                                          ? 2
                                          : page == &pages_blank_page;
        *node = (*node | ((1U << blank_levels * NODE_PAGE_SHIFT) - 1)) + 1;
    }
    return false;
}

uint64_t *pages_add(Pages *pages, Node node) {
    Page *middle = own(pages, &pages->top[node >> 3 * NODE_PAGE_SHIFT], &blank_middle);
    Page *lower =
        middle ? own(pages, &middle->below[(node >> 2 * NODE_PAGE_SHIFT) % NODE_PAGE_SIZE], &blank_lower) : NULL;
    Page *page =
        lower ? own(pages, &lower->below[(node >> NODE_PAGE_SHIFT) % NODE_PAGE_SIZE], &pages_blank_page) : NULL;
    return page ? &page->words[node % NODE_PAGE_SIZE] : NULL;
}
