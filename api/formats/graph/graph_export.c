#include "api/formats/graph/graph_export.h"

#include "api/delta_json.h"
#include "api/formats/furnish.h"
#include "api/runs.h"

#include <zlib.h>

static void write_elements(Buffer *out, const Graph *graph, const Layer *walls, Span elements) {
    for (uint32_t i = elements.first; i < elements.first + elements.count; i++) {
        const GraphEdge *edge = element_edge(graph, i);
        const char *json = graph_words(graph, edge ? edge->json : graph->nodes[i].json);
        buffer_add_text(out, i > elements.first ? ",\n" : "\n");
        buffer_add(out, json, strlen(json) - 1);
        buffer_add_text(out, walls && layer_at(walls, element_cell(i)) ? ",\"wall\":true}" : "}");
    }
}

void graph_export_layout(Buffer *out, const Graph *graph, const Layer *walls) {
    buffer_add_text(out, "{\"nodes\":[");
    write_elements(out, graph, walls, (Span){0, graph->node_count});
    buffer_add_text(out, "\n],\"edges\":[");
    write_elements(out, graph, walls, (Span){graph->node_count, graph->edge_count});
    buffer_add_text(out, "\n]");
}

/* False if there are too many, or if one cannot be named alone. */
static bool list_changes(Buffer *out, const Grid *grid) {
    size_t count = 0;
    for (GridLayer layer = GRID_BLOCKS; layer <= GRID_COSTS; layer++) {
        const uint16_t bits = LAYER_FORMS[layer].bits;
        for (LayerRun run = {0}; layer_next_run(grid->layers[layer], bits, &run);) {
            const Change model = layer == GRID_BLOCKS ? (Change){.blocked = SWITCH_ON} : (Change){.weight = run.value};
            for (Cell cell = {run.area.x0, run.area.y0}; cell.x <= run.area.x1; cell.x++) {
                buffer_add_text(out, count++ ? ",\n" : ",\"changes\":[\n");
                if (count > EXPORT_MOST_CHANGES ||
                    !change_write_element(out, model, cell_element(cell), grid->frame, grid->layers[layer], bits)) {
                    return false;
                }
            }
        }
    }
    buffer_add_text(out, count ? "\n]" : "");
    return true;
}

static void write_layers(Buffer *out, const Grid *grid) {
    for (GridLayer layer = GRID_BLOCKS; layer <= GRID_COSTS; layer++) {
        buffer_add_format(out, ",%s\n\"%s\":", layer == GRID_BLOCKS ? "\"layers\":{" : "", LAYER_FORMS[layer].key);
        runs_write(out, grid->layers[layer], LAYER_FORMS[layer].bits, grid_bounds(grid));
    }
    buffer_add_text(out, "}");
}

void graph_export_changes(Buffer *out, const Grid *grid) {
    const size_t start = out->size;
    const bool listed = list_changes(out, grid);
    if (!listed && !out->failed) {
        out->size = start;
        write_layers(out, grid);
    }
    if (!listed || roster_count(grid->rosters[ROSTER_SOURCES])) {
        buffer_add_format(out, ",\n\"numbering\":%u", graph_export_numbering(grid->frame->graph));
    }
}

uint32_t graph_export_numbering(const Graph *graph) {
    uLong checksum = 0;
    for (uint32_t i = 0; i < graph_element_count(graph); i++) {
        const GraphEdge *edge = element_edge(graph, i);
        const char *name = graph_words(graph, edge ? edge->name : graph->nodes[i].name);
        const uint32_t ends[] = {edge ? edge->from : i, edge ? edge->to : i};
        checksum = crc32_z(crc32_z(checksum, (const Bytef *)name, strlen(name)), (const Bytef *)ends, sizeof ends);
    }
    return (uint32_t)checksum;
}
