/* A jumper's runs over even floor. Private to the jumper. */
#pragma once

#include "planner/search/jump_points.h"

/* The cells that one point reaches in one heading and its branches, all of one weight. */
typedef struct {
    Cell origin;
    Cost base; /* so that the first step is priced like the others; it may have wrapped */
    uint32_t weight_sum, parent;
} Ray;

/* Offers the points that runs in these headings come to. The first step of each must be allowed. */
void jumper_cast(Jumper *jumper, const Ray *ray, uint32_t headings);

static inline uint32_t moves_of(const Jumper *jumper) {
    return jumper->question.space->moves;
}

static inline bool is_branch(const Jumper *jumper, uint32_t heading) {
    return heading < moves_of(jumper) / 2;
}

/* The first or second heading in which a trunk branches. */
static inline uint32_t branch_of(uint32_t trunk, bool second) {
    return trunk < HEADING_STRAIGHT_COUNT ? second : second ? heading_along_y(trunk) : heading_along_x(trunk);
}

/* Where the way from a trunk's origin to a cell leaves the trunk, in steps. Less than 1 if it is no cell of that trunk.
 */
static inline int32_t steps_to_fork(Cell origin, uint32_t trunk, Cell cell) {
    const int32_t down = (cell.y - origin.y) * HEADING_STEP[trunk].y;
    return trunk < HEADING_STRAIGHT_COUNT ? down : min_i32(down, (cell.x - origin.x) * HEADING_STEP[trunk].x);
}
