/* Ties a tree to the very start and the very goals, with the leads that a session would get. */
#pragma once

#include "planner/fleet/ends.h"
#include "planner/sampling/tree.h"

/* An open point from which the rest of the way to a goal is known. */
typedef struct {
    Point point;
    const Gate *gate; /* NULL if it is the goal itself */
    size_t goal;
} Entrance;

/* Zero is empty. */
typedef struct {
    Ends ends;
    size_t goals_read, goals_listed;
    bool has_start;
    Entrance *entrances; /* those on the start's floor that the tree has not reached */
    size_t count, capacity;
} Anchors;

/* False without memory. */
bool anchors_set(Anchors *anchors, Point start, const Point *goals, size_t goal_count);

/* One short step towards a tree with its root and leads, and the list of entrances. SEARCH_NO_BETTER if there is no
 * use in growing it: the ends are blocked or shut in, or a lead joins them. */
SearchResult anchors_step(Anchors *anchors, Tree *tree);

/* Goes on to the goal from a new node, if it can drive straight to the nearest entrance. */
void anchors_reach_from(Anchors *anchors, Tree *tree, TreeNode *node);

size_t anchors_bytes(const Anchors *anchors);
void anchors_free(Anchors *anchors);
