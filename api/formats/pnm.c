#include "api/formats/pnm.h"

#include "api/formats/text_file.h"

#include <inttypes.h>

static const Palette BITMAP = {2, {SHADE_WHITE, 0}};

typedef struct {
    Text file, rest;
    bool is_bitmap, is_text;
    Samples samples;
    Raster *raster;
    Problem *problem;
} Pnm;

static bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool pnm_recognises(Text file) {
    file = text_without_bom(file);
    return file.size > 2 && file.data[0] == 'P' && file.data[1] >= '1' && file.data[1] <= '6' &&
           (is_space(file.data[2]) || file.data[2] == '#');
}

static Text after_gap(Text text) {
    size_t at = 0;
    for (bool in_comment = false; at < text.size; at++) {
        const char letter = text.data[at];
        in_comment = letter == '#' || (in_comment && letter != '\n' && letter != '\r');
        if (!in_comment && !is_space(letter)) {
            break;
        }
    }
    return text_after(text, at);
}

static bool fail_at_word(const Pnm *pnm, const char *wanted) {
    if (!pnm->rest.size) {
        return raster_fail_cut_short(pnm->raster);
    }
    size_t size = 0;
    while (size < pnm->rest.size && !is_space(pnm->rest.data[size])) {
        size++;
    }
    problem_set(pnm->problem, PROBLEM_BAD_MAP, "The image has \"%.*s\" where %s belongs.", excerpt_length(size),
                pnm->rest.data, wanted);
    pnm->problem->line = line_at(pnm->file, (size_t)(pnm->rest.data - pnm->file.data));
    return false;
}

static bool read_number(Pnm *pnm, uint32_t least, uint32_t most, const char *wanted, uint32_t *number) {
    const Text text = pnm->rest = after_gap(pnm->rest);
    uint64_t sum = 0;
    size_t size = 0;
    for (; size < text.size && is_digit(text.data[size]) && sum <= most; size++) {
        sum = sum * 10 + (uint64_t)(text.data[size] - '0');
    }
    const bool ends = size == text.size || is_space(text.data[size]) || text.data[size] == '#';
    if (!size || !ends || sum < least || sum > most) {
        return fail_at_word(pnm, wanted);
    }
    *number = (uint32_t)sum;
    pnm->rest = text_after(text, size);
    return true;
}

/* The digits of a bitmap need no space between them. */
static bool read_bit(Pnm *pnm, Shade *shade) {
    pnm->rest = after_gap(pnm->rest);
    if (!text_starts_with(pnm->rest, "0") && !text_starts_with(pnm->rest, "1")) {
        return fail_at_word(pnm, "0 or 1");
    }
    *shade = BITMAP.shades[pnm->rest.data[0] == '1'];
    pnm->rest = text_after(pnm->rest, 1);
    return true;
}

static bool read_pixel(Pnm *pnm, Shade *shade) {
    uint32_t levels[3] = {0};
    for (size_t i = 0; i < pnm->samples.channels; i++) {
        if (!read_number(pnm, 0, pnm->samples.most, "a whole number from 0 to its maxval", &levels[i])) {
            return false;
        }
        levels[i] = sample_scaled(levels[i], pnm->samples.most);
    }
    *shade = pnm->samples.channels == 1 ? (Shade)levels[0] : shade_of_colour(levels[0], levels[1], levels[2]);
    return true;
}

static bool read_text_rows(Pnm *pnm, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++) {
        Shade *row = raster_row(pnm->raster);
        for (size_t x = 0; x < width; x++) {
            if (!(pnm->is_bitmap ? read_bit(pnm, &row[x]) : read_pixel(pnm, &row[x]))) {
                return false;
            }
        }
        if (!raster_take_row(pnm->raster)) {
            return false;
        }
    }
    pnm->rest = after_gap(pnm->rest);
    return !pnm->rest.size || fail_at_word(pnm, "by its width and height the end of the file");
}

/* Spare bytes may mean that the size is wrong or that the pixels have moved, and either would shear the map. */
static bool check_binary_size(const Pnm *pnm, size_t bytes) {
    if (pnm->rest.size <= bytes) {
        return raster_fail_cut_short(pnm->raster);
    }
    if (!is_space(pnm->rest.data[0])) {
        return fail_at_word(pnm, "one space or line break");
    }
    const Text spare = text_after(pnm->rest, 1 + bytes);
    if (spare.size && text_starts_with(pnm->rest, "\r\n")) {
        return problem_set(pnm->problem, PROBLEM_BAD_MAP,
                           "The image is binary, but its line ends were changed to CRLF, which moves its pixels. Copy "
                           "it again as a binary file; in git, mark *.pgm as binary in .gitattributes.");
    }
    return !text_trim(spare).size ||
           problem_set(pnm->problem, PROBLEM_BAD_MAP,
                       "The image has %zu bytes more than its width and height need. Correct its header, or save it "
                       "again.",
                       spare.size);
}

static bool read_binary_rows(const Pnm *pnm, size_t width, size_t height) {
    const size_t row_bytes = pnm->is_bitmap ? (width + 7) / 8 : width * samples_pixel_bytes(pnm->samples);
    bool whole = check_binary_size(pnm, row_bytes * height);
    for (size_t y = 0; whole && y < height; y++) {
        const uint8_t *bytes = (const uint8_t *)pnm->rest.data + 1 + y * row_bytes;
        Shade *row = raster_row(pnm->raster);
        whole = pnm->is_bitmap ? shades_from_indices(bytes, 1, &BITMAP, width, row, pnm->problem)
                               : shades_from_samples(bytes, pnm->samples, width, row) ||
                                     problem_set(pnm->problem, PROBLEM_BAD_MAP,
                                                 "A pixel in row %zu is above the image's maxval of %" PRIu32 ".", y,
                                                 pnm->samples.most);
        whole = whole && raster_take_row(pnm->raster);
    }
    return whole;
}

bool pnm_read(Text file, Raster *raster) {
    file = text_without_bom(file);
    const char kind = file.data[1];
    Pnm pnm = {.file = file,
               .rest = text_after(file, 2),
               .is_bitmap = kind == '1' || kind == '4',
               .is_text = kind <= '3',
               .samples = {kind == '3' || kind == '6' ? 3 : 1, 1},
               .raster = raster,
               .problem = raster->reader->problem};
    uint32_t width = 0;
    uint32_t height = 0;
    return read_number(&pnm, 0, UINT32_MAX, "its width", &width) &&
           read_number(&pnm, 0, UINT32_MAX, "its height", &height) &&
           (pnm.is_bitmap || read_number(&pnm, 1, UINT16_MAX, "a maxval from 1 to 65535", &pnm.samples.most)) &&
           raster_begin(raster, width, height, ROWS_TOP_FIRST) &&
           (pnm.is_text ? read_text_rows(&pnm, width, height) : read_binary_rows(&pnm, width, height));
}
