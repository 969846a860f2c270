#include "api/formats/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum { CHUNK = 512 };

Grid *layout_begin(uint64_t width, uint64_t height, const Reader *reader) {
    const Limits *limits = reader->limits;
    Problem *problem = reader->problem;
    if (width > GRID_MAX_SIDE || height > GRID_MAX_SIDE || width * height > limits->max_map_cells) {
        problem_set(problem, PROBLEM_TOO_LARGE,
                    "The map is %" PRIu64 " x %" PRIu64 ". The limits are %" PRIu64
                    " cells (max_map_cells) and %d a side. Use larger cells, or split the site.",
                    width, height, limits->max_map_cells, GRID_MAX_SIDE);
        return NULL;
    }
    Grid *grid = grid_new(reader->budget, (int32_t)width, (int32_t)height);
    if (!grid) {
        problem_no_memory(problem);
    }
    return grid;
}

static bool check_letters(int32_t y, Text row, const RowFormat *format, Problem *problem) {
    for (size_t x = 0; x < row.size; x++) {
        const unsigned char letter = (unsigned char)row.data[x];
        if (!format->alphabet[letter]) {
            char name[16];
            snprintf(name, sizeof name, isprint(letter) ? "'%c'" : "byte 0x%02x", letter);
            return problem_set(problem, format->code, "Row %d has %s in column %zu. The letters are %s.", y, name, x,
                               format->legend);
        }
    }
    return true;
}

bool layout_set_row(Grid *grid, int32_t y, Text row, const RowFormat *format, Problem *problem) {
    if (row.size != (size_t)grid->width) {
        return check_letters(y, row, format, problem) &&
               problem_set(problem, format->code,
                           "Row %d has %zu cells, but the map is %d wide. Give every row the same length.", y, row.size,
                           grid->width);
    }
    for (int32_t first = 0; first < grid->width; first += CHUNK) {
        const int32_t count = min_i32(CHUNK, grid->width - first);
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
        if (!layer_write_row(&grid->layers[GRID_LAYOUT], (Cell){first, y}, count, values)) {
            return problem_no_memory(problem);
        }
    }
    return true;
}

Grid *layout_end(Grid *grid, bool whole, Problem *problem) {
    if (whole && (grid_finish(grid) || problem_no_memory(problem))) {
        return grid;
    }
    grid_release(grid);
    return NULL;
}
