/* A cell's word is twice its cost, and odd until it has been expanded. A lift may cost less than a unit or more than
 * the ring holds: its cell then joins the bucket in hand, or is put back each time that the ring comes round too early.
 */
#include "planner/search/flood.h"

enum { CELLS_PER_WORK = 3, CELLS_AT_ONCE = 64 };

static uint32_t index_of(const Flood *flood, Cell cell) {
    return (uint32_t)((cell.y + 1) * flood->stride + cell.x + 1);
}

Cost flood_cost(const Flood *flood, Cell cell) {
    return cost_min(flood->words[index_of(flood, cell)] / 2, COST_INFINITE);
}

static bool reserve(Flood *flood, FloodBucket *bucket, size_t more) {
    while (bucket->count + more > bucket->capacity) {
        const size_t before = bucket->capacity;
        uint32_t *cells = array_grow(bucket->cells, before, &bucket->capacity, sizeof *cells);
        if (!cells) {
            return false;
        }
        bucket->cells = cells;
        flood->bytes += (bucket->capacity - before) * sizeof *cells;
    }
    return true;
}

static bool file(Flood *flood, uint32_t index, Cost cost) {
    FloodBucket *bucket = &flood->ring[cost_min(cost / COST_UNIT, flood->level + FLOOD_RING - 1) % FLOOD_RING];
    if (!reserve(flood, bucket, 1)) {
        return false;
    }
    bucket->cells[bucket->count++] = index;
    flood->words[index] = 2 * cost + 1;
    flood->waiting++;
    return true;
}

static bool allocate(Flood *flood, const GridSpace *space, Rect bounds) {
    const size_t cells = rect_cells(bounds);
    flood->words = malloc(cells * sizeof *flood->words);
    flood->moves = malloc(cells * sizeof *flood->moves);
    flood->edges = malloc(space->space.max_degree * sizeof(Edge));
    flood->stride = bounds.x1 - bounds.x0 + 1;
    flood->bytes = cells * (sizeof *flood->words + sizeof *flood->moves);
    for (size_t heading = 0; heading < HEADING_COUNT; heading++) {
        flood->offsets[heading] = HEADING_STEP[heading].y * flood->stride + HEADING_STEP[heading].x;
    }
    if (flood->moves) {
        memset(flood->moves, UINT8_MAX, cells * sizeof *flood->moves);
    }
    return flood->words && flood->moves && flood->edges;
}

bool flood_begin(Flood *flood, const GridSpace *space, Cell root) {
    const Rect bounds = rect_grow(grid_bounds(space->terrain->grid), 1);
    if (!flood->bytes && !allocate(flood, space, bounds)) {
        return false;
    }
    memset(flood->words, UINT8_MAX, rect_cells(bounds) * sizeof *flood->words);
    for (size_t i = 0; i < FLOOD_RING; i++) {
        flood->ring[i].count = 0;
    }
    flood->waiting = flood->taken = flood->level = 0;
    return file(flood, index_of(flood, root), 0);
}

/* Right for any cell, and slow. */
static bool expand(Flood *flood, const GridSpace *floor, EdgeSide side, uint32_t index) {
    const Space *space = &floor->space;
    const Cost cost = flood->words[index] / 2;
    if (cost >= (flood->level + 1) * COST_UNIT) {
        return file(flood, index, cost);
    }
    const Cell cell = {(int32_t)(index % flood->stride) - 1, (int32_t)(index / flood->stride) - 1};
    const uint32_t count = space->edges(space, grid_space_node(floor, cell), side, flood->edges);
    flood->words[index]--;
    flood->moves[index] =
        (uint16_t)(terrain_moves(floor->terrain, cell) | (MOVES_BARRED & (UINT32_MAX << floor->moves)));
    for (const Edge *edge = flood->edges; edge < flood->edges + count; edge++) {
        const Cell to = space->place(space, edge->node);
        if (cost + edge->cost < flood_cost(flood, to) && !file(flood, index_of(flood, to), cost + edge->cost)) {
            return false;
        }
    }
    return true;
}

/* Expands the cells of the bucket in hand before `end`, as long as they have only plain steps. Those lead to the next
 * two buckets, which must have room. */
static void expand_plain(Flood *flood, size_t end) {
    uint64_t *restrict words = flood->words;
    const uint32_t *cells = flood->ring[flood->level % FLOOD_RING].cells;
    FloodBucket *next = &flood->ring[(flood->level + 1) % FLOOD_RING];
    FloodBucket *after = &flood->ring[(flood->level + 2) % FLOOD_RING];
    uint32_t *next_end = next->cells + next->count;
    uint32_t *after_end = after->cells + after->count;
    const uint64_t due = 2 * (flood->level + 1) * COST_UNIT;
    const ptrdiff_t stride = flood->stride;
    size_t taken = flood->taken;
    for (; taken < end; taken++) {
        const uint32_t index = cells[taken];
        uint64_t *word = &words[index];
        const uint64_t own = *word;
        const uint32_t moves = flood->moves[index];
        if (own % 2 == 0) {
            continue;
        }
        if (own >= due || moves & (MOVES_IRREGULAR | MOVES_NEAR_SURCHARGE)) {
            break;
        }
        *word = own - 1;
        /* Which steps gain is hard to predict, so they are picked out without a branch. */
        uint32_t gaining = 0;
#pragma GCC unroll 8
        for (uint32_t heading = HEADING_COUNT; heading-- > 0;) {
            const Cell step = HEADING_STEP[heading];
            gaining =
                2 * gaining + (own + 2 * cost_of_step(heading, 2 * WEIGHT_PLAIN) < word[step.y * stride + step.x]);
        }
        for (gaining &= ~moves; gaining; gaining &= gaining - 1) {
            const uint32_t heading = (uint32_t)__builtin_ctz(gaining);
            const uint64_t offer = own + 2 * cost_of_step(heading, 2 * WEIGHT_PLAIN);
            const bool is_later = offer >= due + 2 * COST_UNIT;
            word[flood->offsets[heading]] = offer;
            *next_end = *after_end = (uint32_t)(index + flood->offsets[heading]);
            next_end += !is_later;
            after_end += is_later;
        }
    }
    flood->waiting -= taken - flood->taken + next->count + after->count;
    flood->taken = taken;
    next->count = (size_t)(next_end - next->cells);
    after->count = (size_t)(after_end - after->cells);
    flood->waiting += next->count + after->count;
}

static bool expand_some(Flood *flood, const GridSpace *space, EdgeSide side, size_t count) {
    const FloodBucket *bucket = &flood->ring[flood->level % FLOOD_RING];
    for (const size_t end = flood->taken + count; flood->taken < end;) {
        const size_t room = (end - flood->taken) * HEADING_COUNT;
        if (!reserve(flood, &flood->ring[(flood->level + 1) % FLOOD_RING], room) ||
            !reserve(flood, &flood->ring[(flood->level + 2) % FLOOD_RING], room)) {
            return false;
        }
        expand_plain(flood, end);
        if (flood->taken < end) {
            flood->waiting--;
            if (!expand(flood, space, side, bucket->cells[flood->taken++])) {
                return false;
            }
        }
    }
    return true;
}

SearchResult flood_reach(Flood *flood, const GridSpace *space, EdgeSide side, Cell target, int64_t *work) {
    while (flood->waiting && flood_cost(flood, target) >= flood->level * COST_UNIT && *work > 0) {
        FloodBucket *bucket = &flood->ring[flood->level % FLOOD_RING];
        const size_t count = cost_min(bucket->count - flood->taken, CELLS_AT_ONCE);
        if (!expand_some(flood, space, side, count)) {
            return SEARCH_NO_MEMORY;
        }
        *work -= 1 + (int64_t)count / CELLS_PER_WORK;
        if (flood->taken == bucket->count) {
            bucket->count = flood->taken = 0;
            flood->level++;
        }
    }
    return *work > 0 ? SEARCH_FOUND : SEARCH_PAUSED;
}

void flood_free(Flood *flood) {
    free(flood->words);
    free(flood->moves);
    free(flood->edges);
    for (size_t i = 0; i < FLOOD_RING; i++) {
        free(flood->ring[i].cells);
    }
}
