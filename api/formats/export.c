#include "api/formats/export.h"

#include "api/delta_json.h"
#include "api/entry_json.h"
#include "api/formats/furnish.h"
#include "api/formats/graph/graph_export.h"
#include "api/runs.h"
#include "api/traffic_json.h"

enum { DEAREST_LETTER = 9 };

static bool letter_shows_cost(uint16_t layout) {
    const uint16_t weight = layout_weight(layout);
    return weight == WEIGHT_PLAIN || (!(layout & (LAYOUT_WALL | LAYOUT_UNKNOWN)) && weight % WEIGHT_PLAIN == 0 &&
                                      weight / WEIGHT_PLAIN <= DEAREST_LETTER);
}

static char letter_of(uint16_t layout) {
    if (layout & (LAYOUT_WALL | LAYOUT_UNKNOWN)) {
        return layout & LAYOUT_WALL ? '#' : '?';
    }
    return (char)(layout && letter_shows_cost(layout) ? '0' + layout_weight(layout) / WEIGHT_PLAIN : '.');
}

static void write_rows(Buffer *out, const Grid *grid, Rect floor) {
    buffer_add_text(out, "\"rows\":[\n");
    for (Cell cell = {0, floor.y0}; cell.y <= floor.y1; cell.y++) {
        buffer_add_text(out, cell.y > floor.y0 ? ",\n\"" : "\"");
        for (cell.x = 0; cell.x <= floor.x1; cell.x += TILE_SIDE) {
            const uint16_t *layout = layer_tile(grid->layers[GRID_LAYOUT], tile_index_of(cell)) + tile_offset_of(cell);
            char letters[TILE_SIDE];
            for (size_t i = 0; i < TILE_SIDE; i++) {
                letters[i] = letter_of(layout[i]);
            }
            buffer_add(out, letters, (size_t)min_i32(TILE_SIDE, floor.x1 + 1 - cell.x));
        }
        buffer_add_text(out, "\"");
    }
    buffer_add_text(out, "\n]");
}

static bool rows_hide_costs(const Grid *grid) {
    for (LayerRun run = {0}; grid->layout_has_costs && layer_next_run(grid->layers[GRID_LAYOUT], UINT16_MAX, &run);) {
        if (!letter_shows_cost(run.value)) {
            return true;
        }
    }
    return false;
}

/* Counts them up to one over the most, and writes them if there is a buffer. */
static size_t list_changes(Buffer *out, const Grid *grid) {
    size_t count = 0;
    for (GridLayer layer = GRID_BLOCKS; layer <= GRID_COSTS; layer++) {
        for (LayerRun run = {0};
             count <= EXPORT_MOST_CHANGES && layer_next_run(grid->layers[layer], LAYER_FORMS[layer].bits, &run);
             count++) {
            if (out) {
                buffer_add_text(out, count ? ",\n" : ",\"changes\":[\n");
                change_write_area(out,
                                  layer == GRID_BLOCKS ? (Change){.blocked = SWITCH_ON} : (Change){.weight = run.value},
                                  run.area, grid->frame);
            }
        }
    }
    return count;
}

/* A whole map, or with no grid its frame alone. */
typedef struct {
    const Frame *frame;
    const Grid *grid;
    bool as_runs[GRID_LAYERS];
} Export;

static void write_floor(Buffer *out, const Export *map, uint32_t index) {
    const Storey *floor = &map->frame->floors[index];
    const Rect area = frame_floor_rect(map->frame, index);
    if (map->grid) {
        write_rows(out, map->grid, area);
    } else {
        buffer_add_format(out, "\"width\":%d,\"height\":%d", floor->width, floor->height);
    }
    export_write_placing(out, map->frame->resolution, floor);
    size_t written = 0;
    for (GridLayer layer = GRID_LAYOUT; map->grid && layer < GRID_LAYERS; layer++) {
        if (map->as_runs[layer]) {
            buffer_add_format(out, ",%s\"%s\":", written++ ? "\n" : "\"layers\":{\n", LAYER_FORMS[layer].key);
            runs_write(out, map->grid->layers[layer], LAYER_FORMS[layer].bits, area);
        }
    }
    buffer_add(out, "}", written > 0);
}

/* Lifts are numbered from 0 with no gaps. False if there is no such lift. */
static bool write_lift(Buffer *out, const Frame *frame, uint32_t lift) {
    size_t written = 0;
    for (const Landing *landing = frame->landings; landing < frame->landings + frame->landing_count; landing++) {
        if (landing->lift != lift) {
            continue;
        }
        if (!written) {
            buffer_add_text(out, lift ? ",\n{\"cost\":" : ",\"lifts\":[\n{\"cost\":");
            buffer_add_real(out, landing->cost);
        }
        const Place place = frame_place(frame, point_of(landing->cell), PLACE_CELL);
        buffer_add_text(out, written++ ? "," : ",\"places\":[");
        place_write(out, &place, NULL);
    }
    buffer_add_text(out, written ? "]}" : "");
    return written > 0;
}

/* Leaves the object open. */
static void write_floors(Buffer *out, const Export *map) {
    const Frame *frame = map->frame;
    buffer_add_text(out, frame->floor_count > 1 ? "{\"floors\":[{" : "{");
    for (uint32_t i = 0; i < frame->floor_count; i++) {
        buffer_add_text(out, i ? "},{" : "");
        write_floor(out, map, i);
    }
    buffer_add_text(out, frame->floor_count > 1 ? "}]" : "");
    buffer_add_text(out, frame->from_ros ? ",\"ros\":true" : "");
    uint32_t lifts = 0;
    while (write_lift(out, frame, lifts)) {
        lifts++;
    }
    buffer_add(out, "]", lifts > 0);
}

void export_write_placing(Buffer *out, double resolution, const Storey *floor) {
    const double numbers[] = {resolution, floor->x, floor->y, floor->yaw};
    static const char *const BEFORE[] = {",\"resolution\":", ",\"origin\":[", ",", ","};
    for (size_t i = 0; resolution > 0 && i < COUNT_OF(numbers); i++) {
        buffer_add_text(out, BEFORE[i]);
        buffer_add_real(out, numbers[i]);
    }
    buffer_add(out, "]", resolution > 0);
}

void export_write_frame(Buffer *out, const Frame *frame) {
    if (frame->graph) {
        graph_export_layout(out, frame->graph, NULL);
    } else {
        write_floors(out, &(Export){.frame = frame});
    }
    buffer_add_text(out, "}");
}

/* Leaves the object open. */
static void write_cells(Buffer *out, const Grid *grid) {
    const bool too_many = list_changes(NULL, grid) > EXPORT_MOST_CHANGES;
    const Export map = {grid->frame,
                        grid,
                        {[GRID_LAYOUT] = rows_hide_costs(grid),
                         [GRID_BLOCKS] = too_many,
                         [GRID_COSTS] = too_many,
                         [GRID_KEEPOUT] = grid->layers[GRID_KEEPOUT]->tiles_in_use > 0,
                         [GRID_SPEEDS] = grid->layers[GRID_SPEEDS]->tiles_in_use > 0}};
    write_floors(out, &map);
    if (!too_many && list_changes(out, grid)) {
        buffer_add_text(out, "\n]");
    }
}

void export_write(Buffer *out, const Grid *grid, int64_t now_ms) {
    buffer_reserve(out, export_size(grid));
    if (grid->frame->graph) {
        graph_export_layout(out, grid->frame->graph, grid->layers[GRID_LAYOUT]);
        graph_export_changes(out, grid);
    } else {
        write_cells(out, grid);
    }
    for (GridRoster roster = ROSTER_ZONES; roster < GRID_ROSTERS; roster++) {
        if (roster_count(grid->rosters[roster])) {
            buffer_add_text(out, ",\n");
            roster_write(out, grid, roster, now_ms);
        }
    }
    if (grid->traffic.is_given) {
        buffer_add_text(out, ",\n\"traffic\":{");
        traffic_write(out, &grid->traffic);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "}\n");
}

size_t export_size(const Grid *grid) {
    const Graph *graph = grid->frame->graph;
    size_t size = graph ? graph->text_size : ((size_t)grid->width + sizeof "\"\",\n") * (size_t)grid->height;
    for (GridLayer layer = GRID_BLOCKS; layer < GRID_LAYERS; layer++) {
        size += grid->layers[layer]->tiles_in_use * TILE_CELLS;
    }
    for (GridRoster roster = ROSTER_ZONES; roster < GRID_ROSTERS; roster++) {
        size += roster_json_size(grid, roster);
    }
    return size;
}
