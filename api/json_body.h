/* Turns a body into a JSON tree, within limits: a tree can take 80 times the bytes of its text. */
#pragma once

#include "api/problem.h"
#include "config/settings.h"

/* Drops a byte-order mark. Refuses UTF-16, with `code`. */
bool body_as_text(Text *body, ProblemCode code, Problem *problem);

/* Checks the count and depth of its values without building them, and estimates the memory of their tree. */
bool json_body_weigh(Text body, const Limits *limits, size_t *tree_bytes, Problem *problem);

/* The body must have been weighed. Returns an object, or NULL with a problem. */
json_t *json_body_parse(Text body, Problem *problem);

/* JSON that the daemon wrote. NULL without memory. */
json_t *json_read_own(const char *text);
