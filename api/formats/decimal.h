#pragma once

#include "api/buffer.h"

#include <stdlib.h>

/* The text must be terminated. Takes no hexadecimal, NaN or infinity, but may overflow into that. */
static inline bool decimal_from_text(Text text, double *number) {
    char *end = NULL;
    text = text_trim(text);
    *number = strtod(text.data, &end);
    return text.size && end == text.data + text.size && strspn(text.data, "0123456789+-.eE") == text.size;
}
