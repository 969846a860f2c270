/* A search's priority queue: a 4-ary heap, inline because it is most of the expansion loop. */
#pragma once

#include "planner/array.h"
#include "planner/search/space.h"

typedef struct {
    uint64_t rank; /* breaks ties; its low half is the node */
    Cost key;
} QueueEntry;

typedef struct {
    QueueEntry *entries;
    size_t count, capacity;
} Queue;

enum { QUEUE_ARITY = 4 };

static inline bool queue_entry_before(QueueEntry a, QueueEntry b) {
    __extension__ typedef unsigned __int128 Wide;
    return ((Wide)a.key << 64U | a.rank) < ((Wide)b.key << 64U | b.rank);
}

/* Needs room for one more. */
static inline void queue_push(Queue *queue, QueueEntry entry) {
    QueueEntry *entries = queue->entries;
    size_t hole = queue->count++;
    while (hole > 0 && queue_entry_before(entry, entries[(hole - 1) / QUEUE_ARITY])) {
        entries[hole] = entries[(hole - 1) / QUEUE_ARITY];
        hole = (hole - 1) / QUEUE_ARITY;
    }
    entries[hole] = entry;
}

static inline void queue_sift_down(Queue *queue, size_t hole, QueueEntry entry) {
    QueueEntry *entries = queue->entries;
    const size_t count = queue->count;
    for (size_t first = hole * QUEUE_ARITY + 1; first < count; first = hole * QUEUE_ARITY + 1) {
        size_t least = first;
        if (first + QUEUE_ARITY <= count) {
            const size_t left = first + queue_entry_before(entries[first + 1], entries[first]);
            const size_t right = first + 2 + queue_entry_before(entries[first + 3], entries[first + 2]);
            least = left + (right - left) * queue_entry_before(entries[right], entries[left]);
        } else {
            for (size_t child = first + 1; child < count; child++) {
                least = queue_entry_before(entries[child], entries[least]) ? child : least;
            }
        }
        if (!queue_entry_before(entries[least], entry)) {
            break;
        }
        entries[hole] = entries[least];
        hole = least;
    }
    entries[hole] = entry;
}

static inline void queue_pop(Queue *queue) {
    queue->count--;
    queue_sift_down(queue, 0, queue->entries[queue->count]);
}

/* Restores the order after entries were rewritten in place. */
static inline void queue_reorder(Queue *queue) {
    for (size_t i = (queue->count + QUEUE_ARITY - 2) / QUEUE_ARITY; i-- > 0;) {
        queue_sift_down(queue, i, queue->entries[i]);
    }
}
