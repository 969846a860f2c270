/* The curves that VDA 5050 and LIF call trajectories. */
#pragma once

#include "planner/map/point.h"

#include <stddef.h>

enum { NURBS_MAX_DEGREE = 15 };

typedef struct {
    double x, y, weight;
} ControlPoint;

typedef struct {
    size_t degree, count;
    ControlPoint *points;
    double *knots; /* count + degree + 1 */
} Nurbs;

/* What is wrong with its knots, or NULL. It has more points than its degree, and weights above 0. */
const char *nurbs_fault(const Nurbs *nurbs);

/* The points of a line that follows it. */
size_t nurbs_line_size(const Nurbs *nurbs);

typedef struct {
    double length;
    Point entry, exit; /* its directions at each end; zeros if it has no length */
} CurveMeasures;

/* Fills that line. */
CurveMeasures nurbs_trace(const Nurbs *nurbs, Point *line);

/* What is left of it after so many pieces of that line. It is made in the arrays of the whole, which it spoils. */
Nurbs nurbs_cut(const Nurbs *nurbs, double pieces);
