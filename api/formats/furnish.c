#include "api/formats/furnish.h"

#include "api/delta_json.h"
#include "api/entry_json.h"
#include "api/runs.h"
#include "api/traffic_json.h"

const LayerForm LAYER_FORMS[GRID_LAYERS] = {
    [GRID_LAYOUT] = {"surcharges", LAYOUT_SURCHARGE, 1, LAYOUT_SURCHARGE},
    [GRID_BLOCKS] = {"blocks", BLOCK_PLAIN, BLOCK_PLAIN, BLOCK_PLAIN},
    [GRID_COSTS] = {"costs", UINT16_MAX, WEIGHT_PLAIN, WEIGHT_MAX},
    [GRID_KEEPOUT] = {"keepout", UINT16_MAX, 1, KEEPOUT_FORBIDDEN},
    [GRID_SPEEDS] = {"speeds", UINT16_MAX, 1, 100},
};

typedef struct {
    Grid *grid;
    GridLayer layer;
} LayerTarget;

static bool put_value(void *context, Cell cell, uint16_t value) {
    const LayerTarget *target = context;
    Layer **layer = &target->grid->layers[target->layer];
    if (target->layer == GRID_COSTS && value == grid_uploaded_weight(target->grid, cell)) {
        return true;
    }
    if (!layer_set(layer, cell, (layer_at(*layer, cell) & (uint16_t)~LAYER_FORMS[target->layer].bits) | value)) {
        return false;
    }
    if (tile_offset_of(cell) == TILE_CELLS - 1) {
        layer_tidy_tile(*layer, tile_index_of(cell));
    }
    return true;
}

bool furnish_layers(const Field *layers, Survey *survey, uint32_t floor) {
    const Frame *frame = survey->grid->frame;
    bool read = field_object(layers, frame->graph ? "blocks, costs" : "surcharges, blocks, costs, keepout, speeds");
    for (GridLayer layer = GRID_LAYOUT; read && layer < GRID_LAYERS; layer++) {
        const LayerForm *form = &LAYER_FORMS[layer];
        const Field runs = field_member(layers, form->key);
        const RunReader reader = {frame,     frame_floor_rect(frame, floor),     form->least, form->most,
                                  put_value, &(LayerTarget){survey->grid, layer}};
        read = !runs.value || runs_read(&runs, &reader);
        survey->brings_keepout |= runs.value && layer == GRID_KEEPOUT;
        survey->brings_speeds |= runs.value && layer == GRID_SPEEDS;
    }
    return read;
}

static bool apply_changes(const Field *changes, const Reader *reader, Grid **grid) {
    Delta delta = {.max_cells = 2 * rect_cells(grid_bounds(*grid)) + reader->limits->max_delta_cells};
    GridUpdate update = {0};
    Fault fault = {0};
    bool applied = delta_read_changes(changes, &delta);
    if (applied) {
        const Status status = grid_edit(*grid, &delta, &(DeltaContext){.cells_meant = true}, &update, &fault);
        applied = status == STATUS_OK || delta_explain(&delta, status, &fault, (*grid)->frame, reader->problem);
    }
    if (applied) {
        grid_release(*grid);
        *grid = grid_retain(update.grid);
    }
    grid_update_free(&update);
    delta_free(&delta);
    return applied;
}

Grid *furnish(const Field *root, const Reader *reader, Grid *grid) {
    /* A zone may name a station. */
    static const GridRoster ORDER[] = {ROSTER_STATIONS, ROSTER_ZONES, ROSTER_SOURCES, ROSTER_AREAS};
    const Field changes = field_member(root, "changes");
    const Field traffic = field_member(root, "traffic");
    bool read = !field_is_given(&traffic) || traffic_load(&traffic, grid);
    for (size_t i = 0; read && i < COUNT_OF(ORDER); i++) {
        const Field entries = field_member(root, ROSTER_LISTS[ORDER[i]]);
        read = !entries.value || roster_load(&entries, ORDER[i], reader->now_ms, grid);
    }
    grid = layout_end(grid, read);
    return !grid || !changes.value || apply_changes(&changes, reader, &grid) ? grid : layout_end(grid, false);
}
