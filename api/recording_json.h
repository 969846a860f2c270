/* Where a search has been, as JSON. */
#pragma once

#include "api/buffer.h"
#include "planner/fleet/recording.h"

/* An object, with the cells or nodes that it expanded and any tree. */
void recording_write(Buffer *out, const Recording *recording);

/* An object, with the cells or nodes that are not zero in the layer. */
void sketch_write(Buffer *out, const Layer *sketch, const Frame *frame);

/* About how many bytes those take. Both take NULL. */
size_t recording_json_size(const Recording *recording);
size_t sketch_json_size(const Layer *sketch);
