#include "api/event_json.h"

#include "api/delta_json.h"

enum { MOST_AREAS = 1000 };

static void write_head(Buffer *out, uint64_t id, EventKind kind) {
    static const char *const NAMES[] = {
        [EVENT_ROUTE] = "route", [EVENT_POSITION] = "position",   [EVENT_SESSION_REMOVED] = "removed",
        [EVENT_MAP] = "map",     [EVENT_MAP_REMOVED] = "removed", [EVENT_RESYNC] = "resync",
    };
    buffer_add_text(out, "id: ");
    buffer_add_number(out, id);
    buffer_add_text(out, "\nevent: ");
    buffer_add_text(out, NAMES[kind]);
    buffer_add_text(out, "\ndata: ");
}

void event_write_route(Buffer *out, uint64_t id, EventKind kind, const Route *route, RouteStyle style) {
    write_head(out, id, kind);
    if (kind == EVENT_ROUTE) {
        route_write(out, route, style, false);
    } else if (kind == EVENT_POSITION) {
        route_write_position(out, route);
    } else {
        buffer_add_format(out, "{\"session\":\"%s\"}", route->session.text);
    }
    buffer_add_text(out, "\n\n");
}

void event_write(Buffer *out, uint64_t id, EventKind kind, Text data) {
    write_head(out, id, kind);
    buffer_add(out, data.data, data.size);
    buffer_add_text(out, "\n\n");
}

static bool is_short(const Delta *delta) {
    size_t areas = delta->count;
    for (size_t i = 0; i < delta->count && areas <= MOST_AREAS; i++) {
        areas += delta->changes[i].area_count ? delta->changes[i].area_count - 1 : 0;
    }
    return areas <= MOST_AREAS;
}

void event_write_map_data(Buffer *out, uint64_t version, const Delta *delta) {
    buffer_add_text(out, "{\"version\":");
    buffer_add_number(out, version);
    if (!delta || !is_short(delta)) {
        buffer_add_text(out, ",\"changes\":null}");
        return;
    }
    buffer_add_text(out, ",\"changes\":[");
    for (size_t i = 0; i < delta->count; i++) {
        buffer_add(out, ",", i > 0);
        change_write(out, &delta->changes[i]);
    }
    buffer_add_text(out, "]}");
}
