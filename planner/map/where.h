/* The part of a map that a change or a zone names. */
#pragma once

#include "planner/map/areas.h"
#include "planner/map/grid.h"

/* From SHAPE_NODE on they are for graphs. A lane and an edge are two nodes; an edge's id is kept as a station's is. */
typedef enum {
    SHAPE_CELL,
    SHAPE_CELLS,
    SHAPE_RECT,
    SHAPE_POLYGON,
    SHAPE_NODE,
    SHAPE_LANE,
    SHAPE_EDGE,
    SHAPE_EDGE_ID,
} Shape;

static inline bool shape_is_outline(Shape shape) {
    return shape == SHAPE_RECT || shape == SHAPE_POLYGON;
}

static inline bool shape_joins_nodes(Shape shape) {
    return shape == SHAPE_LANE || shape == SHAPE_EDGE;
}

typedef struct {
    Place *places; /* a rect has two corners */
    Id *stations;  /* beside the places, if any of them is a station */
    size_t count;
    Shape shape;
} Where;

/* False without memory. */
bool where_copy(const Where *where, Where *copy);

/* A copy with stations replaced by their places. `*fault` is the place that a failure is about. */
Status where_expand(const Where *where, const Grid *grid, bool cells_meant, Where *expanded, size_t *fault);

/* Adds the cells that it names. A polygon, or a rect in metres, may hang over the map's edge. On a graph it names no
 * cell, and nor does a pose. */
Status where_cover(const Where *where, const Grid *grid, bool cells_meant, Areas *areas, size_t *fault);

/* About how many cells it names, and the work of finding them, without looking each up. */
uint64_t where_weight(const Where *where, const Grid *grid);

/* The corners of the squares of an area, just inside them, as poses. */
void area_outline(const Frame *frame, Rect area, Place corners[4]);

void where_free(Where *where);
