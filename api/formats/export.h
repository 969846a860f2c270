/* A whole map in our own JSON, which an upload takes back. */
#pragma once

#include "api/buffer.h"
#include "planner/map/grid.h"

void export_write(Buffer *out, const Grid *grid, int64_t now_ms);

/* About how many bytes that takes. */
size_t export_size(const Grid *grid);

/* An upload of empty floors with this frame, or of its graph without walls. */
void export_write_frame(Buffer *out, const Frame *frame);

/* The resolution and origin, each after a comma, if there is a resolution. */
void export_write_placing(Buffer *out, double resolution, const Storey *floor);
