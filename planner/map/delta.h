/* Changes to cells. */
#pragma once

#include "planner/map/where.h"

typedef enum { SWITCH_KEEP, SWITCH_ON, SWITCH_OFF } Switch;

typedef struct {
    Where where;
    Switch blocked, wall;
    uint16_t weight; /* 0 keeps it */
} Change;

typedef struct {
    Change *changes;
    size_t count;
    Id source;       /* whose blocks it sets and lifts; empty is a source too */
    bool lifts_all;  /* the blocks of every source, and sets none */
    int64_t life_ms; /* of the blocks that it sets; 0 is for ever */
    uint64_t max_cells;
} Delta;

/* A vehicle's outline, in cells; on a graph, in metres. */
typedef struct {
    Point centre;
    double radius;
    uint32_t floor;
} Body;

typedef struct {
    int64_t now_ms;
    bool cells_meant;
    const Body *bodies; /* no block is set under these */
    size_t body_count;
} DeltaContext;

/* About how many cells a delta names, with repeats: the work of applying it. */
uint64_t delta_weight(const Delta *delta, const Grid *grid);

/* Applies the changes in order to a grid that is not shared yet, and counts the walls that it named to no effect. */
Status delta_apply(const Delta *delta, const DeltaContext *context, Grid *grid, uint64_t *walls_kept, Fault *fault);

/* Frees the arrays of a delta that owns them. */
void delta_free(Delta *delta);
