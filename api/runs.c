#include "api/runs.h"

enum { DIGIT_BITS = 5, MORE_DIGITS = 1 << DIGIT_BITS, NUMBER_BITS = 35 };
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

typedef struct {
    uint64_t value, length;
} Run;

static uint64_t tiles_across(Rect area) {
    return (uint64_t)(area.x1 >> TILE_SHIFT) + 1;
}

static void write_number(Buffer *out, uint64_t number) {
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS) {
        buffer_add(out, &DIGITS[MORE_DIGITS + number % MORE_DIGITS], 1);
    }
    buffer_add(out, &DIGITS[number], 1);
}

static void extend(Buffer *out, Run *run, uint64_t value, uint64_t length) {
    if (length && value != run->value) {
        if (run->length) {
            write_number(out, 2 * run->value + (run->length > 1));
        }
        if (run->length > 1) {
            write_number(out, run->length);
        }
        *run = (Run){value, 0};
    }
    run->length += length;
}

void runs_write(Buffer *out, const Layer *layer, uint16_t bits, Rect area) {
    const int32_t top = area.y0 >> TILE_SHIFT;
    Run run = {0, 0};
    uint64_t tiles_done = 0;
    buffer_add_text(out, "\"");
    for (TileIndex index = {0, top}; layer_next_tile(layer, &index) && index.row <= area.y1 >> TILE_SHIFT;
         index.column++) {
        const uint64_t number = (uint64_t)(index.row - top) * tiles_across(area) + (uint64_t)index.column;
        const uint16_t *cells = layer_tile(layer, index);
        extend(out, &run, 0, (number - tiles_done) * TILE_CELLS);
        for (size_t i = 0; i < TILE_CELLS; i++) {
            extend(out, &run, cells[i] & bits, 1);
        }
        tiles_done = number + 1;
    }
    extend(out, &run, 0, 1);
    buffer_add_text(out, "\"");
}

static bool read_number(Text *text, uint64_t *number) {
    *number = 0;
    for (uint32_t shift = 0; text->size && shift < NUMBER_BITS; shift += DIGIT_BITS) {
        const char *digit = memchr(DIGITS, text->data[0], sizeof DIGITS - 1);
        if (!digit) {
            return false;
        }
        *text = text_after(*text, 1);
        *number |= (uint64_t)(digit - DIGITS) % MORE_DIGITS << shift;
        if (digit - DIGITS < MORE_DIGITS) {
            return true;
        }
    }
    return false;
}

static bool fail_damaged(const Field *field) {
    return field_fail(field, PROBLEM_BAD_VALUE, "is not as an export wrote it. Export the map again.");
}

static bool put_run(const Field *field, const RunReader *reader, uint64_t first, Run run) {
    const uint64_t across = tiles_across(reader->area);
    for (uint64_t at = first; at < first + run.length; at++) {
        const uint64_t tile = at / TILE_CELLS;
        const TileIndex index = {(int32_t)(tile % across), (int32_t)(tile / across) + (reader->area.y0 >> TILE_SHIFT)};
        const Cell cell = tile_cell(index, (int32_t)(at % TILE_CELLS));
        if (!rect_contains(reader->area, cell) || !rect_contains(frame_floor_around(reader->frame, cell), cell) ||
            (reader->frame->graph && cell_element(cell) >= graph_element_count(reader->frame->graph))) {
            return fail_damaged(field);
        }
        if (!reader->put(reader->context, cell, (uint16_t)run.value)) {
            return problem_no_memory(field->problem);
        }
    }
    return true;
}

bool runs_read(const Field *field, const RunReader *reader) {
    Text text;
    if (!field_text(field, &text)) {
        return false;
    }
    for (uint64_t at = 0; text.size;) {
        uint64_t head = 0;
        Run run = {0, 1};
        const bool read = read_number(&text, &head) && (head % 2 == 0 || read_number(&text, &run.length));
        run.value = head / 2;
        if (!read || at + run.length > UINT32_MAX ||
            (run.value && (run.value < reader->least || run.value > reader->most))) {
            return fail_damaged(field);
        }
        if (run.value && !put_run(field, reader, at, run)) {
            return false;
        }
        at += run.length;
    }
    return true;
}
