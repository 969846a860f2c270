/* Which nodes a type of vehicle can drive between, whatever is walled or blocked for now. */
#pragma once

#include "planner/map/graph/graph.h"

enum { STRAYS_NAMED = 3 };

typedef struct {
    uint32_t count;
    uint32_t first[STRAYS_NAMED];
} Strays;

/* The main part is the largest set of nodes that can all be reached from each other. */
typedef struct {
    uint32_t hub;              /* one of its nodes */
    Strays unreached, trapped; /* with no way from it, and with none to it */
} Reach;

/* `type` is a bit, or GRAPH_ALL for any. False without memory. */
bool graph_find_reach(const Graph *graph, uint64_t type, Reach *reach);
