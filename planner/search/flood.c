/* A cell's word is twice its cost, and odd until it has been expanded. A lift may cost less than a unit or more than
 * the ring holds: its cell then joins the bucket in hand, or is put back each time that the ring comes round too early.
 */
#include "planner/search/flood.h"

enum { CELLS_PER_WORK = 3 };

static inline uint64_t *word_at(const Flood *flood, Cell cell) {
    return flood->words + (cell.y + 1) * flood->stride + cell.x + 1;
}

Cost flood_cost(const Flood *flood, Cell cell) {
    return cost_min(*word_at(flood, cell) / 2, COST_INFINITE);
}

__attribute__((noinline)) static bool grow(Flood *flood, FloodBucket *bucket) {
    const size_t before = bucket->capacity;
    Cell *cells = array_grow(bucket->cells, bucket->count, &bucket->capacity, sizeof *cells);
    bucket->cells = cells ? cells : bucket->cells;
    flood->bytes += (bucket->capacity - before) * sizeof *cells;
    return cells != NULL;
}

static inline bool file(Flood *flood, Cell cell, Cost cost) {
    FloodBucket *bucket = &flood->ring[cost_min(cost / COST_UNIT, flood->level + FLOOD_RING - 1) % FLOOD_RING];
    if (bucket->count == bucket->capacity && !grow(flood, bucket)) {
        return false;
    }
    bucket->cells[bucket->count++] = cell;
    *word_at(flood, cell) = 2 * cost + 1;
    flood->waiting++;
    return true;
}

bool flood_begin(Flood *flood, const GridSpace *space, Cell root) {
    const Rect bounds = rect_grow(grid_bounds(space->terrain->grid), 1);
    const size_t bytes = rect_cells(bounds) * sizeof *flood->words;
    if (!flood->words) {
        flood->words = malloc(bytes);
        flood->edges = malloc(space->space.max_degree * sizeof(Edge));
        flood->stride = bounds.x1 - bounds.x0 + 1;
        flood->bytes = bytes;
    }
    if (!flood->words || !flood->edges) {
        return false;
    }
    memset(flood->words, UINT8_MAX, bytes);
    for (size_t i = 0; i < FLOOD_RING; i++) {
        flood->ring[i].count = 0;
    }
    flood->waiting = flood->taken = flood->level = 0;
    return file(flood, root, 0);
}

__attribute__((noinline)) static bool follow_edges(Flood *flood, const GridSpace *floor, EdgeSide side, Cell cell,
                                                   Cost cost) {
    const Space *space = &floor->space;
    const uint32_t count = space->edges(space, grid_space_node(floor, cell), side, flood->edges);
    for (const Edge *edge = flood->edges; edge < flood->edges + count; edge++) {
        const Cell to = space->place(space, edge->node);
        if (cost + edge->cost < flood_cost(flood, to) && !file(flood, to, cost + edge->cost)) {
            return false;
        }
    }
    return true;
}

/* Most cells have only plain steps. Which of those gain is hard to predict, so they are picked out without a branch. */
static inline bool expand(Flood *flood, const GridSpace *space, EdgeSide side, Cell cell) {
    uint64_t *word = word_at(flood, cell);
    const Cost cost = *word / 2;
    if (*word % 2 == 0 || cost >= (flood->level + 1) * COST_UNIT) {
        return *word % 2 == 0 || file(flood, cell, cost);
    }
    --*word;
    const uint32_t moves = terrain_moves(space->terrain, cell);
    if (moves & (MOVES_IRREGULAR | MOVES_NEAR_SURCHARGE)) {
        return follow_edges(flood, space, side, cell, cost);
    }
    uint32_t gaining = 0;
#pragma GCC unroll 8
    for (uint32_t heading = HEADING_COUNT; heading-- > 0;) {
        const Cell step = HEADING_STEP[heading];
        gaining = 2 * gaining +
                  (2 * (cost + cost_of_step(heading, 2 * WEIGHT_PLAIN)) + 1 < word[step.y * flood->stride + step.x]);
    }
    for (gaining &= ~moves & ((1U << space->moves) - 1); gaining; gaining &= gaining - 1) {
        const uint32_t heading = (uint32_t)__builtin_ctz(gaining);
        if (!file(flood, cell_step(cell, heading, 1), cost + cost_of_step(heading, 2 * WEIGHT_PLAIN))) {
            return false;
        }
    }
    return true;
}

SearchResult flood_reach(Flood *flood, const GridSpace *space, EdgeSide side, Cell target, int64_t *work) {
    int64_t left = *work * CELLS_PER_WORK;
    while (flood->waiting && flood_cost(flood, target) >= flood->level * COST_UNIT && left > 0) {
        FloodBucket *bucket = &flood->ring[flood->level % FLOOD_RING];
        for (; flood->taken < bucket->count && left > 0; left--, flood->waiting--) {
            if (!expand(flood, space, side, bucket->cells[flood->taken++])) {
                return SEARCH_NO_MEMORY;
            }
        }
        if (flood->taken == bucket->count) {
            bucket->count = flood->taken = 0;
            flood->level++;
            left--;
        }
    }
    *work = left / CELLS_PER_WORK;
    return left > 0 ? SEARCH_FOUND : SEARCH_PAUSED;
}

void flood_free(Flood *flood) {
    free(flood->words);
    free(flood->edges);
    for (size_t i = 0; i < FLOOD_RING; i++) {
        free(flood->ring[i].cells);
    }
}
