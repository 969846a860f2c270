/* Builds the multipart bodies that carry ROS maps. */
#pragma once

#include "api/buffer.h"

/* As curl -F sends a file. */
void form_add(Buffer *form, const char *name, Text content);
void form_close(Buffer *form);

/* Closed, with the parts `yaml` and `image`. */
Buffer form_of_map(Text yaml, Text image);

static inline Text text_in(const Buffer *buffer) {
    return (Text){buffer->data, buffer->size};
}

/* Of a string literal, which may hold NULs. */
#define LITERAL(bytes) ((Text){bytes, sizeof(bytes) - 1})
