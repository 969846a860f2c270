/* Draws one level of a route graph, and its fleet. */
#pragma once

#include "api/picture/canvas.h"
#include "planner/fleet/route.h"
#include "planner/map/graph/nearby.h"

/* A cell of the canvas is one pixel. */
typedef struct {
    Canvas canvas;
    const Graph *graph;
    Point origin; /* the metres at the centre of pixel (0, 0) */
    double scale; /* pixels for each metre */
    uint32_t level;
} GraphView;

/* Lanes, nodes, zones, areas and stations, and the nodes of a search if there is a sketch. False without memory. */
bool paint_graph(const GraphView *view, const Grid *grid, const Layer *sketch);

/* The way ahead, the goal and the vehicle. */
void paint_graph_route(const GraphView *view, const Route *route);
