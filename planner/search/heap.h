/* A binary heap of keyed nodes, inline because it is much of a search's loop. */
#pragma once

#include "planner/search/space.h"

#include <stddef.h>

typedef struct {
    uint64_t rank; /* breaks ties; its low half is the node */
    Cost key;
} HeapEntry;

/* Zero is empty. */
typedef struct {
    HeapEntry *entries;
    size_t count, capacity;
    bool root_is_hole; /* a pop leaves it so, since the next push often belongs there */
} Heap;

/* Makes room for this many pushes. False without memory. */
static inline bool heap_reserve(Heap *heap, size_t more) {
    if (heap->count + more <= heap->capacity) {
        return true;
    }
    const size_t capacity = (heap->count + more) * 3 / 2 + 48;
    HeapEntry *entries = realloc(heap->entries, capacity * sizeof *entries);
    if (entries) {
        heap->entries = entries;
        heap->capacity = capacity;
    }
    return entries != NULL;
}

static inline bool heap_entry_before(HeapEntry a, HeapEntry b) {
    __extension__ typedef unsigned __int128 Wide;
    return ((Wide)a.key << 64U | a.rank) < ((Wide)b.key << 64U | b.rank);
}

static inline void heap_fill_root(Heap *heap, HeapEntry entry) {
    HeapEntry *entries = heap->entries;
    const size_t count = heap->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && heap_entry_before(entries[child + 1], entries[child]);
        if (!heap_entry_before(entries[child], entry)) {
            break;
        }
        entries[hole] = entries[child];
        hole = child;
    }
    entries[hole] = entry;
    heap->root_is_hole = false;
}

__attribute__((always_inline)) static inline void heap_push(Heap *heap, HeapEntry entry) {
    if (heap->root_is_hole) {
        heap_fill_root(heap, entry);
        return;
    }
    HeapEntry *entries = heap->entries;
    size_t hole = heap->count++;
    for (; hole > 0 && heap_entry_before(entry, entries[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        entries[hole] = entries[(hole - 1) / 2];
    }
    entries[hole] = entry;
}

/* Removes the first entry. Push what follows from it, then call heap_settle before anything else. */
static inline void heap_pop(Heap *heap) {
    heap->root_is_hole = true;
}

static inline void heap_settle(Heap *heap) {
    if (heap->root_is_hole) {
        heap->count--;
        heap_fill_root(heap, heap->entries[heap->count]);
    }
}
