/* What the readers of text files have in common. */
#pragma once

#include "api/buffer.h"

#include <strings.h>

static inline Text text_without_bom(Text text) {
    return text_after(text, text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0);
}

static inline bool text_starts_in_any_case(Text text, const char *prefix) {
    return text.size >= strlen(prefix) && strncasecmp(text.data, prefix, strlen(prefix)) == 0;
}

static inline bool text_equals_in_any_case(Text text, const char *word) {
    return text.size == strlen(word) && text_starts_in_any_case(text, word);
}

/* The line, from 1, that the byte at `offset` is on. */
static inline uint32_t line_at(Text text, size_t offset) {
    uint32_t line = 1;
    for (size_t i = 0; i < offset && i < text.size; i++) {
        line += text.data[i] == '\n';
    }
    return line;
}
