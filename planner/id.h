#pragma once

#include <stdbool.h>
#include <string.h>

enum { ID_MAX_LENGTH = 64 };

/* A name that a client chose. Empty is none. */
typedef struct {
    char text[ID_MAX_LENGTH + 1];
} Id;

static inline bool id_equal(const Id *a, const Id *b) {
    return strcmp(a->text, b->text) == 0;
}
