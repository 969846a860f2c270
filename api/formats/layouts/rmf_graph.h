/* The nav graphs that Open-RMF generates from a building file. */
#pragma once

#include "api/formats/layout.h"

/* A building file is recognised too, so that it can be refused with advice. */
bool rmf_graph_recognises(Text text);

/* Our JSON for graphs, or NULL with a problem. */
json_t *rmf_graph_translate(Text text, const Reader *reader);

/* The same for one that was saved as JSON and is already parsed. */
bool rmf_graph_recognises_json(const json_t *root);
json_t *rmf_graph_translate_json(json_t *root, const Reader *reader);
