/* The VDMA's Layout Interchange Format, 1.0 and 2.0. */
#pragma once

#include "api/formats/layout.h"

bool lif_recognises(const json_t *root);

/* Our JSON for graphs, or NULL with a problem. */
json_t *lif_translate(json_t *root, const Reader *reader);
