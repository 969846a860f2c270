#pragma once

#include "planner/map/geometry.h"

#include <stdlib.h>

/* Costs are integers, so that equal routes compare equal and the heuristic is exactly consistent. */
typedef uint64_t Cost;

/* A cell's cost factor in hundredths. */
enum { WEIGHT_PLAIN = 100, WEIGHT_MAX = 25500 };

/* A step costs one of these times the sum of its two cells' weights. Their ratio is within 1e-11 of sqrt(2). */
enum { STEP_STRAIGHT = 195025, STEP_DIAGONAL = 275807 };

/* One straight step over plain cells: a cost of 1 to the user. */
#define COST_UNIT ((Cost)STEP_STRAIGHT * 2 * WEIGHT_PLAIN)

/* Above the dearest route on the largest grid, and small enough that a sum of three cannot wrap. */
#define COST_INFINITE (((Cost)1 << 62U) - 1)

static inline Cost cost_min(Cost a, Cost b) {
    return a < b ? a : b;
}

static inline Cost cost_of_step(uint32_t heading, uint32_t weight_sum) {
    return (Cost)(heading < HEADING_STRAIGHT_COUNT ? STEP_STRAIGHT : STEP_DIAGONAL) * weight_sum;
}

/* The least cost between two cells on an empty floor where each weighs half of `weight_sum`. */
static inline Cost cost_of_run(Cell a, Cell b, uint32_t moves, uint32_t weight_sum) {
    const int32_t dx = abs(a.x - b.x);
    const int32_t dy = abs(a.y - b.y);
    const Cost saving = moves == HEADING_COUNT ? 2 * STEP_STRAIGHT - STEP_DIAGONAL : 0;
    return (STEP_STRAIGHT * (Cost)(dx + dy) - saving * (Cost)min_i32(dx, dy)) * weight_sum;
}

/* Octile distance, or Manhattan with 4 moves. */
static inline Cost cost_on_open_floor(Cell a, Cell b, uint32_t moves) {
    return cost_of_run(a, b, moves, 2 * WEIGHT_PLAIN);
}
