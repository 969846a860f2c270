#include "api/formats/grid_json.h"

#include "api/formats/frame_json.h"
#include "api/formats/furnish.h"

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

#define SITE_KEYS "resolution, origin, ros, floors, lifts, stations, zones, sources, changes, traffic"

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

static bool read_contents(const Field *root, Survey *survey) {
    const Field list = field_member(root, "floors");
    Grid *grid = survey->grid;
    bool read = true;
    for (uint32_t i = 0; read && i < grid->frame->floor_count; i++) {
        const Field floor = floor_field(root, &list, i);
        const Field rows = floor_rows(&floor);
        const Field walls = field_member(&floor, "walls");
        const Field layers = field_member(&floor, "layers");
        read = read_rows(&rows, grid, i) && (!walls.value || read_walls(&walls, grid, i)) &&
               (!layers.value || furnish_layers(&layers, survey, i));
    }
    return read;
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
    const bool known = field_object(&root, "rows, width, height, walls, layers, " SITE_KEYS) &&
                       (!json_object_get(body, "floors") || field_object(&root, SITE_KEYS));
    Frame *frame = known ? frame_json_read(&root, reader) : NULL;
    if (!frame) {
        return false;
    }
    survey->grid = grid_new(reader->budget, frame);
    frame_release(frame);
    if (!survey->grid) {
        return problem_no_memory(reader->problem);
    }
    survey->grid =
        read_contents(&root, survey) ? furnish(&root, reader, survey->grid) : layout_end(survey->grid, false);
    if (survey->grid) {
        warn_of_lifts(survey->grid, reader);
    }
    return survey->grid != NULL;
}
