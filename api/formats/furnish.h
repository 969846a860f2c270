/* What our JSON may hold beside its layout, alike for grids and graphs. */
#pragma once

#include "api/formats/layout.h"

/* The members of a floor's `layers`, as runs. They hold what an export cannot put in rows and changes. */
typedef struct {
    const char *key;
    uint16_t bits, least, most;
} LayerForm;

extern const LayerForm LAYER_FORMS[GRID_LAYERS];

/* Beyond this many, an export writes blocks and costs as layers. */
enum { EXPORT_MOST_CHANGES = 50000 };

bool furnish_layers(const Field *layers, Survey *survey, uint32_t floor);

/* Adds the stations, zones, sources, areas and changes to a grid that it takes over. Returns the finished grid, or NULL
 * with a problem. */
Grid *furnish(const Field *root, const Reader *reader, Grid *grid);
