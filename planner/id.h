#pragma once

#include <stdbool.h>
#include <string.h>

enum { ID_MAX_LENGTH = 64, NAME_MAX_LENGTH = 127 };

/* An id that a client chose, or a name from a layout file, which may be any text. Empty is none. */
typedef struct {
    char text[NAME_MAX_LENGTH + 1];
} Id;

static inline bool id_equal(const Id *a, const Id *b) {
    return strcmp(a->text, b->text) == 0;
}
