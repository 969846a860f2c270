/* Takes an image row by row, and makes one layer of a new grid from it. */
#pragma once

#include "api/formats/layout.h"

/* A grey from 0 (black) to 255, or SHADE_TRANSPARENT. */
typedef uint16_t Shade;
enum { SHADE_WHITE = UINT8_MAX, SHADE_TRANSPARENT, SHADES };

typedef enum { ROWS_TOP_FIRST, ROWS_BOTTOM_FIRST } RowOrder;

/* Set the first five members, and the rest to zeros. */
typedef struct {
    const Reader *reader;
    FloorPlan plan; /* raster_begin adds the size */
    GridLayer layer;
    uint16_t values[SHADES]; /* what each shade is in that layer */
    Shade watched;

    uint64_t watched_count;
    Grid *grid;
    uint16_t *band; /* one row of tiles */
    int32_t y, step;
} Raster;

/* Checks the size before it allocates. */
bool raster_begin(Raster *raster, uint64_t width, uint64_t height, RowOrder order);

/* Where to write the shades of the next row. */
Shade *raster_row(const Raster *raster);
bool raster_take_row(Raster *raster);

/* The grid, not yet finished, if it is `whole`. Otherwise NULL. */
Grid *raster_end(Raster *raster, bool whole);

static inline Shade shade_of_colour(uint32_t red, uint32_t green, uint32_t blue) {
    return (Shade)((299 * red + 587 * green + 114 * blue) / 1000);
}

/* A sample that runs from 0 to `most`, as one that runs to 255. */
static inline uint32_t sample_scaled(uint32_t sample, uint32_t most) {
    return (uint32_t)((uint64_t)sample * SHADE_WHITE / most);
}

/* Grey, grey and alpha, RGB or RGBA. If `most` is above 255, each sample has two bytes, the high one first. */
typedef struct {
    uint32_t channels, most;
} Samples;

static inline size_t samples_pixel_bytes(Samples samples) {
    return (size_t)samples.channels * (samples.most > UINT8_MAX ? 2 : 1);
}

/* False if a sample is above the most. */
bool shades_from_samples(const uint8_t *bytes, Samples samples, size_t count, Shade *shades);

typedef struct {
    uint32_t count;
    Shade shades[UINT8_MAX + 1];
} Palette;

/* Indices of 1, 2, 4 or 8 bits, packed from the high end of each byte. Fails at one that the palette lacks. */
bool shades_from_indices(const uint8_t *bytes, uint32_t bits, const Palette *palette, size_t count, Shade *shades,
                         Problem *problem);

/* For an image whose pixels end too soon. Returns false. */
bool raster_fail_cut_short(const Raster *raster);
