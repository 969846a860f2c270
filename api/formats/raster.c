#include "api/formats/raster.h"

bool raster_begin(Raster *raster, uint64_t width, uint64_t height, RowOrder order) {
    Problem *problem = raster->reader->problem;
    if (!width || !height) {
        return problem_set(problem, PROBLEM_BAD_VALUE, "The image has no pixels: its width or height is 0.");
    }
    raster->plan.width = width;
    raster->plan.height = height;
    raster->grid = layout_begin(&raster->plan, raster->reader);
    if (!raster->grid) {
        return false;
    }
    raster->y = order == ROWS_BOTTOM_FIRST ? 0 : raster->grid->height - 1;
    raster->step = order == ROWS_BOTTOM_FIRST ? 1 : -1;
    raster->band = budget_allocate(raster->reader->budget, width * TILE_SIDE * sizeof *raster->band);
    return raster->band || problem_no_memory(problem);
}

Shade *raster_row(const Raster *raster) {
    return raster->band + (size_t)(raster->y & TILE_MASK) * raster->plan.width;
}

bool raster_take_row(Raster *raster) {
    Grid *grid = raster->grid;
    const size_t width = raster->plan.width;
    const Shade watched = raster->watched;
    uint16_t *row = raster_row(raster);
    uint32_t seen = 0;
    for (size_t x = 0; x < width; x++) {
        seen += row[x] == watched;
    }
    for (size_t x = 0; x < width; x++) {
        row[x] = raster->values[row[x]];
    }
    raster->watched_count += seen;
    const Rect band = {0, raster->y & ~TILE_MASK, grid->width - 1, min_i32(raster->y | TILE_MASK, grid->height - 1)};
    raster->y += raster->step;
    return rect_contains(band, (Cell){0, raster->y}) ||
           layer_write_area(&grid->layers[raster->layer], band, raster->band, width) ||
           problem_no_memory(raster->reader->problem);
}

Grid *raster_end(Raster *raster, bool whole) {
    budget_free(raster->band);
    return whole ? raster->grid : layout_end(raster->grid, false);
}

bool raster_fail_cut_short(const Raster *raster) {
    return problem_set(raster->reader->problem, PROBLEM_BAD_MAP,
                       "The image ends before its last pixel. It was cut short: copy or save it again.");
}

static inline uint32_t sample_at(const uint8_t *pixel, size_t channel, uint32_t most) {
    return most > UINT8_MAX ? (uint32_t)pixel[2 * channel] << 8U | pixel[2 * channel + 1] : pixel[channel];
}

/* Inlined, so that the usual depths divide by a constant. */
__attribute__((always_inline)) static inline bool convert(const uint8_t *pixel, Samples samples, size_t count,
                                                          Shade *shades) {
    const uint32_t most = samples.most;
    const bool has_colour = samples.channels > 2;
    const bool has_alpha = samples.channels % 2 == 0;
    bool over = false;
    for (size_t x = 0; x < count; x++, pixel += samples_pixel_bytes(samples)) {
        const uint32_t red = sample_at(pixel, 0, most);
        const uint32_t green = has_colour ? sample_at(pixel, 1, most) : red;
        const uint32_t blue = has_colour ? sample_at(pixel, 2, most) : red;
        over |= red > most || green > most || blue > most;
        shades[x] =
            has_alpha && sample_at(pixel, samples.channels - 1, most) < most
                ? SHADE_TRANSPARENT
                : shade_of_colour(sample_scaled(red, most), sample_scaled(green, most), sample_scaled(blue, most));
    }
    return !over;
}

bool shades_from_samples(const uint8_t *bytes, Samples samples, size_t count, Shade *shades) {
    if (samples.most == UINT8_MAX && samples.channels == 1) {
        for (size_t x = 0; x < count; x++) {
            shades[x] = bytes[x];
        }
        return true;
    }
    return samples.most == UINT8_MAX    ? convert(bytes, (Samples){samples.channels, UINT8_MAX}, count, shades)
           : samples.most == UINT16_MAX ? convert(bytes, (Samples){samples.channels, UINT16_MAX}, count, shades)
                                        : convert(bytes, samples, count, shades);
}

bool shades_from_indices(const uint8_t *bytes, uint32_t bits, const Palette *palette, size_t count, Shade *shades,
                         Problem *problem) {
    const uint32_t mask = (1U << bits) - 1;
    for (size_t x = 0, bit = 0; x < count; x++, bit += bits) {
        const uint32_t index = (uint32_t)bytes[bit / 8] >> (8 - bits - bit % 8) & mask;
        if (index >= palette->count) {
            return problem_set(problem, PROBLEM_BAD_MAP,
                               "A pixel has colour %u, but the palette has only %u colours. Save the image again.",
                               index, palette->count);
        }
        shades[x] = palette->shades[index];
    }
    return true;
}
