/* The step of RRT (LaValle, 1998): from the nearest node towards a sample, for as far as the way is open. A step that
 * gets nowhere is aimed at a door beside what barred it, since few samples fall in one. */
#pragma once

#include "planner/sampling/tree.h"

/* Nodes are no nearer to each other than this, unless they straighten a path. */
#define RRT_LEAST_STEP 0.05

/* The new node, or NULL. With `to_centre` it is at the centre of a cell: a door that is just as wide as a body admits
 * no other legs than those between centres. */
TreeNode *rrt_extend(Tree *tree, Point sample, bool to_centre);
