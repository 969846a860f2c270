/* Steps through libyaml's events for a file of one document. */
#pragma once

#include "api/formats/line.h"

#include <yaml.h>

typedef struct {
    Text text;
    yaml_parser_t parser;
    yaml_event_t event;
    Line line; /* that a failure is about */
} YamlEvents;

/* Stops at the first event of the document's content. Must be closed, even if it fails. */
bool yaml_events_open(YamlEvents *events, Text text, Problem *problem);
void yaml_events_close(YamlEvents *events);

bool yaml_events_advance(YamlEvents *events);

static inline bool yaml_events_at(const YamlEvents *events, yaml_event_type_t type) {
    return events->event.type == type;
}

/* Terminated. For anything but a scalar, a sign of what it is. */
Text yaml_events_scalar(const YamlEvents *events);

/* Refuses an alias, a collection and a merge, each of which could hide a known key. */
bool yaml_events_check_key(const YamlEvents *events);
bool yaml_events_check_depth(const YamlEvents *events, int32_t depth);

/* From the last event of the document's content. Refuses a second document. */
bool yaml_events_read_end(YamlEvents *events);

/* After a failure: text that was copied from a web page has no-break spaces, and they cannot be seen. */
void yaml_events_blame_no_break_space(YamlEvents *events);
