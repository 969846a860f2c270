/* Finds the elements of a graph by where they lie: a tree of boxes over them, in the order of a Z curve. */
#pragma once

#include "planner/map/graph/graph.h"

/* A pose this near a lane or a node may be meant as on it, whatever the vehicle's tolerance. */
#define GRAPH_CATCH_M 1.0

static const Box BOX_EMPTY = {INFINITY, INFINITY, -INFINITY, -INFINITY};

/* False without memory. */
bool nearby_build(Graph *graph);

Box element_box(const Graph *graph, uint32_t element);

/* Of all its elements. */
static inline Box graph_box(const Graph *graph) {
    return graph->boxes[1];
}

/* Start with its box, and zeros. */
typedef struct {
    Box box;
    uint32_t element;
    uint32_t branch, next, end;
} Nearby;

/* Finds the next element, on any level, whose own box meets that one. */
bool nearby_next(const Graph *graph, Nearby *nearby);

/* The nearest node within `most` that admits one of `types`, or GRAPH_NONE. */
uint32_t graph_nearest_node(const Graph *graph, const Place *pose, double most, uint64_t types);

/* The point of an edge's line that is nearest to another. */
typedef struct {
    double distance;
    double share; /* of the line, from 0 to 1 */
    Point point, direction;
    size_t next; /* the first point of the line after it */
} LanePoint;

LanePoint edge_nearest_point(const Graph *graph, const GraphEdge *edge, Point point);

static inline Box box_around(Point point, double reach) {
    return (Box){point.x - reach, point.y - reach, point.x + reach, point.y + reach};
}

static inline Box box_grow(Box box, double reach) {
    return (Box){box.x0 - reach, box.y0 - reach, box.x1 + reach, box.y1 + reach};
}

static inline Box box_union(Box a, Box b) {
    return (Box){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0, a.x1 > b.x1 ? a.x1 : b.x1,
                 a.y1 > b.y1 ? a.y1 : b.y1};
}

static inline bool boxes_meet(Box a, Box b) {
    return a.x0 <= b.x1 && b.x0 <= a.x1 && a.y0 <= b.y1 && b.y0 <= a.y1;
}
