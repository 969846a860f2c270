/* Our own JSON for grids: rows of letters, or a size and a list of walls. An export is the first form. */
#pragma once

#include "api/formats/layout.h"

Grid *grid_json_read(json_t *body, const Reader *reader);
void grid_json_write(Buffer *out, const Grid *grid);

/* About how many bytes that writes. */
size_t grid_json_size(const Grid *grid);
