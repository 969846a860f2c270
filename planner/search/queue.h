/* A search's priority queue, inline because it is much of the expansion loop.
 *
 * Only the entries that are due soon are kept in order, in a heap. The others are bare nodes in a ring of buckets, or
 * in one list beyond the ring. Most of those are dead or have a new key by the time that their bucket is opened, and
 * many are never reached, so ordering them would be wasted. */
#pragma once

#include "planner/search/heap.h"

/* A list is the index of its first link, or 0. */
typedef struct {
    Node node;
    uint32_t next;
} QueueLink;

/* A bucket is about a tenth of COST_UNIT wide. */
enum { QUEUE_BUCKET_SHIFT = 22, QUEUE_RING = 256, QUEUE_RING_WORDS = QUEUE_RING / 64 };

/* Zero is empty. */
typedef struct {
    Heap heap; /* every entry of a bucket before `first_bucket` */
    QueueLink *links;
    uint32_t link_count, links_used, link_capacity, free_links;
    uint64_t first_bucket;
    uint64_t beyond_bucket; /* no entry of `beyond` is in an earlier one */
    uint32_t beyond;
    uint64_t occupied[QUEUE_RING_WORDS];
    uint32_t ring[QUEUE_RING];
} Queue;

bool queue_grow_lists(Queue *queue, size_t more);
void queue_free(Queue *queue);
size_t queue_bytes(const Queue *queue);

/* With the heap empty: takes out the first list, if it may hold a key at or below `limit`. Push its nodes again with
 * their present keys, and those that are due go to the heap. */
uint32_t queue_open_bucket(Queue *queue, Cost limit);

/* Takes out every entry as one list. Needs room for as many more as the heap holds. */
uint32_t queue_take_all(Queue *queue);

/* Makes room for this many pushes. False without memory. */
static inline bool queue_reserve(Queue *queue, size_t more) {
    return heap_reserve(&queue->heap, more) &&
           (queue->link_count + more < queue->link_capacity || queue_grow_lists(queue, more));
}

static inline void queue_list_add(Queue *queue, uint32_t *list, Node node) {
    const uint32_t link = queue->free_links ? queue->free_links : ++queue->links_used;
    queue->free_links = queue->free_links ? queue->links[link].next : 0;
    queue->links[link] = (QueueLink){node, *list};
    queue->link_count++;
    *list = link;
}

static inline Node queue_list_take(Queue *queue, uint32_t *list) {
    const uint32_t link = *list;
    *list = queue->links[link].next;
    queue->links[link].next = queue->free_links;
    queue->free_links = link;
    queue->link_count--;
    return queue->links[link].node;
}

__attribute__((always_inline)) static inline void queue_push(Queue *queue, HeapEntry entry) {
    const uint64_t bucket = entry.key >> QUEUE_BUCKET_SHIFT;
    if (bucket < queue->first_bucket) {
        heap_push(&queue->heap, entry);
    } else if (bucket - queue->first_bucket < QUEUE_RING) {
        queue->occupied[bucket % QUEUE_RING / 64] |= UINT64_C(1) << bucket % 64;
        queue_list_add(queue, &queue->ring[bucket % QUEUE_RING], (Node)entry.rank);
    } else {
        queue->beyond_bucket = queue->beyond && queue->beyond_bucket < bucket ? queue->beyond_bucket : bucket;
        queue_list_add(queue, &queue->beyond, (Node)entry.rank);
    }
}
