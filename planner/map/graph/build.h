/* Builds a graph: graph_new, fill its nodes, graph_sort_nodes, fill its edges, graph_finish. */
#pragma once

#include "planner/map/graph/graph.h"

/* With zeroed nodes and edges. NULL without memory. */
Graph *graph_new(Budget *budget, uint32_t node_count, uint32_t edge_count);

/* Lets nodes be found by name. Returns one that repeats a name, or GRAPH_NONE. */
uint32_t graph_sort_nodes(Graph *graph);

/* False without memory. */
bool graph_finish(Graph *graph);
