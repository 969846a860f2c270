/* Our own JSON for grids: one floor or several, each as rows of letters or as a size and a list of walls. */
#pragma once

#include "api/formats/layout.h"

/* As upload_read. */
bool grid_json_read(json_t *body, const Reader *reader, Survey *survey);
