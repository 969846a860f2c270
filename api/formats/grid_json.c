#include "api/formats/grid_json.h"

#include "api/delta_json.h"
#include "api/entry_json.h"
#include "api/formats/frame_json.h"
#include "api/runs.h"

#define COST(digit) ['0' + (digit)] = (LETTER_KNOWN | ((digit)-1) * WEIGHT_PLAIN)
static const Alphabet ALPHABET = {
    ['.'] = LETTER_KNOWN,
    ['#'] = LETTER_KNOWN | LAYOUT_WALL,
    ['?'] = LETTER_KNOWN | LAYOUT_UNKNOWN,
    COST(1),
    COST(2),
    COST(3),
    COST(4),
    COST(5),
    COST(6),
    COST(7),
    COST(8),
    COST(9),
};
static const RowFormat ROWS = {ALPHABET, ". (free), # (wall), ? (unknown) and 1 to 9 (a cost)"};

const LayerForm LAYER_FORMS[GRID_LAYERS] = {
    [GRID_LAYOUT] = {"surcharges", LAYOUT_SURCHARGE, 1, LAYOUT_SURCHARGE},
    [GRID_BLOCKS] = {"blocks", BLOCK_PLAIN, BLOCK_PLAIN, BLOCK_PLAIN},
    [GRID_COSTS] = {"costs", UINT16_MAX, WEIGHT_PLAIN, WEIGHT_MAX},
    [GRID_KEEPOUT] = {"keepout", UINT16_MAX, 1, KEEPOUT_FORBIDDEN},
    [GRID_SPEEDS] = {"speeds", UINT16_MAX, 1, 100},
};

#define SITE_KEYS "resolution, origin, ros, floors, lifts, stations, zones, sources, changes"
#define UNBUILT_KEYS "nodes, edges, traffic, layouts"

static bool read_rows(const Field *rows, Grid *grid, uint32_t floor) {
    for (size_t y = 0; y < json_array_size(rows->value); y++) {
        const Field row = field_item(rows, y);
        Text text;
        if (!field_text(&row, &text) ||
            (!layout_set_row(grid, floor, (int32_t)y, text, &ROWS, rows->problem) && !field_blame(&row))) {
            return false;
        }
    }
    return true;
}

static bool read_wall(const Field *wall, Grid *grid, uint32_t floor) {
    Place place;
    if (!field_place(wall, &place, NULL) ||
        !field_expect(wall, !place.has_floor || place.floor == floor, "on the floor that it is listed in")) {
        return false;
    }
    place.floor = (uint8_t)floor;
    const Status status = frame_check(grid->frame, &place, true);
    if (status != STATUS_OK) {
        return field_fail_place(wall, status, &place, NULL, grid->frame);
    }
    return layer_set(&grid->layers[GRID_LAYOUT], cell_at(frame_point(grid->frame, &place)), LAYOUT_WALL) ||
           problem_no_memory(wall->problem);
}

static bool read_walls(const Field *walls, Grid *grid, uint32_t floor) {
    size_t count = 0;
    bool read = field_array(walls, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field wall = field_item(walls, i);
        read = read_wall(&wall, grid, floor);
    }
    return read;
}

typedef struct {
    Grid *grid;
    GridLayer layer;
} LayerTarget;

static bool put_value(void *context, Cell cell, uint16_t value) {
    const LayerTarget *target = context;
    Layer **layer = &target->grid->layers[target->layer];
    if (target->layer == GRID_COSTS && value == layout_weight(layer_at(target->grid->layers[GRID_LAYOUT], cell))) {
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

static bool read_layers(const Field *layers, Survey *survey, uint32_t floor) {
    const Frame *frame = survey->grid->frame;
    bool read = field_object(layers, (Keys){"surcharges, blocks, costs, keepout, speeds", ""});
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

static bool read_contents(const Field *root, const Reader *reader, Survey *survey) {
    const Field list = field_member(root, "floors");
    Grid *grid = survey->grid;
    bool read = true;
    for (uint32_t i = 0; read && i < grid->frame->floor_count; i++) {
        const Field floor = floor_field(root, &list, i);
        const Field rows = floor_rows(&floor);
        const Field walls = field_member(&floor, "walls");
        const Field layers = field_member(&floor, "layers");
        read = read_rows(&rows, grid, i) && (!walls.value || read_walls(&walls, grid, i)) &&
               (!layers.value || read_layers(&layers, survey, i));
    }
    /* A zone may name a station. */
    static const GridRoster ORDER[] = {ROSTER_STATIONS, ROSTER_ZONES, ROSTER_SOURCES};
    for (size_t i = 0; read && i < COUNT_OF(ORDER); i++) {
        const Field entries = field_member(root, ROSTER_LISTS[ORDER[i]]);
        read = !entries.value || roster_load(&entries, ORDER[i], reader->now_ms, grid);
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

static void warn_of_lifts(const Grid *grid, const Reader *reader) {
    const Frame *frame = grid->frame;
    uint64_t served = 0;
    for (size_t i = 0; i < frame->landing_count; i++) {
        const Landing *landing = &frame->landings[i];
        const uint32_t floor = frame_floor_of(frame, landing->cell.y);
        served |= UINT64_C(1) << floor;
        if (layer_at(grid->layers[GRID_LAYOUT], landing->cell) & LAYOUT_WALL) {
            reader_warn(reader, "Lift %u stops in a wall on floor %u.", landing->lift, floor);
        }
    }
    for (uint32_t floor = 0; frame->floor_count > 1 && floor < frame->floor_count; floor++) {
        if (!(served >> floor & 1U)) {
            reader_warn(reader, "No lift stops on floor %u.", floor);
        }
    }
}

bool grid_json_read(json_t *body, const Reader *reader, Survey *survey) {
    const Field root = field_root(body, reader->problem);
    const Field changes = field_member(&root, "changes");
    const bool known = field_object(&root, (Keys){"rows, width, height, walls, layers, " SITE_KEYS, UNBUILT_KEYS}) &&
                       (!json_object_get(body, "floors") || field_object(&root, (Keys){SITE_KEYS, ""}));
    Frame *frame = known ? frame_json_read(&root, reader) : NULL;
    if (!frame) {
        return false;
    }
    survey->grid = grid_new(reader->budget, frame);
    frame_release(frame);
    if (!survey->grid) {
        return problem_no_memory(reader->problem);
    }
    survey->grid = layout_end(survey->grid, read_contents(&root, reader, survey));
    if (survey->grid && changes.value && !apply_changes(&changes, reader, &survey->grid)) {
        survey->grid = layout_end(survey->grid, false);
    }
    if (survey->grid) {
        warn_of_lifts(survey->grid, reader);
    }
    return survey->grid != NULL;
}
