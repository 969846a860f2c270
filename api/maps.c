/* Calls that change or summarise a map. */
#include "api/delta_json.h"
#include "api/formats/export.h"
#include "api/handlers.h"
#include "api/traffic_json.h"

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

bool read_traffic(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    return traffic_read(&root, &call->command.traffic);
}

void write_traffic(Call *call) {
    call->reply.etag = call->effects.version;
    buffer_add_text(&call->reply.body, "{");
    traffic_write(&call->reply.body, &call->effects.grid->traffic);
    buffer_add_text(&call->reply.body, "}\n");
}

void write_new_traffic(Call *call) {
    write_version(call);
    traffic_write(&call->reply.body, &call->effects.grid->traffic);
    write_consequences(call);
}

MapSummary map_summary(const Id *map, const Grid *grid, uint64_t version, size_t sessions) {
    return (MapSummary){*map, version, sessions, frame_retain(grid->frame), grid_cell_count(grid), grid->counts};
}

static int64_t free_cells(const MapSummary *summary) {
    return summary->cells - summary->counts.blocked - summary->counts.unknown;
}

static void add_grid(Buffer *out, const MapSummary *summary) {
    const Frame *frame = summary->frame;
    int32_t height = 0;
    for (uint32_t i = 0; i < frame->floor_count; i++) {
        height = max_i32(height, frame->floors[i].height);
    }
    buffer_add_format(out, ",\"kind\":\"grid\",\"width\":%d,\"height\":%d", frame->width, height);
    if (frame->floor_count > 1) {
        buffer_add_format(out, ",\"floors\":%u", frame->floor_count);
    }
    export_write_placing(out, frame->resolution, frame->floors);
    buffer_add_format(out, ",\"cells\":{\"free\":%" PRId64 ",\"blocked\":%" PRId64 ",\"unknown\":%" PRId64 "}",
                      free_cells(summary), summary->counts.blocked, summary->counts.unknown);
}

static void add_names(Buffer *out, const char *key, const Graph *graph, const Names *names) {
    const bool has_none = names->count == 1 && !*graph_words(graph, names->names[0]);
    buffer_add_format(out, ",\"%s\":[", key);
    for (uint32_t i = 0; !has_none && i < names->count; i++) {
        buffer_add(out, ",", i > 0);
        buffer_add_string(out, graph_words(graph, names->names[i]));
    }
    buffer_add_text(out, "]");
}

static void add_graph(Buffer *out, const Graph *graph) {
    buffer_add_format(out, ",\"kind\":\"graph\",\"nodes\":%u,\"edges\":%u", graph->node_count,
                      graph->edge_count - graph->variant_count);
    add_names(out, "levels", graph, &graph->levels);
    add_names(out, "types", graph, &graph->types);
    add_names(out, "load_sets", graph, &graph->load_sets);
}

/* Leaves the object open. `warnings` are JSON strings with commas between them. */
static void add_summary(Buffer *out, const MapSummary *summary, Text warnings) {
    const Graph *graph = summary->frame->graph;
    const bool open = graph || free_cells(summary);
    buffer_add_format(out, "{\"map\":\"%s\",\"version\":%" PRIu64, summary->map.text, summary->version);
    if (graph) {
        add_graph(out, graph);
    } else {
        add_grid(out, summary);
    }
    buffer_add_format(out, ",\"sessions\":%zu,\"warnings\":[%.*s%s%s]", summary->sessions, (int)warnings.size,
                      warnings.size ? warnings.data : "", warnings.size && !open ? "," : "",
                      open ? "" : "\"No cell is free.\"");
}

/* A dry run for a new map has met no site, so it tells of the upload. */
static void add_own_summary(Call *call) {
    const Effects *effects = &call->effects;
    const Grid *grid = effects->grid ? effects->grid : call->command.survey.grid;
    const MapSummary summary = map_summary(&call->map, grid, effects->version, effects->sessions);
    add_summary(&call->reply.body, &summary, (Text){call->warnings.data, call->warnings.size});
    frame_release(summary.frame);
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
