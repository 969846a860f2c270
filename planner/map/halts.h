/* Where a straight run across one tile must halt, as bits, so that a search can jump over the cells between. */
#pragma once

#include "planner/map/layer.h"

/* One row of a tile for a run along x, or one column for a run along y. Bit i is its cell i. */
typedef struct {
    uint32_t ends;  /* the next cell is closed */
    uint32_t turns; /* a cheapest way may turn here, just past a corner or at a rim; or the cell is closed */
} LaneHalts;

/* By the straight heading of the run. */
typedef struct {
    LaneHalts
        crossing[HEADING_STRAIGHT_COUNT]; /* bit i is lane i, by the first halt of a run from the edge; `ends` is any */
    LaneHalts lanes[HEADING_STRAIGHT_COUNT][TILE_SIDE];
} TileHalts;

/* `closed` is the tile's rows with a border of one cell all round, from the low bit up. `rims` is without one. */
void halts_derive(const uint64_t closed[TILE_SIDE + 2], const uint32_t rims[TILE_SIDE], TileHalts *halts);

/* Straight headings go along +x, -x, +y and -y. */
static inline bool heading_is_along_y(uint32_t heading) {
    return heading & 2U;
}

static inline bool heading_descends(uint32_t heading) {
    return heading & 1U;
}

static inline uint32_t heading_along_x(uint32_t diagonal) {
    return HEADING_STEP[diagonal].x < 0;
}

static inline uint32_t heading_along_y(uint32_t diagonal) {
    return 2U + (HEADING_STEP[diagonal].y < 0);
}

static inline uint32_t halts_of(LaneHalts lane) {
    return lane.ends | lane.turns;
}

/* The first of these halts, which are not none, that a run meets. */
static inline int32_t halts_first(uint32_t halts, uint32_t heading) {
    return heading_descends(heading) ? TILE_MASK - __builtin_clz(halts) : __builtin_ctz(halts);
}

/* Whether that one is among `turns`, which are some of the halts. */
static inline bool halts_begin_with(uint32_t halts, uint32_t turns, uint32_t heading) {
    return heading_descends(heading) ? turns > (halts ^ turns) : (turns & halts & -halts) != 0;
}

/* Those of a lane's halts that lie ahead of its cell `place`. */
static inline uint32_t halts_after(uint32_t halts, uint32_t heading, int32_t place) {
    const uint32_t at = 1U << (uint32_t)place;
    return halts & (heading_descends(heading) ? at - 1 : ~(2 * at - 1));
}
