/* Seeded random numbers (SplitMix64), the same on every machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Dice;

/* From `least` to `most`, both included. */
static inline int32_t dice_roll(Dice *dice, int32_t least, int32_t most) {
    uint64_t mixed = dice->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27U) * UINT64_C(0x94d049bb133111eb);
    return most > least ? least + (int32_t)((mixed ^ mixed >> 31U) % ((uint64_t)(most - least) + 1)) : least;
}

static inline bool dice_percent(Dice *dice, int32_t chance) {
    return dice_roll(dice, 1, 100) <= chance;
}
