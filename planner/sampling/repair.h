/* Mends a tree's best path in three passes from the goal back: shortcuts, A* between nodes that are some way apart,
 * and shortcuts again. */
#pragma once

#include "planner/sampling/tree.h"
#include "planner/search/grid_space.h"

typedef enum { REPAIR_CUTTING, REPAIR_SEARCHING, REPAIR_CUTTING_AGAIN, REPAIR_DONE } RepairPass;

/* Zero has not begun. */
typedef struct {
    RepairPass pass;
    TreeNode *from, *to; /* the stretch in hand */
    uint32_t misses;     /* shortcuts to `to` that failed in a row */
    GridSpace space;
    Search *search;
} Repair;

/* One short step. */
SearchResult repair_step(Repair *repair, Tree *tree);

size_t repair_bytes(const Repair *repair);
void repair_free(Repair *repair);
