/* Our own JSON for grids: rows of letters, or a size and a list of walls. An export is the first form. */
#pragma once

#include "api/formats/layout.h"

/* As upload_read. */
bool grid_json_read(json_t *body, const Reader *reader, Survey *survey);
