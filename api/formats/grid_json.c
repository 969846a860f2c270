#include "api/formats/grid_json.h"

#include "api/delta_json.h"
#include "api/formats/overlay.h"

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
static const RowFormat ROWS = {ALPHABET, ". (free), # (wall), ? (unknown) and 1 to 9 (a cost)", PROBLEM_BAD_VALUE};

#define UNBUILT_KEYS "resolution, origin, stations, floors, lifts, nodes, edges, zones, traffic, info, data, layouts"

/* A size given beside rows must agree with them. */
static bool check_size(const Field *root, const char *key, int32_t size) {
    const Field field = field_member(root, key);
    return !field.value || json_number_value(field.value) == size ||
           field_fail(&field, PROBLEM_BAD_VALUE, "must be %d, as in the rows, or be left out.", size);
}

static bool read_rows(const Field *root, const Reader *reader, Grid **grid) {
    const Field rows = field_member(root, "rows");
    const Field first = field_item(&rows, 0);
    size_t height = 0;
    Text text = {0};
    if (!field_array(&rows, &height) || (height && !field_text(&first, &text))) {
        return false;
    }
    if (!height || !text.size) {
        return field_fail(&rows, PROBLEM_BAD_VALUE, "must hold at least one row of at least one cell.");
    }
    *grid = layout_begin(text.size, height, reader);
    for (size_t y = 0; *grid && y < height; y++) {
        const Field row = field_item(&rows, y);
        if (!field_text(&row, &text) || !layout_set_row(*grid, (int32_t)y, text, &ROWS, root->problem)) {
            problem_point_at(root->problem, "/rows/%zu", y);
            return false;
        }
    }
    return *grid && check_size(root, "width", (*grid)->width) && check_size(root, "height", (*grid)->height);
}

static bool read_size(const Field *root, const Reader *reader, Grid **grid) {
    const Field width = field_member(root, "width");
    const Field height = field_member(root, "height");
    int64_t columns = 0;
    int64_t rows = 0;
    if (!width.value && !height.value) {
        return field_fail(root, PROBLEM_MISSING_KEY, "needs rows, or else width and height.");
    }
    if (field_whole(&width, 1, INT64_MAX, &columns) && field_whole(&height, 1, INT64_MAX, &rows)) {
        *grid = layout_begin((uint64_t)columns, (uint64_t)rows, reader);
    }
    return *grid != NULL;
}

static bool read_walls(const Field *walls, Grid *grid) {
    static const uint16_t WALL = LAYOUT_WALL;
    size_t count = 0;
    bool read = field_array(walls, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field wall = field_item(walls, i);
        Cell cell = {0, 0};
        read = field_cell(&wall, &cell) &&
               (rect_contains(grid_bounds(grid), cell) || field_fail_off_map(&wall, cell, grid)) &&
               (layer_write_row(&grid->layers[GRID_LAYOUT], cell, 1, &WALL) || problem_no_memory(walls->problem));
    }
    return read;
}

/* Takes over `grid`. */
static Grid *with_changes(Grid *grid, const Field *changes, const Limits *limits) {
    Delta delta = {0};
    GridUpdate update = {0};
    Grid *changed = NULL;
    if (delta_read(changes, rect_cells(grid_bounds(grid)) + limits->max_delta_cells, &delta)) {
        DeltaIndex fault;
        const Status status = grid_edit(grid, &delta, &update, &fault);
        if (status == STATUS_OK) {
            changed = grid_retain(update.grid);
        } else if (status == STATUS_OFF_MAP) {
            delta_explain_off_map(&delta, fault, grid, changes->problem);
        } else {
            problem_no_memory(changes->problem);
        }
    }
    grid_update_free(&update);
    delta_free(&delta);
    grid_release(grid);
    return changed;
}

Grid *grid_json_read(json_t *body, const Reader *reader) {
    const Field root = field_root(body, reader->problem);
    const Field walls = field_member(&root, "walls");
    const Field overlay = field_member(&root, "overlay");
    const Field changes = field_member(&root, "changes");
    Grid *grid = NULL;
    const bool whole =
        field_object(&root, (Keys){"rows, width, height, walls, changes, overlay", UNBUILT_KEYS}) &&
        (field_member(&root, "rows").value ? read_rows(&root, reader, &grid) : read_size(&root, reader, &grid)) &&
        grid && (!walls.value || read_walls(&walls, grid)) && (!overlay.value || overlay_read(&overlay, grid));
    grid = layout_end(grid, whole, reader->problem);
    return grid && changes.value ? with_changes(grid, &changes, reader->limits) : grid;
}

static char letter_of(uint16_t layout) {
    if (layout & (LAYOUT_WALL | LAYOUT_UNKNOWN)) {
        return layout & LAYOUT_WALL ? '#' : '?';
    }
    return (char)(layout ? '0' + layout_weight(layout) / WEIGHT_PLAIN : '.');
}

static void write_row(Buffer *out, const Grid *grid, int32_t y) {
    for (int32_t first = 0; first < grid->width; first += TILE_SIDE) {
        const Cell cell = {first, y};
        const uint16_t *layout = layer_tile(grid->layers[GRID_LAYOUT], tile_index_of(cell)) + tile_offset_of(cell);
        char letters[TILE_SIDE];
        for (size_t i = 0; i < TILE_SIDE; i++) {
            letters[i] = letter_of(layout[i]);
        }
        buffer_add(out, letters, (size_t)min_i32(TILE_SIDE, grid->width - first));
    }
}

void grid_json_write(Buffer *out, const Grid *grid) {
    buffer_reserve(out, grid_json_size(grid));
    buffer_add_text(out, "{\"rows\":[\n");
    for (int32_t y = 0; y < grid->height; y++) {
        buffer_add_text(out, y ? ",\n\"" : "\"");
        write_row(out, grid, y);
        buffer_add_text(out, "\"");
    }
    buffer_add_text(out, "\n]");
    overlay_write(out, grid);
    buffer_add_text(out, "}\n");
}

size_t grid_json_size(const Grid *grid) {
    const size_t overlaid = grid->layers[GRID_BLOCKS]->tiles_in_use + grid->layers[GRID_COSTS]->tiles_in_use;
    return ((size_t)grid->width + sizeof "\"\",\n") * (size_t)grid->height + overlaid * TILE_CELLS;
}
