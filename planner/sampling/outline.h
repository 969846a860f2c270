/* Paths as lines. Each is NULL without memory. */
#pragma once

#include "planner/fleet/way.h"
#include "planner/sampling/tree.h"

/* From the root to a node, with a vertex wherever the speed limit changes. */
Line *outline_of_branch(const TreeNode *end, Terrain *terrain);

/* The waypoints of a way that has a path. */
Line *outline_of_way(const Way *way);
