#include "planner/search/queue.h"

#include <stdlib.h>

static size_t with_slack(size_t count) {
    return count + count / 2 + 48;
}

bool queue_grow(Queue *queue, size_t more) {
    if (queue->heap_count + more > queue->heap_capacity) {
        const size_t capacity = with_slack(queue->heap_count + more);
        QueueEntry *heap = realloc(queue->heap, capacity * sizeof *heap);
        if (!heap) {
            return false;
        }
        queue->heap = heap;
        queue->heap_capacity = capacity;
    }
    if (queue->link_count + more >= queue->link_capacity) {
        const size_t capacity = with_slack(queue->link_count + more);
        QueueLink *links = capacity <= UINT32_MAX ? realloc(queue->links, capacity * sizeof *links) : NULL;
        if (!links) {
            return false;
        }
        queue->links = links;
        queue->link_capacity = (uint32_t)capacity;
    }
    return true;
}

void queue_free(Queue *queue) {
    free(queue->heap);
    free(queue->links);
}

size_t queue_bytes(const Queue *queue) {
    return queue->heap_capacity * sizeof(QueueEntry) + queue->link_capacity * sizeof(QueueLink);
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
    while (queue->heap_count) {
        queue_list_add(queue, &all, (Node)queue->heap[--queue->heap_count].rank);
    }
    queue->first_bucket = 0;
    return all;
}
