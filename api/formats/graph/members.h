/* The values that both nodes and edges have. Each of these also writes its value to the element's JSON. */
#pragma once

#include "api/formats/graph/assembly.h"

/* Writes a value that has been checked. Returns true. */
bool member_copy(Assembly *assembly, const Field *field);

bool member_name(Assembly *assembly, const Field *field, Id *name);
bool member_number(Assembly *assembly, const Field *field, double least, double most, double *number);
bool member_boolean(Assembly *assembly, const Field *field, bool *value);
bool member_mask(Assembly *assembly, const Field *list, Names *names, uint64_t *mask);
bool member_actions(Assembly *assembly, const Field *list, Span *rules);

/* For what the planner only passes on: a name, and a list of them. */
bool member_label(Assembly *assembly, const Field *field, void *element);

/* The name of a fixture that the element is part of, and a list of groups. */
bool member_fixture(Assembly *assembly, const Field *field, FixtureKind kind);
bool member_lift(Assembly *assembly, const Field *field, void *element);
bool member_mutex(Assembly *assembly, const Field *list, void *element);
bool member_labels(Assembly *assembly, const Field *list, void *element);

/* `read_item` is given no element. */
bool member_list(Assembly *assembly, const Field *list, bool (*read_item)(Assembly *, const Field *, void *));

/* Writes nothing, and brings the angle between -pi and pi. */
bool field_angle(const Field *field, double *radians);
