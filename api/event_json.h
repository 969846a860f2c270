/* Server-Sent Events, as text. */
#pragma once

#include "api/route_json.h"
#include "planner/site/site.h"

typedef enum {
    EVENT_ROUTE,
    EVENT_POSITION,
    EVENT_SESSION_REMOVED,
    EVENT_MAP,
    EVENT_MAP_REMOVED,
    EVENT_RESYNC
} EventKind;

/* For the kinds that are about a session. */
void event_write_route(Buffer *out, uint64_t id, EventKind kind, const Route *route, RouteStyle style);

/* For the others. `data` is JSON on one line. */
void event_write(Buffer *out, uint64_t id, EventKind kind, Text data);

/* The data of an EVENT_MAP whose changes are null, so that the map must be read again. */
void event_write_map_version(Buffer *out, uint64_t version);

/* The same, with what changed since `before` unless the map was replaced or that is too long to repeat. */
void event_write_map_change(Buffer *out, const Map *map, const Grid *before, const Command *cause);
