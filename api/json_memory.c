#include "api/json_memory.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

/* A smaller tree comes from malloc's cache as quickly. A larger piece is a table or a text that may yet be outgrown. */
enum { LEAST_SLAB_BYTES = 1 << 16, LARGEST_PIECE_BYTES = 256, ALIGNMENT = 8 };

typedef struct {
    char *data;
    size_t size, used;
} Slab;

static _Thread_local Slab slab;
static _Thread_local bool has_failed;

static void *allocate(size_t size) {
    if (size <= LARGEST_PIECE_BYTES && slab.size - slab.used >= LARGEST_PIECE_BYTES) {
        void *piece = slab.data + slab.used;
        slab.used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        return piece;
    }
    void *memory = malloc(size);
    has_failed |= !memory;
    return memory;
}

static void release(void *memory) {
    if ((uintptr_t)memory - (uintptr_t)slab.data >= slab.size) {
        free(memory);
    }
}

__attribute__((constructor)) static void serve_jansson(void) {
    json_set_alloc_funcs(allocate, release);
}

bool json_memory_has_failed(void) {
    const bool failed = has_failed;
    has_failed = false;
    return failed;
}

void json_slab_open(size_t tree_bytes) {
    char *data = tree_bytes >= LEAST_SLAB_BYTES ? malloc(tree_bytes) : NULL;
    slab = (Slab){data, data ? tree_bytes : 0, 0};
}

void json_slab_close(void) {
    free(slab.data);
    slab = (Slab){0};
}
