/* The trips in a Moving AI .scen file. */
#pragma once

#include "planner/map/geometry.h"

#include <stddef.h>

typedef struct {
    Cell start, goal;
    double optimum;
} Scenario;

/* Reads the .scen file of the same name as a .map file. Returns NULL, with a count of 0, if there is none. */
Scenario *scenarios_read(const char *map_path, size_t *count);
