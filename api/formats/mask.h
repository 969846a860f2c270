/* Lays a mask, which is a map of its own, over another. */
#pragma once

#include "api/formats/layout.h"

/* Each cell of `map` gets the value that `mask` has in the same layer under its centre. Both have one floor. `overlaps`
 * tells whether any centre is on the mask. False without memory. */
bool mask_lay(const Grid *mask, GridLayer layer, Grid *map, bool *overlaps);
