/* Our own JSON for graphs, which docs/graph-format.md describes. */
#pragma once

#include "api/formats/layout.h"

bool graph_json_recognises(const json_t *root);

/* As upload_read. */
bool graph_json_read(json_t *body, const Reader *reader, Survey *survey);

/* Its nodes and edges alone, without their walls. NULL with a problem. */
Frame *graph_json_read_frame(const Field *root, const Reader *reader);

/* For a tree that the client never saw: makes the problem name the element that it points at. Returns false. */
bool graph_json_blame_by_name(json_t *body, Problem *problem);
