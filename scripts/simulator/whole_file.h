#pragma once

#include "api/buffer.h"

#include <stdio.h>

/* Leaves a terminator after it. False with errno set. */
static inline bool buffer_add_file(Buffer *buffer, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    char chunk[BUFSIZ];
    for (size_t size = sizeof chunk; size == sizeof chunk && !buffer->failed;) {
        size = fread(chunk, 1, sizeof chunk, file);
        buffer_add(buffer, chunk, size);
    }
    const bool read = !ferror(file) && !buffer->failed;
    fclose(file);
    if (read) {
        buffer->data[buffer->size] = '\0';
    }
    return read;
}
