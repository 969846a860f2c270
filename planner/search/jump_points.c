#include "planner/search/jump_points.h"

enum { FIRST_SLOT_BITS = 10, SLOTS_PER_POINT = 4, TIE_COARSENESS = 16 };

static inline uint32_t *slot_of(const Jumper *jumper, Cell cell) {
    const uint32_t mask = (1U << jumper->slot_bits) - 1;
    const uint64_t key = (uint64_t)(uint32_t)cell.y << 32U | (uint32_t)cell.x;
    uint32_t at = (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64U - jumper->slot_bits));
    while (jumper->slots[at] && !cell_equal(jumper->points[jumper->slots[at] - 1].cell, cell)) {
        at = (at + 1) & mask;
    }
    return &jumper->slots[at];
}

static size_t room_for_points(uint32_t slot_bits) {
    return ((size_t)1 << slot_bits) / SLOTS_PER_POINT;
}

static bool make_room(Jumper *jumper, uint32_t slot_bits) {
    JumpPoint *points = realloc(jumper->points, room_for_points(slot_bits) * sizeof *points);
    uint32_t *slots = points ? calloc((size_t)1 << slot_bits, sizeof *slots) : NULL;
    jumper->points = points ? points : jumper->points;
    if (slots) {
        free(jumper->slots);
        jumper->slots = slots;
        jumper->slot_bits = slot_bits;
        for (uint32_t i = 0; i < jumper->point_count; i++) {
            *slot_of(jumper, points[i].cell) = i + 1;
        }
    }
    return slots != NULL;
}

static inline Cost estimate(const Jumper *jumper, Cell cell) {
    Cost least = COST_INFINITE;
    for (const JumpEnd *end = jumper->ends; end < jumper->ends + jumper->question.target_count; end++) {
        least = cost_min(least, end->entry + atlas_estimate(jumper->question.space, cell, end->cell));
    }
    return least;
}

static inline void take_offer(Jumper *jumper, JumpPoint point) {
    uint32_t *slot = slot_of(jumper, point.cell);
    if (*slot && jumper->points[*slot - 1].cost <= point.cost) {
        return;
    }
    point.estimate = *slot ? jumper->points[*slot - 1].estimate : estimate(jumper, point.cell);
    const Cost key = point.cost + point.estimate;
    if (key >= jumper->bound || jumper->failed) {
        return;
    }
    *slot = *slot ? *slot : ++jumper->point_count;
    jumper->points[*slot - 1] = point;
    heap_push(&jumper->heap,
              (HeapEntry){cost_min(point.estimate >> TIE_COARSENESS, UINT32_MAX) << 32U | (*slot - 1), key});
    jumper->failed = !heap_reserve(&jumper->heap, 1) || (jumper->point_count == room_for_points(jumper->slot_bits) &&
                                                         !make_room(jumper, jumper->slot_bits + 2));
}

void jumper_take_offers(Jumper *jumper) {
    for (const JumpPoint *point = jumper->offers; point < jumper->offers + jumper->offer_count; point++) {
        take_offer(jumper, *point);
    }
    jumper->offer_count = 0;
}

bool jumper_make_table(Jumper *jumper) {
    return make_room(jumper, FIRST_SLOT_BITS) && heap_reserve(&jumper->heap, room_for_points(FIRST_SLOT_BITS) / 2);
}

const JumpPoint *jumper_point_at(const Jumper *jumper, Cell cell) {
    const uint32_t slot = *slot_of(jumper, cell);
    return slot ? &jumper->points[slot - 1] : NULL;
}

size_t jumper_bytes(const Jumper *jumper) {
    const size_t points = jumper->slots ? room_for_points(jumper->slot_bits) : 0;
    return points * (sizeof(JumpPoint) + SLOTS_PER_POINT * sizeof(uint32_t)) +
           jumper->heap.capacity * sizeof(HeapEntry);
}
