#include "api/formats/layouts/loose.h"

#include "api/formats/decimal.h"
#include "api/formats/text_file.h"

#include <inttypes.h>
#include <math.h>

static Text text_of(const json_t *string) {
    return (Text){json_string_value(string), json_string_length(string)};
}

bool loose_is_given(const Field *field) {
    return field_is_given(field) && (!json_is_string(field->value) || json_string_length(field->value));
}

bool loose_as_number(const json_t *value, double *number) {
    *number = json_number_value(value);
    return json_is_number(value) ||
           (json_is_string(value) && decimal_from_text(text_of(value), number) && isfinite(*number));
}

bool loose_is_word(const Field *field, const char *word) {
    return json_is_string(field->value) && text_equals_in_any_case(text_trim(text_of(field->value)), word);
}

bool loose_object(const Field *field) {
    return field_expect(field, json_is_object(field->value), "an object");
}

bool loose_number(const Field *field, double least, double most, double *number) {
    return (loose_as_number(field->value, number) && *number >= least && *number <= most) ||
           field_number(field, least, most, number);
}

bool loose_boolean(const Field *field, bool *value) {
    *value = loose_is_word(field, "true") || loose_is_word(field, "1");
    return *value || loose_is_word(field, "false") || loose_is_word(field, "0") || field_boolean(field, value);
}

bool loose_name(Draft *draft, const Field *field, json_t **name) {
    int64_t whole = 0;
    if (!json_is_number(field->value)) {
        *name = field->value;
        return field_expect(field, json_string_length(field->value) > 0, "a name");
    }
    if (!field_whole(field, INT64_MIN, INT64_MAX, &whole)) {
        return false;
    }
    *name = draft_add(draft, draft->scratch, json_sprintf("%" PRId64, whole));
    return *name != NULL;
}

bool loose_optional_object(const Field *field) {
    return !loose_is_given(field) || loose_object(field);
}

bool loose_optional_measure(const Field *field, double *number) {
    return !loose_is_given(field) || loose_number(field, 0, MOST_MEASURE, number);
}

bool loose_optional_boolean(const Field *field, bool *value) {
    return !loose_is_given(field) || loose_boolean(field, value);
}

bool loose_optional_name(Draft *draft, const Field *field, json_t **name) {
    return !loose_is_given(field) || loose_name(draft, field, name);
}

bool loose_list(const Field *field, size_t *count) {
    *count = 0;
    return !loose_is_given(field) || field_array(field, count);
}

bool loose_point(Field x_field, Field y_field, double *x, double *y) {
    return loose_number(&x_field, -MOST_COORDINATE, MOST_COORDINATE, x) &&
           loose_number(&y_field, -MOST_COORDINATE, MOST_COORDINATE, y);
}

bool loose_either(const Field *object, const char *key, const char *other_key, Field *member) {
    const Field first = field_member(object, key);
    const Field other = field_member(object, other_key);
    *member = loose_is_given(&other) ? other : first;
    return !loose_is_given(&first) || !loose_is_given(&other) || json_equal(first.value, other.value) ||
           field_fail(&other, PROBLEM_BAD_VALUE, "contradicts %s. Keep one.", key);
}
