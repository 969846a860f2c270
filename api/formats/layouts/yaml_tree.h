/* A YAML document as a JSON tree, in which every scalar is a string or null. */
#pragma once

#include "api/formats/layouts/draft.h"

/* The draft owns the tree. NULL with a problem, or if the draft has failed. */
json_t *yaml_tree_read(Draft *draft, Text text);
