#include "api/formats/layouts/yaml_tree.h"

#include "api/formats/yaml_events.h"

/* PyYAML writes an alias for options that two lanes share. One for anything larger could multiply the file. */
enum { MOST_ALIASED_VALUES = 64 };

typedef struct {
    Draft *draft;
    YamlEvents events;
    json_t *anchors; /* a name to its value and that one's count of values */
    size_t values;   /* so far, as if aliases were written out */
} Builder;

static bool is_at(const Builder *builder, yaml_event_type_t type) {
    return yaml_events_at(&builder->events, type);
}

static const char *anchor_of(const yaml_event_t *event) {
    return (const char *)(event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                          : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                     : event->data.mapping_start.anchor);
}

static json_t *new_value(const Builder *builder) {
    if (!is_at(builder, YAML_SCALAR_EVENT)) {
        return is_at(builder, YAML_SEQUENCE_START_EVENT) ? json_array() : json_object();
    }
    const Text text = yaml_events_scalar(&builder->events);
    const bool is_null = builder->events.event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                         (text_equals(text, "~") || text_equals(text, "null"));
    return is_null ? json_null() : json_stringn_nocheck(text.data, text.size);
}

/* `key` is NULL in an array. */
static json_t *attach(const Builder *builder, json_t *parent, const char *key, json_t *value) {
    return key ? draft_put(builder->draft, parent, key, value) : draft_add(builder->draft, parent, value);
}

static bool read_alias(Builder *builder, json_t *parent, const char *key) {
    const char *name = (const char *)builder->events.event.data.alias.anchor;
    const json_t *anchor = json_object_get(builder->anchors, name);
    const json_int_t values = json_integer_value(json_array_get(anchor, 1));
    if (!values || values > MOST_ALIASED_VALUES) {
        return line_fail(&builder->events.line, PROBLEM_BAD_MAP,
                         "the alias *%s must stand for something earlier, of at most %d values. Write it out.", name,
                         MOST_ALIASED_VALUES);
    }
    builder->values += (size_t)values;
    return attach(builder, parent, key, json_incref(json_array_get(anchor, 0)));
}

static bool advance(Builder *builder) {
    if (!yaml_events_advance(&builder->events)) {
        return false;
    }
    const Text text = yaml_events_scalar(&builder->events);
    return strlen(text.data) == text.size ||
           line_fail(&builder->events.line, PROBLEM_BAD_VALUE, "a text holds a NUL character.");
}

/* Leaves the key in `name`, terminated, and stops at its value. */
static bool read_key(Builder *builder, const json_t *object, Buffer *name) {
    const Text key = yaml_events_scalar(&builder->events);
    if (!yaml_events_check_key(&builder->events)) {
        return false;
    }
    if (json_object_get(object, key.data)) {
        return line_fail(&builder->events.line, PROBLEM_BAD_VALUE, "the key \"%s\" repeats. Keep one.", key.data);
    }
    if (strstr(key.data, ":\xc2\xa0")) {
        yaml_events_blame_no_break_space(&builder->events);
        return false;
    }
    name->size = 0;
    buffer_add(name, key.data, key.size + 1);
    return name->failed ? problem_no_memory(builder->events.line.problem)
                        : draft_charge(builder->draft, key.size) && advance(builder);
}

/* Stops at the value's last event. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is checked
static bool read_value(Builder *builder, json_t *parent, const char *key, int32_t depth) {
    if (is_at(builder, YAML_ALIAS_EVENT)) {
        return read_alias(builder, parent, key);
    }
    Draft *draft = builder->draft;
    const char *anchor_name = anchor_of(&builder->events.event);
    json_t *anchor = anchor_name ? draft_add(draft, draft->scratch, json_array()) : NULL;
    if (anchor) {
        draft_put(draft, builder->anchors, anchor_name, json_incref(anchor));
    }
    const size_t first = builder->values++;
    json_t *value = attach(builder, parent, key, new_value(builder));
    bool read = value && yaml_events_check_depth(&builder->events, depth);
    Buffer name = {0};
    while (read && (json_is_array(value) || json_is_object(value))) {
        read = advance(builder);
        if (!read || is_at(builder, YAML_SEQUENCE_END_EVENT) || is_at(builder, YAML_MAPPING_END_EVENT)) {
            break;
        }
        read = (json_is_array(value) || read_key(builder, value, &name)) &&
               read_value(builder, value, name.data, depth + 1);
    }
    buffer_free(&name);
    if (read && anchor) {
        draft_add(draft, anchor, json_incref(value));
        draft_add(draft, anchor, json_integer((json_int_t)(builder->values - first)));
    }
    return read;
}

json_t *yaml_tree_read(Draft *draft, Text text) {
    Builder builder = {.draft = draft, .anchors = draft_table(draft)};
    json_t *holder = draft_table(draft);
    const bool read = yaml_events_open(&builder.events, text, draft->reader->problem) &&
                      (is_at(&builder, YAML_MAPPING_START_EVENT) ||
                       line_fail(&builder.events.line, PROBLEM_BAD_MAP, "the YAML must begin with a key.")) &&
                      read_value(&builder, holder, "root", 0) && yaml_events_read_end(&builder.events);
    if (!read) {
        yaml_events_blame_no_break_space(&builder.events);
    }
    yaml_events_close(&builder.events);
    return read ? json_object_get(holder, "root") : NULL;
}
