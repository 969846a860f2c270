#pragma once

#include "planner/map/block_history.h"
#include "planner/map/change_log.h"
#include "planner/map/grid.h"

/* A site's map as it is now. It belongs to the home thread; work elsewhere retains the grid. */
typedef struct {
    Grid *grid;
    uint64_t version;
    BlockHistory history;
    ChangeLog log;
} Map;
