/* The points that a jumper has found, by cell and by urgency. Private to the jumper. */
#pragma once

#include "planner/search/jumper.h"

/* For a jumper that has none yet. False without memory. */
bool jumper_make_table(Jumper *jumper);

/* NULL if it has none there, or the offer of one still waits. */
const JumpPoint *jumper_point_at(const Jumper *jumper, Cell cell);

/* Keeps and queues those that are better than what it knows. Without memory it sets `failed`. */
void jumper_take_offers(Jumper *jumper);

/* Offers wait a little, so that their landmarks are fetched from memory side by side. */
static inline void jumper_offer(Jumper *jumper, Cell cell, Cost cost, uint32_t parent, uint32_t arrival) {
    if (jumper->question.space->atlas) {
        __builtin_prefetch(atlas_distances(jumper->question.space->atlas, cell));
    }
    jumper->offers[jumper->offer_count++] = (JumpPoint){cell, cost, 0, parent, (uint8_t)arrival, false};
    jumper->offered++;
    if (jumper->offer_count == JUMPER_OFFERS) {
        jumper_take_offers(jumper);
    }
}
