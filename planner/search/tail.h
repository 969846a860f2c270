/* The end of an earlier way that is still a cheapest one from each of its cells. A search that meets it need go no
 * further from there (Hernández, Meseguer, Sun and Koenig, "Path-Adaptive A*", 2009). */
#pragma once

#include "planner/map/terrain.h"

typedef struct {
    Cell cell;
    Cost rest;     /* from here, with the cost of leaving the space at the end */
    int32_t steps; /* likewise */
} TailPoint;

/* Zero is empty. */
typedef struct {
    TailPoint *points; /* from the end backwards, with straight legs of plain steps between them */
    size_t count;
} Tail;

/* Takes the last legs of a cheapest way, after changes that made nothing cheaper for it: those that still cost as
 * little as any can. Without memory it is empty. */
Tail tail_of(Terrain *terrain, const Cell *waypoints, size_t count, Cost exit);

/* The cost from a cell on it, or COST_INFINITE. `*next` gets the index of the point that it leads to. */
Cost tail_rest(const Tail *tail, Cell cell, size_t *next);

void tail_clear(Tail *tail);
