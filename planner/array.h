#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Returns `items` with room for one more after `count`, or NULL with `items` still valid. */
static inline void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    const size_t larger = *capacity + *capacity / 2 + 16;
    void *moved = realloc(items, larger * item_size);
    if (moved) {
        *capacity = larger;
    }
    return moved;
}
