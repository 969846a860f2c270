#include "api/event_json.h"

#include "api/delta_json.h"
#include "api/entry_json.h"
#include "api/traffic_json.h"

enum { MOST_PLACES = 2000, MOST_BYTES = 65536 };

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
        route_write_position(out, route, style);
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

static bool write_delta(Buffer *out, const Delta *delta, const Frame *frame) {
    size_t places = 0;
    for (size_t i = 0; i < delta->count && places <= MOST_PLACES; i++) {
        places += 1 + delta->changes[i].where.count;
    }
    if (places <= MOST_PLACES) {
        delta_write(out, delta, frame);
    }
    return places <= MOST_PLACES;
}

static bool is_freed(const Grid *before, const Grid *after, Cell cell) {
    return layer_at(before->layers[GRID_BLOCKS], cell) && !layer_at(after->layers[GRID_BLOCKS], cell);
}

static void write_freed_row(Buffer *out, const Grid *before, const Grid *after, Rect row, size_t *written) {
    for (Cell cell = {row.x0, row.y0}; cell.x <= row.x1; cell.x++) {
        const Cell first = cell;
        while (cell.x <= row.x1 && is_freed(before, after, cell)) {
            cell.x++;
        }
        if (cell.x > first.x) {
            buffer_add(out, ",", (*written)++ > 0);
            change_write_area(out, (Change){.blocked = SWITCH_OFF}, rect_between(first, (Cell){cell.x - 1, cell.y}),
                              after->frame);
        }
    }
}

static bool write_freed_elements(Buffer *out, const Grid *before, const Grid *after, Rect row, size_t *written) {
    bool named = true;
    for (Cell cell = {row.x0, row.y0}; named && cell.x <= row.x1; cell.x++) {
        if (is_freed(before, after, cell)) {
            buffer_add(out, ",", (*written)++ > 0);
            named = change_write_element(out, (Change){.blocked = SWITCH_OFF}, cell_element(cell), after->frame,
                                         after->layers[GRID_BLOCKS], UINT16_MAX);
        }
    }
    return named;
}

/* The cells that no source blocks any more. */
static bool write_freed(Buffer *out, const Grid *before, const Grid *after) {
    size_t written = 0;
    buffer_add_text(out, ",\"changes\":[");
    for (TileIndex index = {0, 0};
         out->size <= MOST_BYTES &&
         layers_next_difference(&before->layers[GRID_BLOCKS], &after->layers[GRID_BLOCKS], 1, &index);
         index.column++) {
        const Rect tile = tile_rect(index);
        for (int32_t y = tile.y0; y <= tile.y1; y++) {
            const Rect row = {tile.x0, y, tile.x1, y};
            if (!after->frame->graph) {
                write_freed_row(out, before, after, row, &written);
            } else if (!write_freed_elements(out, before, after, row, &written)) {
                return false;
            }
        }
    }
    buffer_add_text(out, "]");
    return out->size <= MOST_BYTES;
}

/* Those that were put, or else the names of those that went. */
static bool write_roster_news(Buffer *out, const Grid *before, const Grid *after, GridRoster roster, bool removed,
                              int64_t now_ms) {
    size_t written = 0;
    for (RosterDifference news = {0}; roster_next_difference(before->rosters[roster], after->rosters[roster], &news);) {
        if (removed != !news.after) {
            continue;
        }
        if (out->size + (removed ? 0 : entry_json_size(roster, news.after)) > MOST_BYTES) {
            return false;
        }
        buffer_add_text(out, ",");
        if (!written++) {
            buffer_add_format(out, "\"%s%s\":[", ROSTER_LISTS[roster], removed ? "_removed" : "");
        }
        if (removed) {
            buffer_add_string(out, news.before->name.text);
        } else {
            entry_write(out, after, roster, news.after, now_ms);
        }
    }
    buffer_add(out, "]", written > 0);
    return true;
}

static void write_version(Buffer *out, uint64_t version) {
    buffer_add_text(out, "{\"version\":");
    buffer_add_number(out, version);
}

void event_write_map_version(Buffer *out, uint64_t version) {
    write_version(out, version);
    buffer_add_text(out, ",\"changes\":null}");
}

void event_write_map_change(Buffer *out, const Map *map, const Grid *before, const Command *cause) {
    write_version(out, map->version);
    bool whole =
        cause->kind != COMMAND_REPLACE && (cause->kind == COMMAND_DELTA ? write_delta(out, &cause->delta, before->frame)
                                                                        : write_freed(out, before, map->grid));
    static const GridRoster TOLD[] = {ROSTER_ZONES, ROSTER_STATIONS, ROSTER_AREAS};
    for (size_t i = 0; whole && i < COUNT_OF(TOLD); i++) {
        whole = write_roster_news(out, before, map->grid, TOLD[i], false, cause->now_ms) &&
                write_roster_news(out, before, map->grid, TOLD[i], true, cause->now_ms);
    }
    if (cause->kind == COMMAND_TRAFFIC) {
        buffer_add_text(out, ",\"traffic\":{");
        traffic_write(out, &map->grid->traffic);
        buffer_add_text(out, "}");
    }
    if (whole) {
        buffer_add_text(out, cause->kind == COMMAND_EXPIRE ? ",\"expired\":true}" : "}");
    } else {
        out->size = 0;
        event_write_map_version(out, map->version);
    }
}
