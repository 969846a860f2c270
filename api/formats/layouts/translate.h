/* Turns any layout file of another program into our JSON for graphs. */
#pragma once

#include "api/formats/layout.h"

/* `root` is the parsed text if that is JSON, and otherwise NULL. */
bool layout_file_recognises(const json_t *root, Text text);

/* The file must have been recognised. Returns a new tree, which may share values with `root`, or NULL with a problem.
 */
json_t *layout_file_translate(json_t *root, Text text, const Reader *reader);
