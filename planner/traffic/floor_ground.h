/* How vehicles drive on a lattice. */
#pragma once

#include "planner/traffic/network.h"

extern const Ground FLOOR_GROUND;
