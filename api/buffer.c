#include "api/buffer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 512, MOST_DIGITS = 20 };

bool buffer_grow(Buffer *buffer, size_t more) {
    const size_t needed = buffer->size + more + 1;
    const size_t doubled = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
    const size_t capacity = needed > doubled ? needed : doubled;
    char *data = buffer->failed ? NULL : realloc(buffer->data, capacity);
    if (!data) {
        buffer_free(buffer);
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_add_number(Buffer *buffer, uint64_t number) {
    if (buffer_reserve(buffer, MOST_DIGITS)) {
        buffer->size = (size_t)(format_number(buffer->data + buffer->size, number) - buffer->data);
    }
}

void buffer_add_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (buffer_reserve(buffer, size)) {
        va_start(arguments, format);
        buffer->size += (size_t)vsnprintf(buffer->data + buffer->size, size + 1, format, arguments);
        va_end(arguments);
    }
}

static int add_dumped(const char *bytes, size_t count, void *buffer) {
    buffer_add(buffer, bytes, count);
    return 0;
}

void buffer_add_json(Buffer *buffer, json_t *value) {
    if (!value ||
        json_dump_callback(value, add_dumped, buffer, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) != 0) {
        buffer_free(buffer);
        buffer->failed = true;
    }
    json_decref(value);
}

Text text_split(Text *text, char separator) {
    const char *found = text->size ? memchr(text->data, separator, text->size) : NULL;
    const Text before = {text->data, found ? (size_t)(found - text->data) : text->size};
    *text = text_after(*text, before.size + (found != NULL));
    return before;
}

Text text_trim(Text text) {
    while (text.size && isspace((unsigned char)text.data[0])) {
        text = text_after(text, 1);
    }
    while (text.size && isspace((unsigned char)text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

bool text_to_number(Text text, uint64_t *number) {
    *number = 0;
    if (!text.size || text.size > MOST_DIGITS - 2) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (!isdigit((unsigned char)text.data[i])) {
            return false;
        }
        *number = *number * 10 + (uint64_t)(text.data[i] - '0');
    }
    return true;
}
