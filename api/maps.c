/* Calls that change or summarise a map. */
#include "api/delta_json.h"
#include "api/formats/export.h"
#include "api/handlers.h"

#include <inttypes.h>

enum { SUMMARY_BYTES = 256 };

bool read_delta(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    call->command.delta.max_cells = call->settings->limits.max_delta_cells;
    return delta_read(&root, &call->command.delta);
}

/* Ends the reply to a change. The version of a dry run names nothing, so it gets no tag. */
static void write_consequences(Call *call) {
    call->reply.etag = call->command.dry_run ? 0 : call->effects.version;
    buffer_add_text(&call->reply.body, call->command.dry_run ? ",\"dry_run\":true," : ",");
    write_news(call);
}

void write_delta(Call *call) {
    Buffer *out = &call->reply.body;
    write_version(call);
    buffer_add_text(out, "\"changed\":");
    buffer_add_number(out, call->effects.changed);
    if (delta_switches_blocks(&call->command.delta, SWITCH_OFF)) {
        buffer_add_text(out, ",\"walls_kept\":");
        buffer_add_number(out, call->effects.walls_kept);
    }
    write_consequences(call);
}

MapSummary map_summary(const Id *map, const Grid *grid, uint64_t version, size_t sessions) {
    const Frame *frame = grid->frame;
    Storey ground = frame->floors[0];
    ground.width = frame->width;
    for (uint32_t i = 1; i < frame->floor_count; i++) {
        ground.height = max_i32(ground.height, frame->floors[i].height);
    }
    return (MapSummary){
        *map, version, sessions, ground, frame->resolution, frame->floor_count, grid_cell_count(grid), grid->counts};
}

/* Leaves the object open. `warnings` are JSON strings with commas between them. */
static void add_summary(Buffer *out, const MapSummary *summary, Text warnings) {
    const CellCounts counts = summary->counts;
    const int64_t open = summary->cells - counts.blocked - counts.unknown;
    buffer_add_format(out, "{\"map\":\"%s\",\"version\":%" PRIu64 ",\"kind\":\"grid\",\"width\":%d,\"height\":%d",
                      summary->map.text, summary->version, summary->ground.width, summary->ground.height);
    if (summary->floors > 1) {
        buffer_add_format(out, ",\"floors\":%u", summary->floors);
    }
    export_write_placing(out, summary->resolution, &summary->ground);
    buffer_add_format(out,
                      ",\"cells\":{\"free\":%" PRId64 ",\"blocked\":%" PRId64 ",\"unknown\":%" PRId64
                      "},\"sessions\":%zu,\"warnings\":[%.*s%s%s]",
                      open, counts.blocked, counts.unknown, summary->sessions, (int)warnings.size,
                      warnings.size ? warnings.data : "", warnings.size && !open ? "," : "",
                      open ? "" : "\"No cell is free.\"");
}

/* A dry run for a new map has met no site, so it tells of the upload. */
static void add_own_summary(Call *call) {
    const Effects *effects = &call->effects;
    const Grid *grid = effects->grid ? effects->grid : call->command.survey.grid;
    const MapSummary summary = map_summary(&call->map, grid, effects->version, effects->sessions);
    add_summary(&call->reply.body, &summary, (Text){call->warnings.data, call->warnings.size});
}

void write_summary(Call *call) {
    call->reply.etag = call->effects.version;
    add_own_summary(call);
    buffer_add_text(&call->reply.body, "}\n");
}

void write_upload(Call *call) {
    if (call->created) {
        call->reply.status = 201;
        write_summary(call);
    } else {
        add_own_summary(call);
        write_consequences(call);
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
        add_summary(out, &call->maps[i], (Text){"", 0});
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]}\n");
}

size_t size_of_map_list(const Call *call) {
    return call->map_count * SUMMARY_BYTES;
}

void write_export(Call *call) {
    call->reply.etag = call->effects.version;
    export_write(&call->reply.body, call->effects.grid, call->command.now_ms);
}

size_t size_of_export(const Call *call) {
    return export_size(call->effects.grid);
}
