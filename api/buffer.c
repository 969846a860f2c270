#include "api/buffer.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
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

static const uint32_t POWERS_OF_TEN[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
enum { MOST_DECIMALS = 9 };
#define MOST_UNITS 1e18

static void add_in_full(Buffer *buffer, double number) {
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == number) {
            break;
        }
    }
    buffer_add_text(buffer, text);
}

void buffer_add_decimal(Buffer *buffer, double number, uint32_t decimals) {
    const uint32_t unit = POWERS_OF_TEN[decimals];
    const double scaled = fabs(number) * unit;
    if (scaled > MOST_UNITS) {
        add_in_full(buffer, number);
        return;
    }
    const uint64_t units = (uint64_t)llround(scaled);
    buffer_add(buffer, "-", number < 0 && units);
    buffer_add_number(buffer, units / unit);
    if (units % unit) {
        /* The leading 1 keeps the zeros after it, and then becomes the point. */
        char fraction[MOST_DECIMALS + 1];
        size_t size = (size_t)(format_number(fraction, unit + units % unit) - fraction);
        fraction[0] = '.';
        while (fraction[size - 1] == '0') {
            size--;
        }
        buffer_add(buffer, fraction, size);
    }
}

void buffer_add_real(Buffer *buffer, double number) {
    const double unit = POWERS_OF_TEN[MOST_DECIMALS];
    if (round(number * unit) / unit == number) {
        buffer_add_decimal(buffer, number, MOST_DECIMALS);
    } else {
        add_in_full(buffer, number);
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

void buffer_add_string(Buffer *buffer, const char *text) {
    buffer_add(buffer, "\"", 1);
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\') {
            plain++;
        }
        buffer_add(buffer, text, plain);
        text += plain;
        if (*text) {
            buffer_add_format(buffer, *text < ' ' ? "\\u%04x" : "\\%c", *text);
            text++;
        }
    }
    buffer_add(buffer, "\"", 1);
}

// NOLINTNEXTLINE(misc-no-recursion): a body's depth is checked
void buffer_add_value(Buffer *buffer, json_t *value) {
    if (json_is_object(value)) {
        const char *before = "";
        buffer_add_text(buffer, "{");
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at), before = ",") {
            buffer_add_text(buffer, before);
            buffer_add_string(buffer, json_object_iter_key(at));
            buffer_add_text(buffer, ":");
            buffer_add_value(buffer, json_object_iter_value(at));
        }
        buffer_add_text(buffer, "}");
    } else if (json_is_array(value)) {
        buffer_add_text(buffer, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            buffer_add(buffer, ",", i > 0);
            buffer_add_value(buffer, json_array_get(value, i));
        }
        buffer_add_text(buffer, "]");
    } else if (json_is_string(value)) {
        buffer_add_string(buffer, json_string_value(value));
    } else if (json_is_real(value)) {
        buffer_add_real(buffer, json_real_value(value));
    } else if (json_is_integer(value)) {
        const uint64_t bits = (uint64_t)json_integer_value(value);
        const bool negative = json_integer_value(value) < 0;
        buffer_add(buffer, "-", negative);
        buffer_add_number(buffer, negative ? -bits : bits);
    } else {
        buffer_add_text(buffer, json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false");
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
