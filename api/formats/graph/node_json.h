#pragma once

#include "api/formats/graph/assembly.h"

/* Fills all the graph's nodes, and lets them be found by name. */
bool nodes_read(Assembly *assembly, const Field *list);
