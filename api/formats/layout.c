#include "api/formats/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { CHUNK = 512 };

void reader_warn(const Reader *reader, const char *format, ...) {
    char text[sizeof reader->problem->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_add(reader->warnings, ",", reader->warnings->size > 0);
    buffer_add_json(reader->warnings, json_of_any_text(text));
}

bool layout_admits(uint64_t width, uint64_t height, const Reader *reader) {
    const uint64_t most = reader->limits->max_map_cells;
    return (width <= GRID_MAX_SIDE && height <= GRID_MAX_SIDE && width * height <= most) ||
           problem_set(reader->problem, PROBLEM_TOO_LARGE,
                       "The map is %" PRIu64 " x %" PRIu64 ". The limits are %" PRIu64
                       " cells (max_map_cells) and %d a side. Use larger cells, or split the site.",
                       width, height, most, GRID_MAX_SIDE);
}

Grid *layout_begin(const FloorPlan *plan, const Reader *reader) {
    if (!layout_admits(plan->width, plan->height, reader)) {
        return NULL;
    }
    Frame *frame = frame_new(reader->budget, 0);
    Grid *grid = NULL;
    if (frame) {
        frame->resolution = plan->resolution;
        frame->from_ros = plan->from_ros;
        frame->floors[frame->floor_count++] =
            (Storey){.width = (int32_t)plan->width, .height = (int32_t)plan->height, plan->x, plan->y, plan->yaw};
        frame_stack(frame);
        grid = grid_new(reader->budget, frame);
        frame_release(frame);
    }
    if (!grid) {
        problem_no_memory(reader->problem);
    }
    return grid;
}

static bool check_letters(int32_t y, Text row, const RowFormat *format, Problem *problem) {
    for (size_t x = 0; x < row.size; x++) {
        const unsigned char letter = (unsigned char)row.data[x];
        if (!format->alphabet[letter]) {
            char name[16];
            snprintf(name, sizeof name, isprint(letter) ? "'%c'" : "byte 0x%02x", letter);
            return problem_set(problem, PROBLEM_BAD_VALUE, "Row %d has %s in column %zu. The letters are %s.", y, name,
                               x, format->legend);
        }
    }
    return true;
}

bool layout_set_row(Grid *grid, uint32_t floor, int32_t y, Text row, const RowFormat *format, Problem *problem) {
    const Rect bounds = frame_floor_rect(grid->frame, floor);
    const int32_t width = bounds.x1 + 1;
    if (row.size != (size_t)width) {
        return check_letters(y, row, format, problem) &&
               problem_set(problem, PROBLEM_BAD_VALUE,
                           "Row %d has %zu cells, but the map is %d wide. Give every row the same length.", y, row.size,
                           width);
    }
    for (int32_t first = 0; first < width; first += CHUNK) {
        const int32_t count = min_i32(CHUNK, width - first);
        uint16_t values[CHUNK];
        uint32_t all = LETTER_KNOWN;
        for (int32_t i = 0; i < count; i++) {
            const uint32_t meaning = format->alphabet[(unsigned char)row.data[first + i]];
            values[i] = (uint16_t)meaning;
            all &= meaning;
        }
        if (!all) {
            return check_letters(y, row, format, problem);
        }
        if (!layer_write_row(&grid->layers[GRID_LAYOUT], (Cell){first, bounds.y0 + y}, count, values)) {
            return problem_no_memory(problem);
        }
    }
    return true;
}

Grid *layout_end(Grid *grid, bool whole) {
    if (whole) {
        grid_finish(grid);
        return grid;
    }
    grid_release(grid);
    return NULL;
}
