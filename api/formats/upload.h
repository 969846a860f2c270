/* Reads an uploaded map of any format, told apart by its content. */
#pragma once

#include "api/problem.h"
#include "config/settings.h"
#include "planner/map/grid.h"

bool upload_is_json(Text body);

/* A finished grid, or NULL with a problem. JSON must have been weighed. */
Grid *upload_read(Text body, const Limits *limits, Problem *problem);
