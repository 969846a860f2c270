#include "api/field.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char text[sizeof((Problem *)NULL)->pointer];
    size_t size;
} Pointer;

static void pointer_add(Pointer *pointer, const char *text) {
    for (; *text && pointer->size + 1 < sizeof pointer->text; text++) {
        pointer->text[pointer->size++] = *text;
    }
}

static void pointer_add_step(Pointer *pointer, const Field *field) {
    char index[24] = {0};
    format_number(index, field->index);
    pointer_add(pointer, "/");
    for (const char *letter = field->key ? field->key : index; *letter; letter++) {
        const char plain[2] = {*letter, '\0'};
        pointer_add(pointer, *letter == '~' ? "~0" : *letter == '/' ? "~1" : plain);
    }
}

static Pointer pointer_to(const Field *field) {
    Pointer pointer = {0};
    const Field *done = field;
    while (done->parent) {
        done = done->parent;
    }
    while (done != field) {
        const Field *next = field;
        while (next->parent != done) {
            next = next->parent;
        }
        pointer_add_step(&pointer, next);
        done = next;
    }
    return pointer;
}

bool field_fail(const Field *field, ProblemCode code, const char *format, ...) {
    char complaint[sizeof field->problem->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    problem_set(field->problem, code, "%s %s", field->parent ? pointer_to(field).text : "The body", complaint);
    return field_blame(field);
}

bool field_blame(const Field *field) {
    problem_point_at(field->problem, "%s", pointer_to(field).text);
    return false;
}

bool field_expect(const Field *field, bool holds, const char *what) {
    if (holds) {
        return true;
    }
    return field->value ? field_fail(field, PROBLEM_BAD_VALUE, "must be %s.", what)
                        : field_fail(field, PROBLEM_MISSING_KEY, "is missing. It must be %s.", what);
}

static bool find_word(const char *words, Text word, uint32_t *index) {
    *index = 0;
    for (Text rest = {words, strlen(words)}; rest.size; ++*index) {
        const Text next = text_trim(text_split(&rest, ','));
        if (next.size == word.size && memcmp(next.data, word.data, word.size) == 0) {
            return true;
        }
    }
    return false;
}

bool words_include(const char *words, Text word) {
    uint32_t index = 0;
    return find_word(words, word, &index);
}

bool field_word(const Field *field, const char *words, uint32_t *index) {
    return find_word(words, (Text){json_string_value(field->value), json_string_length(field->value)}, index) ||
           field_fail(field, PROBLEM_BAD_VALUE, "must be one of: %s.", words);
}

bool field_object(const Field *field, const char *keys) {
    if (!field_expect(field, json_is_object(field->value), "an object")) {
        return false;
    }
    for (void *at = json_object_iter(field->value); at; at = json_object_iter_next(field->value, at)) {
        const Text key = {json_object_iter_key(at), json_object_iter_key_len(at)};
        if (!words_include(keys, key)) {
            const Field stranger = field_member(field, key.data);
            return field_fail(&stranger, PROBLEM_UNKNOWN_KEY, "is not a known key. The keys here are: %s.", keys);
        }
    }
    return true;
}

bool field_array(const Field *field, size_t *count) {
    *count = json_array_size(field->value);
    return field_expect(field, json_is_array(field->value), "an array");
}

bool field_text(const Field *field, Text *text) {
    *text = (Text){json_string_value(field->value), json_string_length(field->value)};
    return field_expect(field, json_is_string(field->value), "a string");
}

bool field_boolean(const Field *field, bool *value) {
    *value = json_is_true(field->value);
    return field_expect(field, json_is_boolean(field->value), "true or false");
}

/* Beyond this a real no longer tells neighbouring whole numbers apart. */
#define LARGEST_EXACT_REAL 9007199254740992.0

static bool as_whole(const json_t *value, int64_t *whole) {
    const double real = json_real_value(value);
    if (json_is_real(value) && real >= -LARGEST_EXACT_REAL && real <= LARGEST_EXACT_REAL) {
        *whole = (int64_t)real;
        return (double)*whole == real;
    }
    *whole = json_integer_value(value);
    return json_is_integer(value);
}

bool field_whole(const Field *field, int64_t least, int64_t most, int64_t *value) {
    if (as_whole(field->value, value) && *value >= least && *value <= most) {
        return true;
    }
    char what[80];
    snprintf(what, sizeof what, "a whole number from %" PRId64 " to %" PRId64, least, most);
    return field_expect(field, false, what);
}

bool field_number(const Field *field, double least, double most, double *value) {
    *value = json_number_value(field->value);
    if (json_is_number(field->value) && *value >= least && *value <= most) {
        return true;
    }
    char what[80];
    snprintf(what, sizeof what, "a number from %g to %g", least, most);
    return field_expect(field, false, what);
}

bool id_from_text(Text text, Id *id) {
    if (!text.size || text.size > ID_MAX_LENGTH) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        const char letter = text.data[i];
        if (!isalnum((unsigned char)letter) && letter != '.' && letter != '_' && letter != ':' && letter != '-') {
            return false;
        }
    }
    memcpy(id->text, text.data, text.size);
    id->text[text.size] = '\0';
    return true;
}

bool field_id(const Field *field, Id *id) {
    Text text;
    return field_text(field, &text) &&
           (id_from_text(text, id) || field_fail(field, PROBLEM_BAD_ID, "must be " ID_RULE));
}

static bool copy_name(Text text, Id *name) {
    if (!text.size || text.size > NAME_MAX_LENGTH || memchr(text.data, '\0', text.size)) {
        return false;
    }
    memcpy(name->text, text.data, text.size);
    name->text[text.size] = '\0';
    return true;
}

bool name_from_text(Text text, Id *name) {
    if (id_from_text(text, name)) {
        return true;
    }
    /* jansson makes strings only of UTF-8. */
    json_t *string = copy_name(text, name) ? json_string(name->text) : NULL;
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

bool field_name(const Field *field, Id *name) {
    int64_t whole = 0;
    if (as_whole(field->value, &whole)) {
        snprintf(name->text, sizeof name->text, "%" PRId64, whole);
        return true;
    }
    return field_expect(field, json_is_string(field->value), "a name: a string, or a whole number") &&
           (copy_name((Text){json_string_value(field->value), json_string_length(field->value)}, name) ||
            field_fail(field, PROBLEM_BAD_ID, "must be " NAME_RULE "."));
}
