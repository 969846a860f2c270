/* What the workloads in metres share. */
#pragma once

#include "tests/support/yard.h"

/* Opens a session between the centres of two cells, as poses. */
const Answer *open_with_body(Yard *yard, size_t number, Cell start, Cell goal, double radius);

/* The cells of a pallet of 1.2 by 0.8 m. */
Rect pallet_at(Cell corner, double resolution);
