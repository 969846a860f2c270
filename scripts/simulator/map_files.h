#pragma once

#include "api/buffer.h"

enum { MAP_MOST_FILES = 4 };

/* The body of an upload: one file as it is, or a ROS map's YAML file and image, and then those of its keepout mask.
 * Returns the path that could not be read, with errno set, or NULL. */
const char *map_files_read(const char *const *paths, size_t count, Buffer *body);
