#include "planner/search/pages.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOT_BITS = 5, SMALLEST_SLAB = 4, LARGEST_SLAB = 2048 };

struct Slab {
    Slab *next;
    uint64_t pages[][NODE_PAGE_SIZE];
};

static bool resize(Pages *pages, uint32_t bits) {
    const size_t count = (size_t)1 << bits;
    PageSlot *slots = calloc(count, sizeof *slots);
    if (!slots) {
        return false;
    }
    PageSlot *old = pages->slots;
    const size_t old_count = old ? (size_t)pages->slot_mask + 1 : 0;
    pages->slots = slots;
    pages->slot_mask = (uint32_t)count - 1;
    pages->hash_shift = 32 - bits;
    pages->bytes += (count - old_count) * sizeof *slots;
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].words) {
            *pages_slot(pages, old[i].number) = old[i];
        }
    }
    free(old);
    return true;
}

bool pages_init(Pages *pages) {
    *pages = (Pages){0};
    return resize(pages, FIRST_SLOT_BITS);
}

void pages_free(Pages *pages) {
    while (pages->slabs) {
        Slab *slab = pages->slabs;
        pages->slabs = slab->next;
        free(slab);
    }
    free(pages->slots);
}

/* Each slab adds an eighth, which bounds both the waste and the number of allocations. */
static bool add_slab(Pages *pages) {
    const uint32_t count = (uint32_t)min_i32(max_i32((int32_t)pages->count / 8, SMALLEST_SLAB), LARGEST_SLAB);
    const size_t bytes = sizeof(Slab) + count * sizeof(uint64_t[NODE_PAGE_SIZE]);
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

uint64_t *pages_add(Pages *pages, uint32_t number) {
    if ((pages->count * 2 > pages->slot_mask && !resize(pages, 33 - pages->hash_shift)) ||
        (!pages->spare && !add_slab(pages))) {
        return NULL;
    }
    uint64_t *words = pages->slabs->pages[--pages->spare];
    memset(words, 0xff, NODE_PAGE_SIZE * sizeof *words);
    *pages_slot(pages, number) = (PageSlot){number, words};
    pages->count++;
    return words;
}
