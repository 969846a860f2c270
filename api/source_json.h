/* A source's blocks, in an export and in the store: `ttls_s` lists their lives, with null for no end, and `cells`
 * holds runs in which 1 is the first of those. */
#pragma once

#include "api/field.h"
#include "planner/map/source.h"

/* Adds them to a grid that is not finished yet. */
bool source_load(const Field *object, const Id *name, int64_t now_ms, Grid *grid);

/* Its members, each after a comma. */
void source_write(Buffer *out, const Source *source, const Grid *grid, int64_t now_ms);
