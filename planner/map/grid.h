/* One version of a grid map. Once built it never changes: an edit makes a new grid that shares the untouched parts. */
#pragma once

#include "planner/map/frame.h"
#include "planner/map/layer.h"
#include "planner/map/roster.h"
#include "planner/map/traffic_rules.h"

/* The largest grid that node numbers and costs can hold. */
enum { GRID_MAX_SIDE = 100000, GRID_MAX_CELLS = 1 << 28 };

typedef enum {
    GRID_LAYOUT,  /* LAYOUT_ bits, and the uploaded weight above plain */
    GRID_BLOCKS,  /* BLOCK_PLAIN, and BLOCK_OF_SOURCE for each source that blocks it */
    GRID_COSTS,   /* the weight that a delta set, or 0 */
    GRID_KEEPOUT, /* a mask's value, up to KEEPOUT_FORBIDDEN */
    GRID_SPEEDS,  /* a mask's limit in per cent of a vehicle's speed, or 0 */
    GRID_LAYERS,
} GridLayer;

/* Only a graph has areas. */
typedef enum { ROSTER_ZONES, ROSTER_STATIONS, ROSTER_SOURCES, ROSTER_AREAS, GRID_ROSTERS } GridRoster;

static inline bool roster_holds_zones(GridRoster roster) {
    return roster == ROSTER_ZONES || roster == ROSTER_AREAS;
}

enum { LAYOUT_WALL = 0x8000, LAYOUT_UNKNOWN = 0x4000, LAYOUT_SURCHARGE = 0x3fff };

/* A plain block has no source and no end. */
enum { BLOCK_PLAIN = 1, BLOCK_OF_SOURCE = 2 };

/* A value below that, in a mask or a ROS map, adds this much weight for each unit. */
enum { KEEPOUT_FORBIDDEN = 100, WEIGHT_PER_OCCUPANCY = 10 };

/* Of each roster. */
enum { GRID_MAX_ENTRIES = 30000 };

typedef struct {
    int64_t blocked, unknown;
} CellCounts;

typedef struct {
    Refcount refs;
    int32_t width, height;
    CellCounts counts;
    bool layout_has_costs;
    TrafficRules traffic;
    Frame *frame;
    Layer *layers[GRID_LAYERS];
    Roster *rosters[GRID_ROSTERS];
} Grid;

/* An empty floor, which retains the frame. Write its layers, then call grid_finish. NULL without memory. */
Grid *grid_new(Budget *budget, Frame *frame);

/* Counts the cells. */
void grid_finish(Grid *grid);

/* A private copy that shares all its parts. NULL without memory. */
Grid *grid_fork(const Grid *grid);

Grid *grid_retain(Grid *grid);
void grid_release(Grid *grid);

/* On all its floors. */
int64_t grid_cell_count(const Grid *grid);

/* When its next block or zone goes, or 0. */
int64_t grid_next_expiry(const Grid *grid);

/* Puts an entry, or removes one with NULL, in a grid that is not shared yet. */
Status grid_put(Grid *grid, GridRoster roster, const Id *name, Entry *entry);

static inline Budget *grid_budget(const Grid *grid) {
    return grid->layers[GRID_LAYOUT]->budget;
}

static inline Rect grid_bounds(const Grid *grid) {
    return (Rect){0, 0, grid->width - 1, grid->height - 1};
}

/* One cell of the layers. */
typedef struct {
    uint16_t layout, block, cost, keepout;
} CellState;

static inline CellState grid_state(const Grid *grid, Cell cell) {
    return (CellState){layer_at(grid->layers[GRID_LAYOUT], cell), layer_at(grid->layers[GRID_BLOCKS], cell),
                       layer_at(grid->layers[GRID_COSTS], cell), layer_at(grid->layers[GRID_KEEPOUT], cell)};
}

static inline uint16_t layout_weight(uint16_t layout) {
    return (uint16_t)(WEIGHT_PLAIN + (layout & LAYOUT_SURCHARGE));
}

static inline uint16_t grid_uploaded_weight(const Grid *grid, Cell cell) {
    const GraphEdge *edge = grid->frame->graph ? element_edge(grid->frame->graph, cell_element(cell)) : NULL;
    return edge ? edge->weight : layout_weight(layer_at(grid->layers[GRID_LAYOUT], cell));
}

static inline uint16_t cell_weight(CellState state) {
    const uint16_t own = state.cost ? state.cost : layout_weight(state.layout);
    const uint16_t masked = (uint16_t)(WEIGHT_PLAIN + state.keepout * WEIGHT_PER_OCCUPANCY);
    return own > masked ? own : masked;
}

static inline bool cell_is_blocked(CellState state) {
    return ((state.layout & LAYOUT_WALL) | state.block) != 0;
}

static inline bool cell_is_unknown(CellState state) {
    return !cell_is_blocked(state) && (state.layout & LAYOUT_UNKNOWN);
}

/* To every vehicle. */
static inline bool cell_is_closed(CellState state) {
    return cell_is_blocked(state) | (state.keepout == KEEPOUT_FORBIDDEN);
}
