/* Reads the daemon's replies, which are trusted to be well formed. What is absent is empty, zero or false. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

static inline const char *text_or_empty(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

static inline const char *member_text(const json_t *object, const char *key) {
    return text_or_empty(json_object_get(object, key));
}

static inline bool member_is(const json_t *object, const char *key, const char *text) {
    return strcmp(member_text(object, key), text) == 0;
}

static inline double member_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline json_int_t member_whole(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool member_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline size_t member_count(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

static inline double item_number(const json_t *list, size_t index) {
    return json_number_value(json_array_get(list, index));
}

/* The list's size if the text is not in it. */
static inline size_t list_find(const json_t *list, const char *text) {
    size_t index = 0;
    while (index < json_array_size(list) && strcmp(text_or_empty(json_array_get(list, index)), text) != 0) {
        index++;
    }
    return index;
}

static inline bool list_has(const json_t *list, const char *text) {
    return list_find(list, text) < json_array_size(list);
}
