/* Where a map lies in the world: its cell size, its floors with their origins, and the lifts between them.
 *
 * The planner sees all floors as one grid, each `stride` rows after the last, so a cell's y tells its floor. What lies
 * between the floors is off the map. Immutable once a grid has it.
 *
 * The frame of a route graph is that graph. Its nodes and edges are then the cells of the grid, so blocks, costs,
 * sources and versions work alike on both kinds of map. */
#pragma once

#include "planner/budget.h"
#include "planner/map/graph/graph.h"
#include "planner/refcount.h"
#include "planner/status.h"

enum { FRAME_MAX_FLOORS = 64, FRAME_MAX_LANDINGS = 1024 };

typedef struct {
    int32_t width, height;
    double x, y, yaw; /* of the outer corner of cell (0, 0) */
    double cos_yaw, sin_yaw;
} Storey;

/* Where a lift stops. A ride between any two landings of one lift has its cost. */
typedef struct {
    Cell cell;
    uint32_t lift;
    double cost;
} Landing;

typedef struct {
    Refcount refs;
    Graph *graph;      /* owned, or NULL */
    double resolution; /* metres a cell, or 0 */
    bool from_ros;
    uint32_t floor_count;
    Storey floors[FRAME_MAX_FLOORS];
    int32_t width, height, stride;
    Cost least_fare;
    bool lifts_move_sideways;
    uint32_t most_rides; /* from one cell */
    size_t landing_count;
    Landing landings[]; /* by y, so by floor */
} Frame;

/* Set its resolution and floors, call frame_stack, and then add the landings. NULL without memory. */
Frame *frame_new(Budget *budget, size_t most_landings);
void frame_stack(Frame *frame);
void frame_add_landing(Frame *frame, Landing landing);

/* Takes over a finished graph. NULL without memory. */
Frame *frame_of_graph(Budget *budget, Graph *graph);

Frame *frame_retain(Frame *frame);
void frame_release(Frame *frame);

/* Whether each cell is the same place in both. */
bool frames_align(const Frame *a, const Frame *b);
bool frames_equal(const Frame *a, const Frame *b);

/* Whether a cell or pose means something here, on the map or not. `cells_meant` lets a ROS map take cells. */
Status frame_check_form(const Frame *frame, const Place *place, bool cells_meant);

/* The same, and that it is on the map. */
Status frame_check(const Frame *frame, const Place *place, bool cells_meant);

/* For a place whose form has been checked. */
Point frame_point(const Frame *frame, const Place *place);

/* The point's own place, as a pose or as the cell that it is in. */
Place frame_place(const Frame *frame, Point point, PlaceForm form);

/* The pose for a cell, so that it outlasts this frame. A pose stays as it is. */
Place frame_pin(const Frame *frame, const Place *place);

/* Turns a direction on a floor from metres into cells, or back. */
Point frame_direction(const Frame *frame, uint32_t floor, Point direction, PlaceForm into);

/* The first landing at or after a row. */
size_t frame_first_landing(const Frame *frame, int32_t y);

/* The first landing on a cell, or GRAPH_NONE. */
uint32_t frame_landing_at(const Frame *frame, Cell cell);

/* Start with zeros. */
typedef struct {
    Cell to;
    Cost fare;
    size_t boarding, next;
} Ride;

/* Finds the next ride from a cell. Each can be taken back at the same fare. */
bool frame_next_ride(const Frame *frame, Cell from, Ride *ride);

/* The cheapest ride between two cells, or COST_INFINITE. */
Cost frame_fare(const Frame *frame, Cell from, Cell to);

/* No way between two cells costs less. It obeys the triangle inequality. */
Cost frame_estimate(const Frame *frame, Cell a, Cell b, uint32_t moves);

/* The unit of lengths and costs for each cell. */
static inline double frame_cell_size(const Frame *frame) {
    return frame->resolution > 0 ? frame->resolution : 1;
}

/* What a metre costs, or a cell if the map has no metres. */
static inline double frame_cost_unit(const Frame *frame) {
    return frame->graph ? GRAPH_COST_UNIT : (double)COST_UNIT / frame_cell_size(frame);
}

static inline bool frame_has_metres(const Frame *frame) {
    return frame->graph || frame->resolution > 0;
}

/* Those that a place may name. */
static inline uint32_t frame_levels(const Frame *frame) {
    return frame->graph ? frame->graph->levels.count : frame->floor_count;
}

/* At least 1, since a search needs edges that cost something. */
static inline Cost frame_cost(const Frame *frame, double amount) {
    const Cost cost = (Cost)llround(amount * frame_cost_unit(frame));
    return cost ? cost : 1;
}

static inline uint32_t frame_floor_of(const Frame *frame, int32_t y) {
    return frame->floor_count > 1 ? (uint32_t)(y / frame->stride) : 0;
}

static inline Cell frame_on_own_floor(const Frame *frame, Cell cell) {
    return (Cell){cell.x, frame->floor_count > 1 ? cell.y % frame->stride : cell.y};
}

static inline Rect frame_floor_rect(const Frame *frame, uint32_t floor) {
    const int32_t top = (int32_t)floor * frame->stride;
    return (Rect){0, top, frame->floors[floor].width - 1, top + frame->floors[floor].height - 1};
}

/* The floor that a cell of the map is on. */
static inline Rect frame_floor_around(const Frame *frame, Cell cell) {
    return frame_floor_rect(frame, frame_floor_of(frame, cell.y));
}

static inline bool frame_same_floor(const Frame *frame, Cell a, Cell b) {
    return frame_floor_of(frame, a.y) == frame_floor_of(frame, b.y);
}
