#include "api/recording_json.h"

enum { MOST_RUNS = 200000, RUN_BYTES = 20, RUNS_PER_TILE = 2 * TILE_SIDE, LEG_BYTES = 40, TREE_DECIMALS = 2 };

static void write_nodes(Buffer *out, const Graph *graph, Rect run) {
    const Span nodes = area_elements(run);
    for (uint32_t i = 0; i < nodes.count; i++) {
        buffer_add(out, ",", i > 0);
        buffer_add_text(out, graph_words(graph, graph->nodes[nodes.first + i].name_json));
    }
}

static void write_run(Buffer *out, const Frame *frame, Rect run) {
    const Cell first = frame_on_own_floor(frame, (Cell){run.x0, run.y0});
    buffer_add_format(out, "[%d,%d,%u,%d]", first.x, first.y, frame_floor_of(frame, run.y0), run.x1 - run.x0 + 1);
}

/* Leaves the object open. */
static void write_marks(Buffer *out, const Layer *marks, const Frame *frame, bool is_partial) {
    size_t count = 0;
    buffer_add_text(out, frame->graph ? "{\"nodes\":[" : "{\"runs\":[");
    for (LayerRun run = {0}; layer_next_run(marks, UINT16_MAX, &run) && count++ < MOST_RUNS;) {
        buffer_add(out, ",", count > 1);
        if (frame->graph) {
            write_nodes(out, frame->graph, run.area);
        } else {
            write_run(out, frame, run.area);
        }
    }
    buffer_add_text(out, is_partial || count > MOST_RUNS ? "],\"complete\":false" : "],\"complete\":true");
}

static void write_leg(Buffer *out, const Frame *frame, const TreeLeg *leg) {
    const uint32_t floor = frame_floor_of(frame, cell_at(leg->from).y);
    const double top = (double)floor * frame->stride;
    const double numbers[] = {leg->from.x, leg->from.y - top, leg->to.x, leg->to.y - top, floor};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        buffer_add_text(out, i ? "," : "[");
        buffer_add_decimal(out, numbers[i], TREE_DECIMALS);
    }
    buffer_add_text(out, "]");
}

void recording_write(Buffer *out, const Recording *recording) {
    write_marks(out, recording->expanded, recording->frame, recording->is_partial);
    for (size_t i = 0; i < recording->leg_count; i++) {
        buffer_add_text(out, i ? "," : ",\"tree\":[");
        write_leg(out, recording->frame, &recording->legs[i]);
    }
    buffer_add_text(out, recording->leg_count ? "]}" : "}");
}

void sketch_write(Buffer *out, const Layer *sketch, const Frame *frame) {
    write_marks(out, sketch, frame, false);
    buffer_add_text(out, "}");
}

size_t sketch_json_size(const Layer *sketch) {
    const size_t runs = sketch ? sketch->tiles_in_use * RUNS_PER_TILE : 0;
    return (runs < MOST_RUNS ? runs : MOST_RUNS) * RUN_BYTES;
}

size_t recording_json_size(const Recording *recording) {
    return recording ? sketch_json_size(recording->expanded) + recording->leg_count * LEG_BYTES : 0;
}
