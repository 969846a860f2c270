/* Growing text. After an allocation fails it takes nothing more and says so in `failed`, so writers check only once. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    char *data;
    size_t size, capacity;
    bool failed;
} Buffer;

/* Borrowed bytes, with no terminator. */
typedef struct {
    const char *data;
    size_t size;
} Text;

bool buffer_grow(Buffer *buffer, size_t more);
void buffer_free(Buffer *buffer);
void buffer_add_number(Buffer *buffer, uint64_t number);

/* Rounded to at most nine decimals, without the zeros at its end. */
void buffer_add_decimal(Buffer *buffer, double number, uint32_t decimals);

/* So that it reads back as the same double. */
void buffer_add_real(Buffer *buffer, double number);

/* Quoted and escaped, as JSON. The text is UTF-8. */
void buffer_add_string(Buffer *buffer, const char *text);

__attribute__((format(printf, 2, 3))) void buffer_add_format(Buffer *buffer, const char *format, ...);

/* Takes over `value`. NULL is a failed allocation. */
void buffer_add_json(Buffer *buffer, json_t *value);

/* Borrows `value`, and writes its numbers so that they read back the same. */
void buffer_add_value(Buffer *buffer, json_t *value);

static inline bool buffer_reserve(Buffer *buffer, size_t more) {
    return buffer->capacity - buffer->size > more || buffer_grow(buffer, more);
}

static inline void buffer_add(Buffer *buffer, const char *bytes, size_t count) {
    if (buffer_reserve(buffer, count)) {
        memcpy(buffer->data + buffer->size, bytes, count);
        buffer->size += count;
    }
}

static inline void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

/* Writes at most 20 digits, and returns their end. */
static inline char *format_number(char *out, uint64_t number) {
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) {
        digits++;
    }
    for (size_t i = digits; i-- > 0; number /= 10) {
        out[i] = (char)('0' + number % 10);
    }
    return out + digits;
}

static inline bool text_starts_with(Text text, const char *prefix) {
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

static inline bool text_equals(Text text, const char *word) {
    return text.size == strlen(word) && text_starts_with(text, word);
}

static inline Text text_after(Text text, size_t count) {
    return (Text){text.data + count, text.size - count};
}

/* Removes and returns what comes before the first `separator`, which goes too. */
Text text_split(Text *text, char separator);

Text text_trim(Text text);

/* Digits alone, at most 18. */
bool text_to_number(Text text, uint64_t *number);
