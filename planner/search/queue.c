#include "planner/search/queue.h"

#include <stdlib.h>

bool queue_grow_lists(Queue *queue, size_t more) {
    const size_t capacity = (queue->link_count + more) * 3 / 2 + 48;
    QueueLink *links = capacity <= UINT32_MAX ? realloc(queue->links, capacity * sizeof *links) : NULL;
    if (links) {
        queue->links = links;
        queue->link_capacity = (uint32_t)capacity;
    }
    return links != NULL;
}

void queue_free(Queue *queue) {
    free(queue->heap.entries);
    free(queue->links);
}

size_t queue_bytes(const Queue *queue) {
    return queue->heap.capacity * sizeof(HeapEntry) + queue->link_capacity * sizeof(QueueLink);
}

static uint64_t first_in_ring(const Queue *queue) {
    const uint64_t end = queue->first_bucket + QUEUE_RING;
    for (uint64_t bucket = queue->first_bucket; bucket < end; bucket = (bucket | 63U) + 1) {
        const uint64_t bits = queue->occupied[bucket % QUEUE_RING / 64] >> bucket % 64;
        if (bits) {
            return bucket + (uint64_t)__builtin_ctzll(bits);
        }
    }
    return UINT64_MAX;
}

static uint32_t take_list(uint32_t *list) {
    const uint32_t taken = *list;
    *list = 0;
    return taken;
}

static uint32_t take_bucket(Queue *queue, uint64_t bucket) {
    queue->occupied[bucket % QUEUE_RING / 64] &= ~(UINT64_C(1) << bucket % 64);
    return take_list(&queue->ring[bucket % QUEUE_RING]);
}

uint32_t queue_open_bucket(Queue *queue, Cost limit) {
    const uint64_t in_ring = first_in_ring(queue);
    const bool beyond_is_first = queue->beyond && queue->beyond_bucket <= in_ring;
    const uint64_t bucket = beyond_is_first ? queue->beyond_bucket : in_ring;
    if (bucket > limit >> QUEUE_BUCKET_SHIFT) {
        return 0;
    }
    queue->first_bucket = bucket + !beyond_is_first;
    return beyond_is_first ? take_list(&queue->beyond) : take_bucket(queue, bucket);
}

uint32_t queue_take_all(Queue *queue) {
    uint32_t all = take_list(&queue->beyond);
    for (uint64_t bucket = 0; bucket < QUEUE_RING; bucket++) {
        for (uint32_t list = take_bucket(queue, bucket); list;) {
            queue_list_add(queue, &all, queue_list_take(queue, &list));
        }
    }
    while (queue->heap.count) {
        queue_list_add(queue, &all, (Node)queue->heap.entries[--queue->heap.count].rank);
    }
    queue->first_bucket = 0;
    return all;
}
