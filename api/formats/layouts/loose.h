/* Reads fields as other people's programs write them: with unknown keys, numbers in strings and null for absent. */
#pragma once

#include "api/field.h"
#include "api/formats/layouts/draft.h"

/* Neither absent, null nor an empty string. */
bool loose_is_given(const Field *field);

/* False for what is no finite number. */
bool loose_as_number(const json_t *value, double *number);

/* In any letter case. */
bool loose_is_word(const Field *field, const char *word);

/* These fail if the field is not given. A name is a string, or a whole number taken as its digits; the draft or the
 * field's tree owns it. */
bool loose_object(const Field *field);
bool loose_number(const Field *field, double least, double most, double *number);
bool loose_boolean(const Field *field, bool *value);
bool loose_name(Draft *draft, const Field *field, json_t **name);

/* These leave the result as it is if the field is not given. A measure is 0 or more. */
bool loose_optional_object(const Field *field);
bool loose_optional_measure(const Field *field, double *number);
bool loose_optional_boolean(const Field *field, bool *value);
bool loose_optional_name(Draft *draft, const Field *field, json_t **name);

/* What is not given has no items. */
bool loose_list(const Field *field, size_t *count);

/* Two coordinates. */
bool loose_point(Field x_field, Field y_field, double *x, double *y);

/* The member that has one of two names. Fails if both are given and differ. */
bool loose_either(const Field *object, const char *key, const char *other_key, Field *member);
