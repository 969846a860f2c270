/* Makes the next version of a grid from a delta or an upload. Pure: any thread may do it, and the base is untouched. */
#pragma once

#include "planner/map/grid.h"
#include "planner/map/update.h"
#include "planner/status.h"

typedef enum { SHAPE_CELL, SHAPE_CELLS, SHAPE_RECT } Shape;
typedef enum { SWITCH_KEEP, SWITCH_ON, SWITCH_OFF } Switch;

typedef struct {
    Rect *areas;
    size_t area_count;
    Shape shape;
    Switch blocked, wall;
    uint16_t weight; /* 0 keeps it */
} Change;

typedef struct {
    Change *changes;
    size_t count;
} Delta;

typedef struct {
    size_t change, area;
} DeltaIndex;

/* The cells that a delta names, with repeats: the work of applying it. */
uint64_t delta_cells(const Delta *delta);

/* Frees the arrays of a delta that owns them. */
void delta_free(Delta *delta);

/* Applies the changes in order. For STATUS_OFF_MAP, `fault` is the first area that is. */
Status grid_edit(const Grid *base, const Delta *delta, GridUpdate *update, DeltaIndex *fault);

/* The upload's layout, under the blocks and costs of both grids, which have one size. */
Status grid_replace(const Grid *base, const Grid *upload, GridUpdate *update);
