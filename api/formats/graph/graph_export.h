/* A graph in our own JSON. */
#pragma once

#include "api/buffer.h"
#include "planner/map/grid.h"

/* Opens the object, with its nodes and edges. `walls` may be NULL. */
void graph_export_layout(Buffer *out, const Graph *graph, const Layer *walls);

/* Its plain blocks and its costs, as members after a comma. */
void graph_export_changes(Buffer *out, const Grid *grid);

/* Layers and sources count nodes and edges by their order. This checksum of that order goes with them. */
uint32_t graph_export_numbering(const Graph *graph);
