/* Jump point search (Harabor and Grastien, 2011), on bit rows and without points where a run branches (2014).
 *
 * A *trunk* is a diagonal run, and its *branches* go along its two axes. With 4 moves a trunk goes along y, and its
 * branches both ways along x. Of equally cheap ways to a cell, one whose last step is a branch's is enough. On even
 * floor that leaves a branch no reason to turn but a corner, and a trunk none but to branch.
 *
 * It departs from the papers in three ways. The branches of a trunk cross each tile together, as one word. A long run
 * stops at a point of its own, so that the estimate decides whether it goes on. And runs halt at the rim of a cost, a
 * one-way zone or a lift, where steps are weighed one by one (compare Carlson and others, 2023). */
#include "planner/search/jumper.h"

#include <string.h>

/* A trunk is long sooner if its branches find points, and a straight run if tiles take long to derive. */
enum { LONG_TRUNK = 64, STEPS_PER_OFFER = 16, LONG_RUN_TILES = 32, LONG_RUN_WORK = 8192 };
enum { FIRST_SLOT_BITS = 10, SLOTS_PER_POINT = 4, TIE_COARSENESS = 16 };
enum { WORK_PER_POINT = 6, CELLS_PER_WORK = 256 };

#define NO_PARENT UINT32_MAX

/* The cells that one point reaches in one heading and its branches, all of one weight. */
typedef struct {
    Cell origin;
    Cost base; /* so that the first step is priced like the others; it may have wrapped */
    uint32_t weight_sum, parent;
} Ray;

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

static void take_offers(Jumper *jumper) {
    for (const JumpPoint *point = jumper->offers; point < jumper->offers + jumper->offer_count; point++) {
        take_offer(jumper, *point);
    }
    jumper->offer_count = 0;
}

/* Offers wait a little, so that their landmarks are fetched from memory side by side. */
static inline void offer(Jumper *jumper, Cell cell, Cost cost, uint32_t parent, uint32_t arrival) {
    if (jumper->question.space->atlas) {
        __builtin_prefetch(atlas_distances(jumper->question.space->atlas, cell));
    }
    jumper->offers[jumper->offer_count++] = (JumpPoint){cell, cost, 0, parent, (uint8_t)arrival, false};
    jumper->offered++;
    if (jumper->offer_count == JUMPER_OFFERS) {
        take_offers(jumper);
    }
}

static inline void reach(Jumper *jumper, const Ray *ray, Cell cell, uint32_t arrival) {
    offer(jumper, cell, ray->base + cost_of_run(ray->origin, cell, moves_of(jumper), ray->weight_sum), ray->parent,
          arrival);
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
static void cast(Jumper *jumper, const Ray *ray, uint32_t headings) {
#pragma GCC unroll 8
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        if (headings >> heading & 1U && heading < HEADING_STRAIGHT_COUNT && is_branch(jumper, heading)) {
            run_branch(jumper, ray, heading);
        } else if (headings >> heading & 1U && heading >= HEADING_STRAIGHT_COUNT / 2) {
            run_trunk(jumper, ray, heading);
        }
    }
}

static inline uint32_t turned(uint32_t heading, uint32_t eighths) {
    return 1U << HEADING_AT_EIGHTH[(HEADING_EIGHTHS[heading] + eighths) % HEADING_COUNT];
}

/* The headings that a cheapest way may leave an even cell in. A corner shows as a barred step aslant and back. */
static inline uint32_t headings_on(const Jumper *jumper, uint32_t arrival, uint32_t moves) {
    const uint32_t open = ~moves & ((1U << moves_of(jumper)) - 1);
    if (arrival == HEADING_RIDE) {
        return open;
    }
    uint32_t headings = 1U << arrival;
    if (is_branch(jumper, arrival)) {
        headings |= moves & turned(arrival, 3) ? turned(arrival, 2) | turned(arrival, 1) : 0;
        headings |= moves & turned(arrival, 5) ? turned(arrival, 6) | turned(arrival, 7) : 0;
    } else {
        headings |= 1U << branch_of(arrival, false) | 1U << branch_of(arrival, true);
    }
    return headings & open;
}

static Cost step_cost(const Jumper *jumper, Cell from, uint32_t heading) {
    return grid_space_step_cost(jumper->question.space, from, heading, jumper->question.side);
}

/* Whether the cell before a point has a better way to `to` than through the point, which costs `onwards` from there. */
static bool has_shortcut(const Jumper *jumper, const JumpPoint *point, Cell to, Cost onwards) {
    const Cell before = cell_step(point->cell, point->arrival, -1);
    const uint32_t leaving = cell_heading(point->cell, to);
    if (leaving == point->arrival || cell_equal(before, to)) {
        return leaving != point->arrival;
    }
    const uint32_t towards = cell_heading(before, to);
    const uint32_t first = towards == point->arrival || towards >= moves_of(jumper) ? leaving : towards;
    const Cell middle = cell_step(before, first, 1);
    const uint32_t last = cell_equal(middle, to) ? first : cell_heading(middle, to);
    Cost cost = step_cost(jumper, before, first);
    cost += cost == COST_INFINITE || cell_equal(middle, to) ? 0 : step_cost(jumper, middle, last);
    const bool wins_ties = is_branch(jumper, last) && !is_branch(jumper, leaving);
    return cost < step_cost(jumper, before, point->arrival) + onwards + wins_ties;
}

/* Whether a known point gets to `to` as cheaply with a branch's step. Trunks side by side would repeat each other.
 */
static bool has_rival(const Jumper *jumper, Cell to, uint32_t trunk, Cost cost) {
    const uint32_t headings[] = {branch_of(trunk, false), branch_of(trunk, true)};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        const Cell from = cell_step(to, headings[i], -1);
        const uint32_t slot = *slot_of(jumper, from);
        if (slot && jumper->points[slot - 1].cost + step_cost(jumper, from, headings[i]) <= cost) {
            return true;
        }
    }
    return false;
}

static void expand_rim(Jumper *jumper, const JumpPoint *point, uint32_t index) {
    const GridSpace *space = jumper->question.space;
    const uint32_t count =
        space->space.edges(&space->space, grid_space_node(space, point->cell), jumper->question.side, jumper->edges);
    jumper->effort.rims++;
    for (const Edge *edge = jumper->edges; edge < jumper->edges + count; edge++) {
        const uint32_t heading = edge->heading;
        const Cost cost = point->cost + edge->cost;
        const Cell to = heading == HEADING_RIDE ? space->space.place(&space->space, edge->node)
                                                : cell_step(point->cell, heading, 1);
        if (terrain_moves(space->terrain, to) & MOVES_RIM) {
            offer(jumper, to, cost, index, heading);
        } else if ((point->arrival == HEADING_RIDE || !has_shortcut(jumper, point, to, edge->cost)) &&
                   (is_branch(jumper, heading) || !has_rival(jumper, to, heading, cost))) {
            const uint32_t weight_sum = 2 * terrain_weight(space->terrain, to);
            cast(jumper, &(Ray){point->cell, cost - cost_of_step(heading, weight_sum), weight_sum, index},
                 1U << heading);
        }
    }
}

static void expand(Jumper *jumper, uint32_t index) {
    const JumpPoint point = jumper->points[index];
    const SearchOptions *options = &jumper->question.options;
    jumper->points[index].is_expanded = true;
    jumper->effort.expanded++;
    if (options->observer) {
        options->observer(options->context,
                          &(SearchStep){point.cell, COST_INFINITE, point.cost, point.cost + point.estimate, true});
    }
    for (const JumpEnd *end = jumper->ends; end < jumper->ends + jumper->question.target_count; end++) {
        if (cell_equal(end->cell, point.cell) && point.cost + end->entry < jumper->bound) {
            jumper->bound = point.cost + end->entry;
            jumper->last = index + 1;
            jumper->kept = 0;
        }
    }
    size_t next = 0;
    const Cost rest = tail_rest(&jumper->question.tail, point.cell, &next);
    if (point.cost + rest < jumper->bound) {
        jumper->bound = point.cost + rest;
        jumper->last = index + 1;
        jumper->kept = next + 1;
    }
    if (rest < COST_INFINITE || point.cost + point.estimate >= jumper->bound) {
        return;
    }
    Terrain *terrain = jumper->question.space->terrain;
    const uint32_t moves = terrain_moves(terrain, point.cell);
    if (moves & MOVES_RIM) {
        expand_rim(jumper, &point, index);
    } else {
        const uint32_t weight = moves & MOVES_NEAR_SURCHARGE ? terrain_weight(terrain, point.cell) : WEIGHT_PLAIN;
        cast(jumper, &(Ray){point.cell, point.cost, 2 * weight, index}, headings_on(jumper, point.arrival, moves));
    }
}

bool jumper_begin(Jumper *jumper, const JumpQuestion *question) {
    const Space *space = &question->space->space;
    *jumper = (Jumper){.question = *question,
                       .ends = malloc(question->target_count * sizeof(JumpEnd)),
                       .long_run_tiles = min_i32(
                           1 + (int32_t)(LONG_RUN_WORK / terrain_tile_work(question->space->terrain)), LONG_RUN_TILES),
                       .bound = question->options.ceiling,
                       .edges = malloc(space->max_degree * sizeof(Edge))};
    if (!jumper->ends || !jumper->edges || !make_room(jumper, FIRST_SLOT_BITS) ||
        !heap_reserve(&jumper->heap, room_for_points(FIRST_SLOT_BITS) / 2)) {
        return false;
    }
    for (size_t i = 0; i < question->target_count; i++) {
        jumper->ends[i] = (JumpEnd){space->place(space, question->targets[i].node), question->targets[i].entry};
    }
    for (const Terminal *source = question->sources; source < question->sources + question->source_count; source++) {
        offer(jumper, space->place(space, source->node), source->entry, NO_PARENT, HEADING_RIDE);
    }
    take_offers(jumper);
    return !jumper->failed;
}

SearchResult jumper_step(Jumper *jumper, int64_t *work) {
    Heap *heap = &jumper->heap;
    if (jumper->failed || !heap->count || heap->entries->key >= jumper->bound) {
        return jumper->failed ? SEARCH_NO_MEMORY : jumper->last ? SEARCH_FOUND : SEARCH_NO_BETTER;
    }
    const uint32_t index = (uint32_t)heap->entries->rank;
    const uint64_t covered = jumper->effort.covered;
    heap_pop(heap);
    if (!jumper->points[index].is_expanded) {
        expand(jumper, index);
        take_offers(jumper);
    }
    heap_settle(heap);
    *work -= WORK_PER_POINT + (int64_t)(jumper->effort.covered - covered) / CELLS_PER_WORK;
    return SEARCH_PAUSED;
}

/* Writes the legs that end at a point, backwards from `end`. Returns the first of them. */
static Edge *write_legs(const Jumper *jumper, const JumpPoint *point, Edge *end) {
    const GridSpace *space = jumper->question.space;
    const JumpPoint *parent = point->parent == NO_PARENT ? NULL : &jumper->points[point->parent];
    const Cost cost = point->cost - (parent ? parent->cost : 0);
    *--end = (Edge){grid_space_node(space, point->cell), point->arrival, cost};
    if (parent && is_branch(jumper, point->arrival) && point->cell.x != parent->cell.x &&
        point->cell.y != parent->cell.y) {
        const uint32_t slant = cell_heading(parent->cell, point->cell);
        const uint32_t trunk = slant < space->moves ? slant : heading_along_y(slant);
        const Cell fork = cell_step(parent->cell, trunk, steps_to_fork(parent->cell, trunk, point->cell));
        const Cost branch_cost = cost_of_run(fork, point->cell, space->moves, 2 * terrain_weight(space->terrain, fork));
        end->cost = branch_cost;
        *--end = (Edge){grid_space_node(space, fork), trunk, cost - branch_cost};
    }
    return end;
}

/* Returns their number. */
static size_t write_tail(const Jumper *jumper, Edge *legs) {
    size_t count = 0;
    Cell from = jumper->points[jumper->last - 1].cell;
    for (size_t i = jumper->kept; i-- > 0;) {
        const Cell to = jumper->question.tail.points[i].cell;
        legs[count] = (Edge){grid_space_node(jumper->question.space, to), HEADING_KEPT,
                             cost_on_open_floor(from, to, HEADING_COUNT)};
        count += !cell_equal(from, to);
        from = to;
    }
    return count;
}

Edge *jumper_legs(const Jumper *jumper, size_t *count) {
    size_t most = 0;
    for (uint32_t index = jumper->last - 1; index != NO_PARENT; index = jumper->points[index].parent) {
        most += 2;
    }
    Edge *legs = malloc((most + jumper->kept) * sizeof *legs);
    if (legs) {
        Edge *first = legs + most;
        for (uint32_t index = jumper->last - 1; index != NO_PARENT; index = jumper->points[index].parent) {
            first = write_legs(jumper, &jumper->points[index], first);
        }
        *count = (size_t)(legs + most - first);
        memmove(legs, first, *count * sizeof *legs);
        *count += write_tail(jumper, legs + *count);
    }
    return legs;
}

size_t jumper_bytes(const Jumper *jumper) {
    const size_t points = jumper->slots ? room_for_points(jumper->slot_bits) : 0;
    return points * (sizeof(JumpPoint) + SLOTS_PER_POINT * sizeof(uint32_t)) +
           jumper->heap.capacity * sizeof(HeapEntry);
}

void jumper_free(Jumper *jumper) {
    free(jumper->ends);
    free(jumper->points);
    free(jumper->slots);
    free(jumper->heap.entries);
    free(jumper->edges);
}
