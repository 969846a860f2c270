/* Calls that change or summarise a map. */
#include "api/delta_json.h"
#include "api/formats/grid_json.h"
#include "api/handlers.h"

#include <inttypes.h>

enum { SUMMARY_BYTES = 256 };

bool read_delta(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    const Field changes = field_member(&root, "changes");
    return field_object(&root, (Keys){"changes", "source, ttl_s"}) &&
           delta_read(&changes, call->settings->limits.max_delta_cells, &call->command.delta);
}

static bool lifts_blocks(const Delta *delta) {
    for (size_t i = 0; i < delta->count; i++) {
        if (delta->changes[i].blocked == SWITCH_OFF) {
            return true;
        }
    }
    return false;
}

void write_delta(Call *call) {
    Buffer *out = &call->reply.body;
    call->reply.etag = call->effects.version;
    buffer_add_text(out, "{\"version\":");
    buffer_add_number(out, call->effects.version);
    buffer_add_text(out, ",\"changed\":");
    buffer_add_number(out, call->effects.changed);
    if (lifts_blocks(&call->command.delta)) {
        buffer_add_text(out, ",\"walls_kept\":");
        buffer_add_number(out, call->effects.walls_kept);
    }
    buffer_add_text(out, ",");
    write_news(call);
}

MapSummary map_summary(const Id *map, const Grid *grid, uint64_t version, size_t sessions) {
    return (MapSummary){*map, version, sessions, grid->width, grid->height, grid->counts};
}

/* Leaves the object open. */
static void add_summary(Buffer *out, const MapSummary *summary) {
    const CellCounts counts = summary->counts;
    const int64_t open = (int64_t)summary->width * summary->height - counts.blocked - counts.unknown;
    buffer_add_format(out,
                      "{\"map\":\"%s\",\"version\":%" PRIu64 ",\"kind\":\"grid\",\"width\":%d,\"height\":%d,"
                      "\"cells\":{\"free\":%" PRId64 ",\"blocked\":%" PRId64 ",\"unknown\":%" PRId64
                      "},\"sessions\":%zu,\"warnings\":[%s]",
                      summary->map.text, summary->version, summary->width, summary->height, open, counts.blocked,
                      counts.unknown, summary->sessions, open ? "" : "\"No cell is free.\"");
}

static void add_own_summary(Call *call) {
    const Effects *effects = &call->effects;
    const MapSummary summary = map_summary(&call->map, effects->grid, effects->version, effects->sessions);
    call->reply.etag = effects->version;
    add_summary(&call->reply.body, &summary);
}

void write_summary(Call *call) {
    add_own_summary(call);
    buffer_add_text(&call->reply.body, "}\n");
}

void write_upload(Call *call) {
    if (call->created) {
        call->reply.status = 201;
        write_summary(call);
    } else {
        add_own_summary(call);
        buffer_add_text(&call->reply.body, ",");
        write_news(call);
    }
}

static int by_id(const void *a, const void *b) {
    return strcmp(((const MapSummary *)a)->map.text, ((const MapSummary *)b)->map.text);
}

void write_map_list(Call *call) {
    Buffer *out = &call->reply.body;
    if (call->map_count) {
        qsort(call->maps, call->map_count, sizeof *call->maps, by_id);
    }
    buffer_add_text(out, "{\"maps\":[");
    for (size_t i = 0; i < call->map_count; i++) {
        buffer_add(out, ",", i > 0);
        add_summary(out, &call->maps[i]);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]}\n");
}

size_t size_of_map_list(const Call *call) {
    return call->map_count * SUMMARY_BYTES;
}

void write_export(Call *call) {
    call->reply.etag = call->effects.version;
    grid_json_write(&call->reply.body, call->effects.grid);
}

size_t size_of_export(const Call *call) {
    return grid_json_size(call->effects.grid);
}
