#include "api/formats/moving_ai.h"

#include "api/formats/text_file.h"

enum { FREE = LETTER_KNOWN, WALL = LETTER_KNOWN | LAYOUT_WALL };
static const Alphabet ALPHABET = {
    ['.'] = FREE, ['G'] = FREE, ['S'] = FREE, ['@'] = WALL, ['O'] = WALL, ['T'] = WALL, ['W'] = WALL};
static const RowFormat ROWS = {ALPHABET, ". G S (free) and @ O T W (wall)"};

typedef struct {
    Text rest;
    char line_end;
    uint32_t line;
} Lines;

/* The next line that is not blank, trimmed. Empty at the end. */
static Text next_line(Lines *lines) {
    Text line = {lines->rest.data, 0};
    while (!line.size && lines->rest.size) {
        line = text_trim(text_split(&lines->rest, lines->line_end));
        lines->line++;
    }
    return line;
}

bool moving_ai_recognises(Text text) {
    text = text_trim(text);
    return text_starts_in_any_case(text, "type") || text_starts_in_any_case(text, "height") ||
           text_starts_in_any_case(text, "width");
}

static bool read_size(Text line, const char *word, uint64_t *size) {
    return text_starts_in_any_case(line, word) && !*size &&
           text_to_number(text_trim(text_after(line, strlen(word))), size) && *size;
}

static Grid *read_header(Lines *lines, const Reader *reader) {
    uint64_t width = 0;
    uint64_t height = 0;
    Text line = next_line(lines);
    while (text_starts_in_any_case(line, "type") || read_size(line, "height", &height) ||
           read_size(line, "width", &width)) {
        line = next_line(lines);
    }
    if (text_equals_in_any_case(line, "map") && width && height) {
        return layout_begin(&(FloorPlan){.width = width, .height = height}, reader);
    }
    problem_set(reader->problem, PROBLEM_BAD_MAP,
                "The header breaks at \"%.*s\". It must be the lines \"type octile\", \"height H\", \"width W\" and "
                "\"map\", with sizes above 0.",
                excerpt_length(line.size), line.data);
    return NULL;
}

static bool read_rows(Lines *lines, Grid *grid, Problem *problem) {
    for (int32_t y = 0; y < grid->height; y++) {
        const Text row = next_line(lines);
        if (!row.size) {
            return problem_set(problem, PROBLEM_BAD_VALUE,
                               "The file ends after %d rows, but its height is %d. Was it cut short?", y, grid->height);
        }
        if (!layout_set_row(grid, 0, y, row, &ROWS, problem)) {
            return false;
        }
    }
    return !next_line(lines).size ||
           problem_set(problem, PROBLEM_BAD_VALUE, "The file has more rows than its height of %d. Correct the header.",
                       grid->height);
}

Grid *moving_ai_read(Text text, const Reader *reader) {
    Problem *problem = reader->problem;
    Lines lines = {text, memchr(text.data, '\n', text_trim(text).size) ? '\n' : '\r', 0};
    if (!memchr(text.data, lines.line_end, text_trim(text).size)) {
        problem_set(problem, PROBLEM_BAD_MAP,
                    "The map has no line breaks. curl -d strips them: send it with --data-binary @FILE.");
        return NULL;
    }
    Grid *grid = read_header(&lines, reader);
    const bool whole = grid && read_rows(&lines, grid, problem);
    if (!whole && problem->code != PROBLEM_NO_MEMORY) {
        problem->line = lines.line;
    }
    return layout_end(grid, whole);
}
