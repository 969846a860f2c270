/* What RRT* (Karaman and Frazzoli, 2011) does with a new node: it takes the best parent among its neighbours, and
 * becomes the parent of those that gain by it. Each step tests at most one leg. */
#pragma once

#include "planner/sampling/chance.h"
#include "planner/sampling/tree.h"

enum { STAR_MOST_NEIGHBOURS = 64 };

/* Zero is idle. */
typedef struct {
    TreeNode *node; /* in hand, or NULL */
    Neighbour neighbours[STAR_MOST_NEIGHBOURS];
    size_t count;
    size_t parents_tried, children_tried;
    TreeNode *taut; /* the node of the best path that the next pull ends at */
} Star;

void star_begin(Star *star, Tree *tree, TreeNode *node);
void star_step(Star *star, Tree *tree);

/* Samples beside the next corner of the best path, and keeps the sample only if the path gains by it. */
void star_pull(Star *star, Tree *tree, Chance *chance);
