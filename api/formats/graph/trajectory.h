#pragma once

#include "api/formats/graph/assembly.h"
#include "planner/map/graph/nurbs.h"

/* Gives an edge that has its nodes and its name a curve, and adds that to its JSON and its segment. A trajectory that
 * cannot be used leaves the edge straight, with a warning. False without memory. */
bool trajectory_read(Assembly *assembly, json_t *trajectory, GraphEdge *edge, CurveMeasures *measures);
