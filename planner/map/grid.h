/* One version of a grid map. Once built it never changes: an edit makes a new grid that shares the untouched tiles. */
#pragma once

#include "planner/map/cost.h"
#include "planner/map/layer.h"

/* The largest grid that node numbers and costs can hold. */
enum { GRID_MAX_SIDE = 100000, GRID_MAX_CELLS = 1 << 28 };

typedef enum {
    GRID_LAYOUT, /* LAYOUT_ bits, and the uploaded weight above plain */
    GRID_BLOCKS, /* not 0 under a passing obstacle */
    GRID_COSTS,  /* the weight that a delta set, or 0 */
    GRID_STATE_LAYERS,
    GRID_MOVES = GRID_STATE_LAYERS, /* derived: a bit for each barred heading, and MOVES_ bits */
    GRID_SURCHARGES,                /* derived: an open cell's weight above plain */
    GRID_LAYERS,
} GridLayer;

enum { LAYOUT_WALL = 0x8000, LAYOUT_UNKNOWN = 0x4000, LAYOUT_SURCHARGE = 0x3fff };
enum { MOVES_BARRED = 0xff, MOVES_NEAR_SURCHARGE = 0x100, MOVES_CLOSED = 0x200 };

typedef struct {
    int64_t blocked, unknown;
} CellCounts;

typedef struct {
    Refcount refs;
    int32_t width, height;
    CellCounts counts;
    Layer *layers[GRID_LAYERS];
} Grid;

/* An empty floor. Write its state layers, then call grid_finish. NULL without memory. */
Grid *grid_new(Budget *budget, int32_t width, int32_t height);

/* Counts the cells and derives the moves. False without memory. */
bool grid_finish(Grid *grid);

/* A private copy that shares all its tiles. NULL without memory. */
Grid *grid_fork(const Grid *grid);

Grid *grid_retain(Grid *grid);
void grid_release(Grid *grid);

/* Whether deltas have left blocks or costs on it. */
bool grid_has_overlay(const Grid *grid);

/* The cost of driving straight ahead, or COST_INFINITE if a step is barred. */
Cost grid_leg_cost(const Grid *grid, Cell from, uint32_t heading, int32_t steps);

static inline Budget *grid_budget(const Grid *grid) {
    return grid->layers[GRID_LAYOUT]->budget;
}

static inline Rect grid_bounds(const Grid *grid) {
    return (Rect){0, 0, grid->width - 1, grid->height - 1};
}

static inline bool grid_is_open(const Grid *grid, Cell cell) {
    return !(layer_at(grid->layers[GRID_MOVES], cell) & MOVES_CLOSED);
}

static inline uint32_t grid_open_weight(const Grid *grid, Cell cell) {
    return (uint32_t)WEIGHT_PLAIN + layer_at(grid->layers[GRID_SURCHARGES], cell);
}

/* COST_INFINITE if the step is barred. */
static inline Cost grid_step_cost(const Grid *grid, Cell from, uint32_t heading) {
    const uint32_t notable = layer_at(grid->layers[GRID_MOVES], from) & (1U << heading | MOVES_NEAR_SURCHARGE);
    if (!notable) {
        return cost_of_step(heading, 2 * WEIGHT_PLAIN);
    }
    return notable & MOVES_BARRED ? COST_INFINITE
                                  : cost_of_step(heading, grid_open_weight(grid, from) +
                                                              grid_open_weight(grid, cell_step(from, heading, 1)));
}

/* One cell of the state layers. */
typedef struct {
    uint16_t layout, block, cost;
} CellState;

static inline CellState grid_state(const Grid *grid, Cell cell) {
    return (CellState){layer_at(grid->layers[GRID_LAYOUT], cell), layer_at(grid->layers[GRID_BLOCKS], cell),
                       layer_at(grid->layers[GRID_COSTS], cell)};
}

static inline uint16_t layout_weight(uint16_t layout) {
    return (uint16_t)(WEIGHT_PLAIN + (layout & LAYOUT_SURCHARGE));
}

static inline uint16_t cell_weight(CellState state) {
    return state.cost ? state.cost : layout_weight(state.layout);
}

static inline bool cell_is_blocked(CellState state) {
    return ((state.layout & LAYOUT_WALL) | state.block) != 0;
}

static inline bool cell_is_unknown(CellState state) {
    return !cell_is_blocked(state) && (state.layout & LAYOUT_UNKNOWN);
}

static inline bool cell_is_open(CellState state) {
    return ((state.layout & (LAYOUT_WALL | LAYOUT_UNKNOWN)) | state.block) == 0;
}
