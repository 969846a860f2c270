/* Reads typed values out of a JSON tree. A field knows its way from the root, so an error can point at it. */
#pragma once

#include "api/problem.h"
#include "planner/id.h"

typedef struct Field Field;
struct Field {
    json_t *value; /* NULL if absent */
    const Field *parent;
    const char *key; /* NULL in an array */
    size_t index;
    Problem *problem;
};

static inline Field field_root(json_t *root, Problem *problem) {
    return (Field){.value = root, .problem = problem};
}

static inline Field field_member(const Field *object, const char *key) {
    return (Field){json_object_get(object->value, key), object, key, 0, object->problem};
}

static inline Field field_item(const Field *array, size_t index) {
    return (Field){json_array_get(array->value, index), array, NULL, index, array->problem};
}

/* Optional keys may be null, as many clients write what they lack. */
static inline bool field_is_given(const Field *field) {
    return field->value && !json_is_null(field->value);
}

/* The detail is the field's name followed by the formatted text. Returns false. */
__attribute__((format(printf, 3, 4))) bool field_fail(const Field *field, ProblemCode code, const char *format, ...);

/* Points the problem that is already set at this field. Returns false. */
bool field_blame(const Field *field);

/* Unless it `holds`, fails and says that the field must be `what`. */
bool field_expect(const Field *field, bool holds, const char *what);

/* Words are split by ", ". */
bool words_include(const char *words, Text word);

/* Each of these fails if the field is absent. */
bool field_object(const Field *field, const char *keys);
bool field_array(const Field *field, size_t *count);
bool field_text(const Field *field, Text *text);
bool field_word(const Field *field, const char *words, uint32_t *index);
bool field_boolean(const Field *field, bool *value);
bool field_whole(const Field *field, int64_t least, int64_t most, int64_t *value);
bool field_number(const Field *field, double least, double most, double *value);
bool field_id(const Field *field, Id *id);

/* Any name that a layout file may hold. A whole number is taken as its digits. */
bool field_name(const Field *field, Id *name);

bool id_from_text(Text text, Id *id);
#define ID_RULE "1 to 64 letters, digits and . _ : -"

/* For text that may not be UTF-8. */
bool name_from_text(Text text, Id *name);
#define NAME_RULE "text of 1 to 127 bytes"
