/* The frame of a map in our own JSON: the sizes and origins of its floors, its resolution and its lifts. */
#pragma once

#include "api/formats/layout.h"

/* A map without `floors` is its own only floor. `list` must outlive the result. */
Field floor_field(const Field *root, const Field *list, size_t index);

/* In a list of floors, the rows may stand alone. */
Field floor_rows(const Field *floor);

/* NULL with a problem. */
Frame *frame_json_read(const Field *root, const Reader *reader);
