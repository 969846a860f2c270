#include "planner/map/halts.h"

/* Both words of each lane, as two squares of bits that are mirrored in their diagonals. */
static void transpose(LaneHalts lanes[TILE_SIDE]) {
    uint32_t low = UINT16_MAX;
#pragma GCC unroll 5
    for (uint32_t half = TILE_SIDE / 2; half; half /= 2, low ^= low << half) {
#pragma GCC unroll 16
        for (uint32_t first = 0; first < TILE_SIDE; first += 2 * half) {
            for (uint32_t i = first; i < first + half; i++) {
                const uint32_t ends = (lanes[i].ends >> half ^ lanes[i + half].ends) & low;
                const uint32_t turns = (lanes[i].turns >> half ^ lanes[i + half].turns) & low;
                lanes[i] = (LaneHalts){lanes[i].ends ^ ends << half, lanes[i].turns ^ turns << half};
                lanes[i + half] = (LaneHalts){lanes[i + half].ends ^ ends, lanes[i + half].turns ^ turns};
            }
        }
    }
}

/* From lanes that lie across the run, in the order that it meets them. */
static inline LaneHalts first_across(const LaneHalts across[TILE_SIDE], uint32_t heading) {
    LaneHalts first = {0, 0};
    for (size_t i = 0; i < TILE_SIDE; i++) {
        const LaneHalts met = across[heading_descends(heading) ? TILE_MASK - i : i];
        first = (LaneHalts){first.ends | halts_of(met), first.turns | (met.turns & ~first.ends)};
    }
    return first;
}

/* From the run's own lanes. */
static inline LaneHalts first_along(const LaneHalts lanes[TILE_SIDE], uint32_t heading) {
#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)
    static const uint32_t BITS[TILE_SIDE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                             FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
    uint32_t halting = 0;
    uint32_t turning = 0;
    for (size_t i = 0; i < TILE_SIDE; i++) {
        const uint32_t halts = halts_of(lanes[i]);
        halting |= BITS[i] & -(uint32_t)(halts != 0);
        turning |= BITS[i] & -(uint32_t)halts_begin_with(halts, lanes[i].turns, heading);
    }
    return (LaneHalts){halting, turning};
}

/* A run has passed a corner where a cell beside it is open, and the one before that is closed. */
void halts_derive(const uint64_t closed[TILE_SIDE + 2], const uint32_t rims[TILE_SIDE], TileHalts *halts) {
    uint32_t west[TILE_SIDE + 2];
    uint32_t own[TILE_SIDE + 2];
    uint32_t east[TILE_SIDE + 2];
    for (size_t y = 0; y < TILE_SIDE + 2; y++) {
        west[y] = (uint32_t)closed[y];
        own[y] = (uint32_t)(closed[y] >> 1U);
        east[y] = (uint32_t)(closed[y] >> 2U);
    }
    for (size_t y = 0; y < TILE_SIDE; y++) {
        const size_t up = y;
        const size_t row = y + 1;
        const size_t down = y + 2;
        const uint32_t odd = rims[y] | own[row];
        halts->lanes[0][y] = (LaneHalts){east[row], odd | (west[up] & ~own[up]) | (west[down] & ~own[down])};
        halts->lanes[1][y] = (LaneHalts){west[row], odd | (east[up] & ~own[up]) | (east[down] & ~own[down])};
        halts->lanes[2][y] = (LaneHalts){own[down], odd | (west[up] & ~west[row]) | (east[up] & ~east[row])};
        halts->lanes[3][y] = (LaneHalts){own[up], odd | (west[down] & ~west[row]) | (east[down] & ~east[row])};
    }
    halts->crossing[0] = first_along(halts->lanes[0], 0);
    halts->crossing[1] = first_along(halts->lanes[1], 1);
    halts->crossing[2] = first_across(halts->lanes[2], 2);
    halts->crossing[3] = first_across(halts->lanes[3], 3);
    transpose(halts->lanes[2]);
    transpose(halts->lanes[3]);
}
