#pragma once

#include "api/formats/graph/assembly.h"

/* Fills all the graph's edges, once it has its nodes. */
bool edges_read(Assembly *assembly, const Field *list);
