/* The baseline: A* from scratch, tuned with flat arrays, move masks, integer keys and ties toward the larger g. */
#include "tests/bench/contender.h"
#include "tests/bench/heap.h"

#include <stdlib.h>

enum { STRAIGHT = 2378, DIAGONAL = 3363 };

typedef struct {
    uint32_t g, stamp;
} Label;

/* Rows are a power of two apart, with a closed border. */
typedef struct {
    int32_t shift, offsets[HEADING_COUNT];
    uint8_t *is_open, *moves, *came_by;
    uint8_t *weights; /* whole costs, or NULL if all are 1 */
    Label *labels;
    Heap heap;
    uint32_t stamp;
    Cell goal;
} Planner;

static int32_t index_of(const Planner *planner, Cell cell) {
    return ((cell.y + 1) << planner->shift) + cell.x + 1;
}

static Cell cell_of(const Planner *planner, int32_t index) {
    return (Cell){(index & ((1 << planner->shift) - 1)) - 1, (index >> planner->shift) - 1};
}

static void derive_moves(Planner *planner, Rect area) {
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            const uint8_t *here = &planner->is_open[index_of(planner, cell)];
            uint32_t moves = 0;
            for (uint32_t heading = 0; *here && heading < HEADING_COUNT; heading++) {
                const int32_t across = HEADING_STEP[heading].x;
                const int32_t both = planner->offsets[heading];
                moves |= (uint32_t)(here[both] & here[across] & here[both - across]) << heading;
            }
            planner->moves[index_of(planner, cell)] = (uint8_t)moves;
        }
    }
}

static void *open_planner(const Floor *floor) {
    Planner *planner = must_allocate(1, sizeof *planner);
    while (1 << planner->shift < floor->width + 2) {
        planner->shift++;
    }
    const size_t cells = (size_t)(floor->height + 2) << planner->shift;
    planner->is_open = must_allocate(cells, 1);
    planner->moves = must_allocate(cells, 1);
    planner->weights = must_allocate(cells, 1);
    bool has_costs = false;
    planner->came_by = must_allocate(cells, 1);
    planner->labels = must_allocate(cells, sizeof(Label));
    planner->heap.entries = must_allocate(cells * HEADING_COUNT, sizeof(Open));
    for (size_t heading = 0; heading < HEADING_COUNT; heading++) {
        planner->offsets[heading] = HEADING_STEP[heading].y * (1 << planner->shift) + HEADING_STEP[heading].x;
    }
    for (int32_t i = 0; i < floor->width * floor->height; i++) {
        const Cell cell = {i % floor->width, i / floor->width};
        planner->is_open[index_of(planner, cell)] = floor_is_open(floor, cell);
        planner->weights[index_of(planner, cell)] = (uint8_t)floor_at(floor, cell)->cost;
        has_costs |= floor_at(floor, cell)->cost > 1;
    }
    if (!has_costs) {
        free(planner->weights);
        planner->weights = NULL;
    }
    derive_moves(planner, (Rect){0, 0, floor->width - 1, floor->height - 1});
    return planner;
}

static void reach(Planner *planner, int32_t index, uint32_t g, uint32_t heading) {
    Label *label = &planner->labels[index];
    if (label->stamp != planner->stamp || g < label->g) {
        const Cell cell = cell_of(planner, index);
        const int32_t dx = abs(cell.x - planner->goal.x);
        const int32_t dy = abs(cell.y - planner->goal.y);
        const uint32_t h = (uint32_t)(STRAIGHT * max_i32(dx, dy) + (DIAGONAL - STRAIGHT) * min_i32(dx, dy));
        *label = (Label){g, planner->stamp};
        planner->came_by[index] = (uint8_t)heading;
        heap_add(&planner->heap, (Open){(uint64_t)(g + h) << 32U | ~g, index});
    }
}

static size_t trace(const Planner *planner, int32_t index, Cell *points) {
    size_t count = 0;
    for (; planner->labels[index].g; index -= planner->offsets[planner->came_by[index]]) {
        points[count++] = cell_of(planner, index);
    }
    points[count++] = cell_of(planner, index);
    for (size_t i = 0; i < count / 2; i++) {
        const Cell point = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = point;
    }
    return count;
}

static size_t first_plan(void *context, Cell start, Cell goal, Cell *points) {
    Planner *planner = context;
    const int32_t wanted = index_of(planner, goal);
    const uint8_t *weights = planner->weights;
    planner->goal = goal;
    planner->stamp++;
    planner->heap.size = 0;
    if (planner->is_open[wanted] && planner->is_open[index_of(planner, start)]) {
        reach(planner, index_of(planner, start), 0, 0);
    }
    while (planner->heap.size) {
        const Open top = heap_take_least(&planner->heap);
        const uint32_t g = planner->labels[top.index].g;
        if (top.index == wanted) {
            return trace(planner, wanted, points);
        }
        for (uint32_t moves = (uint32_t)top.key == ~g ? planner->moves[top.index] : 0; moves; moves &= moves - 1) {
            const uint32_t heading = (uint32_t)__builtin_ctz(moves);
            const int32_t next = top.index + planner->offsets[heading];
            const uint32_t step = heading < HEADING_STRAIGHT_COUNT ? STRAIGHT : DIAGONAL;
            reach(planner, next, g + (weights ? step * (weights[top.index] + weights[next]) / 2 : step), heading);
        }
    }
    return 0;
}

static size_t replan(void *context, Cell position, const Edit *edits, size_t count, Cell *points) {
    Planner *planner = context;
    for (size_t i = 0; i < count; i++) {
        const Rect area = edits[i].area;
        for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
            for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
                planner->is_open[index_of(planner, cell)] = !edits[i].blocked;
            }
        }
        derive_moves(planner, rect_grow(area, 1));
    }
    return first_plan(planner, position, planner->goal, points);
}

static void close_planner(void *context) {
    Planner *planner = context;
    free(planner->is_open);
    free(planner->moves);
    free(planner->came_by);
    free(planner->weights);
    free(planner->labels);
    free(planner->heap.entries);
    free(planner);
}

const Contender FRESH_A_STAR = {"fresh A*", open_planner, first_plan, replan, close_planner};
