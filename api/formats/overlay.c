#include "api/formats/overlay.h"

#include "api/delta_json.h"

enum { MOST_CHANGES = 50000, OVERLAY_REPEAT = 1 << 16, TOKEN_LETTERS = 3, LETTER_BITS = 6 };
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/* A wall's letter cannot show the uploaded cost beneath it, so that is carried here. */
static uint32_t token_at(const Grid *grid, Cell cell) {
    const CellState state = grid_state(grid, cell);
    const bool hidden = (state.layout & LAYOUT_WALL) && (state.layout & LAYOUT_SURCHARGE);
    const uint16_t weight = cell_weight(state) == WEIGHT_PLAIN ? 0 : cell_weight(state);
    return (hidden ? weight : state.cost) * 2U + (state.block != 0);
}

typedef struct {
    Cell first;
    int32_t length;
    uint32_t token;
} Run;

/* Start with a run of length 0 at the row's first cell. */
static bool next_run(const Grid *grid, Run *run) {
    run->first.x += run->length;
    if (run->first.x == grid->width) {
        return false;
    }
    run->token = token_at(grid, run->first);
    Cell end = {run->first.x + 1, run->first.y};
    while (end.x < grid->width && token_at(grid, end) == run->token) {
        end.x++;
    }
    run->length = end.x - run->first.x;
    return true;
}

/* False if there are too many. */
static bool write_changes(Buffer *out, const Grid *grid) {
    size_t count = 0;
    for (int32_t y = 0; y < grid->height; y++) {
        for (Run run = {.first = {0, y}}; next_run(grid, &run);) {
            if (!run.token) {
                continue;
            }
            if (count == MOST_CHANGES) {
                return false;
            }
            Rect area = {run.first.x, y, run.first.x + run.length - 1, y};
            const Change change = {.shape = run.length == 1 ? SHAPE_CELL : SHAPE_RECT,
                                   .areas = &area,
                                   .area_count = 1,
                                   .blocked = run.token % 2 ? SWITCH_ON : SWITCH_KEEP,
                                   .weight = (uint16_t)(run.token / 2)};
            buffer_add_text(out, count++ ? ",\n" : ",\"changes\":[\n");
            change_write(out, &change);
        }
    }
    buffer_add_text(out, count ? "\n]" : "");
    return true;
}

static void write_token(Buffer *out, uint32_t token) {
    const char letters[TOKEN_LETTERS] = {DIGITS[token >> 2 * LETTER_BITS], DIGITS[(token >> LETTER_BITS) % 64],
                                         DIGITS[token % 64]};
    buffer_add(out, letters, sizeof letters);
}

void overlay_write(Buffer *out, const Grid *grid) {
    const size_t start = out->size;
    if (write_changes(out, grid) || out->failed) {
        return;
    }
    out->size = start;
    buffer_add_text(out, ",\"overlay\":[\n");
    for (int32_t y = 0; y < grid->height; y++) {
        buffer_add_text(out, y ? ",\n\"" : "\"");
        for (Run run = {.first = {0, y}};
             next_run(grid, &run) && (run.token || run.first.x + run.length < grid->width);) {
            write_token(out, run.token);
            if (run.length > 1) {
                write_token(out, OVERLAY_REPEAT + (uint32_t)run.length - 2);
            }
        }
        buffer_add_text(out, "\"");
    }
    buffer_add_text(out, "\n]");
}

static bool read_token(Text *text, uint32_t *token) {
    *token = 0;
    for (size_t i = 0; i < TOKEN_LETTERS; i++) {
        const char *digit = i < text->size ? memchr(DIGITS, text->data[i], sizeof DIGITS - 1) : NULL;
        if (!digit) {
            return false;
        }
        *token = *token << LETTER_BITS | (uint32_t)(digit - DIGITS);
    }
    *text = text_after(*text, TOKEN_LETTERS);
    return true;
}

static bool decode_row(Text text, int32_t width, uint16_t *blocks, uint16_t *costs) {
    uint32_t cell = 0;
    for (int32_t x = 0; text.size;) {
        uint32_t token = 0;
        if (!read_token(&text, &token)) {
            return false;
        }
        cell = token < OVERLAY_REPEAT ? token : cell;
        const int32_t end = x + (token < OVERLAY_REPEAT ? 1 : (int32_t)token - OVERLAY_REPEAT + 1);
        if (end > width || (cell / 2 && (cell / 2 < WEIGHT_PLAIN || cell / 2 > WEIGHT_MAX))) {
            return false;
        }
        for (; x < end; x++) {
            blocks[x] = cell % 2;
            costs[x] = (uint16_t)(cell / 2);
        }
    }
    return true;
}

static bool read_row(const Field *row, Grid *grid, uint16_t *blocks, uint16_t *costs) {
    Text text;
    const Cell first = {0, (int32_t)row->index};
    if (!field_text(row, &text)) {
        return false;
    }
    if (!decode_row(text, grid->width, blocks, costs)) {
        return field_fail(row, PROBLEM_BAD_VALUE, "is not as an export wrote it. Export the map again.");
    }
    return (layer_write_row(&grid->layers[GRID_BLOCKS], first, grid->width, blocks) &&
            layer_write_row(&grid->layers[GRID_COSTS], first, grid->width, costs)) ||
           problem_no_memory(row->problem);
}

bool overlay_read(const Field *rows, Grid *grid) {
    size_t count = 0;
    if (!field_array(rows, &count)) {
        return false;
    }
    if (count != (size_t)grid->height) {
        return field_fail(rows, PROBLEM_BAD_VALUE, "has %zu rows, but the map has %d.", count, grid->height);
    }
    const size_t bytes = 2 * (size_t)grid->width * sizeof(uint16_t);
    uint16_t *values = malloc(bytes);
    if (!values) {
        return problem_no_memory(rows->problem);
    }
    bool read = true;
    for (size_t y = 0; read && y < count; y++) {
        const Field row = field_item(rows, y);
        memset(values, 0, bytes);
        read = read_row(&row, grid, values, values + grid->width);
    }
    free(values);
    return read;
}
