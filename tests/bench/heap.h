/* The baselines' binary heap. Its array has room for every entry that is ever added. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    int32_t index;
} Open;

typedef struct {
    Open *entries;
    size_t size;
} Heap;

static inline void sift_up(Open *entries, size_t hole, Open entry) {
    while (hole && entry.key < entries[(hole - 1) / 2].key) {
        entries[hole] = entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    entries[hole] = entry;
}

static inline void heap_add(Heap *heap, Open entry) {
    sift_up(heap->entries, heap->size++, entry);
}

/* Walks the hole to the bottom and lets the last entry rise from there, which needs no branch on the way down. */
static inline Open heap_take_least(Heap *heap) {
    Open *entries = heap->entries;
    const Open least = entries[0];
    const size_t size = --heap->size;
    size_t hole = 0;
    for (size_t child = 1; child < size; child = 2 * hole + 1) {
        child += entries[child + 1].key < entries[child].key;
        entries[hole] = entries[child];
        hole = child;
    }
    sift_up(entries, hole, entries[size]);
    return least;
}
