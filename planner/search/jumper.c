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

#include "planner/search/jump_rims.h"
#include "planner/search/jump_runs.h"

#include <string.h>

/* A straight run is long sooner if tiles take long to derive. */
enum { LONG_RUN_TILES = 32, LONG_RUN_WORK = 8192 };
enum { WORK_PER_POINT = 6, CELLS_PER_WORK = 256 };

#define NO_PARENT UINT32_MAX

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
        jumper_expand_rim(jumper, &point, index);
    } else {
        const uint32_t weight = moves & MOVES_NEAR_SURCHARGE ? terrain_weight(terrain, point.cell) : WEIGHT_PLAIN;
        jumper_cast(jumper, &(Ray){point.cell, point.cost, 2 * weight, index},
                    headings_on(jumper, point.arrival, moves));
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
    if (!jumper->ends || !jumper->edges || !jumper_make_table(jumper)) {
        return false;
    }
    for (size_t i = 0; i < question->target_count; i++) {
        jumper->ends[i] = (JumpEnd){space->place(space, question->targets[i].node), question->targets[i].entry};
    }
    for (const Terminal *source = question->sources; source < question->sources + question->source_count; source++) {
        jumper_offer(jumper, space->place(space, source->node), source->entry, NO_PARENT, HEADING_RIDE);
    }
    jumper_take_offers(jumper);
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
        jumper_take_offers(jumper);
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

void jumper_free(Jumper *jumper) {
    free(jumper->ends);
    free(jumper->points);
    free(jumper->slots);
    free(jumper->heap.entries);
    free(jumper->edges);
}
