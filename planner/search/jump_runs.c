#include "planner/search/jump_runs.h"

/* A trunk is long sooner if its branches find points. */
enum { LONG_TRUNK = 64, STEPS_PER_OFFER = 16 };

static inline void reach(Jumper *jumper, const Ray *ray, Cell cell, uint32_t arrival) {
    jumper_offer(jumper, cell, ray->base + cost_of_run(ray->origin, cell, moves_of(jumper), ray->weight_sum),
                 ray->parent, arrival);
}

static inline Cell cell_in_lane(TileIndex index, uint32_t heading, int32_t lane, int32_t place) {
    return heading_is_along_y(heading) ? (Cell){index.column * TILE_SIDE + lane, index.row * TILE_SIDE + place}
                                       : (Cell){index.column * TILE_SIDE + place, index.row * TILE_SIDE + lane};
}

/* Takes the branches that leave a tile in these lanes on through the next tiles. */
static void sweep(Jumper *jumper, const Ray *ray, TileIndex index, uint32_t heading, uint32_t lanes) {
    Terrain *terrain = jumper->question.space->terrain;
    for (int32_t tiles = 1; lanes; tiles++) {
        index = (TileIndex){index.column + HEADING_STEP[heading].x, index.row + HEADING_STEP[heading].y};
        const TileHalts *halts = &terrain_tile_at(terrain, index)->halts;
        for (uint32_t turning = lanes & halts->crossing[heading].turns; turning; turning &= turning - 1) {
            const int32_t lane = __builtin_ctz(turning);
            const int32_t place = halts_first(halts->lanes[heading][lane].turns, heading);
            reach(jumper, ray, cell_in_lane(index, heading, lane, place), heading);
        }
        for (lanes &= ~halts->crossing[heading].ends; lanes && tiles == jumper->long_run_tiles; lanes &= lanes - 1) {
            reach(jumper, ray, cell_in_lane(index, heading, __builtin_ctz(lanes), TILE_SIDE / 2), heading);
        }
        jumper->effort.covered += TILE_SIDE;
    }
}

/* Follows the branches in one heading of so many cells of a trunk, which lie in one tile. */
__attribute__((always_inline)) static inline void branch(Jumper *jumper, const Ray *ray, const TileHalts *halts,
                                                         Cell first, int32_t cells, uint32_t trunk, uint32_t heading) {
    const bool along_y = heading_is_along_y(heading);
    const Cell step = HEADING_STEP[trunk];
    const int32_t first_lane = (along_y ? first.x : first.y) & TILE_MASK;
    const int32_t first_place = (along_y ? first.y : first.x) & TILE_MASK;
    const int32_t lowest = (along_y ? step.x : step.y) > 0 ? first_lane : first_lane + 1 - cells;
    uint32_t lanes = (uint32_t)(((UINT64_C(1) << cells) - 1) << lowest);
    for (uint32_t halting = lanes & halts->crossing[heading].ends; halting; halting &= halting - 1) {
        const int32_t lane = __builtin_ctz(halting);
        const int32_t place = first_place + (lane - first_lane) * step.x * step.y;
        const LaneHalts own = halts->lanes[heading][lane];
        const uint32_t turns = halts_after(own.turns, heading, place);
        const uint32_t ahead = turns | (own.ends & ~halts_after(UINT32_MAX, heading_opposite(heading), place));
        if (halts_begin_with(ahead, turns, heading)) {
            reach(jumper, ray, cell_in_lane(tile_index_of(first), heading, lane, halts_first(turns, heading)), heading);
        }
        lanes ^= (uint32_t)(ahead != 0) << lane;
    }
    if (lanes) {
        sweep(jumper, ray, tile_index_of(first), heading, lanes);
    }
}

/* No run halts for a target, so each is looked for on the first `steps` cells of a trunk, and on their branches. */
static void find_targets(Jumper *jumper, const Ray *ray, uint32_t trunk, int32_t steps) {
    Terrain *terrain = jumper->question.space->terrain;
    for (const JumpEnd *end = jumper->ends; end < jumper->ends + jumper->question.target_count; end++) {
        const int32_t fork = steps_to_fork(ray->origin, trunk, end->cell);
        if (fork < 1 || fork > steps) {
            continue;
        }
        const Cell from = cell_step(ray->origin, trunk, fork);
        const uint32_t heading = cell_heading(from, end->cell);
        const int32_t rest = cell_steps_between(from, end->cell);
        if (!rest) {
            reach(jumper, ray, from, trunk);
        } else if (!(terrain_moves(terrain, from) >> heading & 1U) &&
                   terrain_run(terrain, from, heading, rest).steps == rest) {
            reach(jumper, ray, end->cell, heading);
        }
    }
}

__attribute__((always_inline)) static inline void run_trunk(Jumper *jumper, const Ray *ray, uint32_t trunk) {
    int32_t steps = 0;
    SlantEnd end = SLANT_GOES_ON;
    const uint64_t offered = jumper->offered;
    while (end == SLANT_GOES_ON && (uint64_t)steps + (jumper->offered - offered) * STEPS_PER_OFFER < LONG_TRUNK) {
        const Cell first = cell_step(ray->origin, trunk, steps + 1);
        const TerrainTile *tile = terrain_tile(jumper->question.space->terrain, first);
        const int32_t cells = tile_run_aslant(tile, first, trunk, &end);
        if (cells) {
            branch(jumper, ray, &tile->halts, first, cells, trunk, branch_of(trunk, false));
            branch(jumper, ray, &tile->halts, first, cells, trunk, branch_of(trunk, true));
        }
        steps += cells;
    }
    const Cell next = cell_step(ray->origin, trunk, steps + 1);
    if (end == SLANT_MEETS_RIM || (end == SLANT_GOES_ON && terrain_is_clear(jumper->question.space->terrain, next))) {
        reach(jumper, ray, next, trunk);
    }
    jumper->effort.covered += (uint64_t)steps * 4;
    find_targets(jumper, ray, trunk, steps);
}

__attribute__((always_inline)) static inline void run_branch(Jumper *jumper, const Ray *ray, uint32_t heading) {
    const StraightRun run =
        terrain_run(jumper->question.space->terrain, ray->origin, heading, jumper->long_run_tiles * TILE_SIDE);
    const Cell last = cell_step(ray->origin, heading, run.steps);
    const Rect passed = rect_between(cell_step(ray->origin, heading, 1), last);
    for (const JumpEnd *end = jumper->ends; end < jumper->ends + jumper->question.target_count; end++) {
        if (rect_contains(passed, end->cell)) {
            reach(jumper, ray, end->cell, heading);
        }
    }
    if (!run.is_dead_end) {
        reach(jumper, ray, last, heading);
    }
    jumper->effort.covered += (uint64_t)run.steps;
}

/* Each heading gets code of its own, in which it is a constant. */
void jumper_cast(Jumper *jumper, const Ray *ray, uint32_t headings) {
#pragma GCC unroll 8
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        if (headings >> heading & 1U && heading < HEADING_STRAIGHT_COUNT && is_branch(jumper, heading)) {
            run_branch(jumper, ray, heading);
        } else if (headings >> heading & 1U && heading >= HEADING_STRAIGHT_COUNT / 2) {
            run_trunk(jumper, ray, heading);
        }
    }
}
