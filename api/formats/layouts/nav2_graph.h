/* The GeoJSON that Nav2's route server reads. */
#pragma once

#include "api/formats/layout.h"

bool nav2_graph_recognises(const json_t *root);

/* Our JSON for graphs, or NULL with a problem. */
json_t *nav2_graph_translate(json_t *root, const Reader *reader);
