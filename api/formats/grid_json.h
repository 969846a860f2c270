/* Our own JSON for grids: one floor or several, each as rows of letters or as a size and a list of walls. */
#pragma once

#include "api/formats/layout.h"

/* The members of a floor's `layers`, as runs. They hold what an export cannot put in rows and changes. */
typedef struct {
    const char *key;
    uint16_t bits, least, most;
} LayerForm;

extern const LayerForm LAYER_FORMS[GRID_LAYERS];

/* As upload_read. */
bool grid_json_read(json_t *body, const Reader *reader, Survey *survey);
