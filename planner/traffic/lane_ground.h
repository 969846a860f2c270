/* A graph as a network: its nodes are the spots, and its edges the links. */
#pragma once

#include "planner/traffic/network.h"

/* False without memory. */
bool lanes_lay(Network *network);
