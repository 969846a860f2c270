#include "api/formats/bmp.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, INFO_HEADER_WITH_ALPHA = 56 };
enum { AT_PIXEL_OFFSET = 10, AT_COMPRESSION = 30, AT_COLOUR_COUNT = 46, AT_MASKS = FILE_HEADER + INFO_HEADER };
enum { PLAIN = 0, RLE8 = 1, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { RLE_END_OF_ROW, RLE_END_OF_IMAGE, RLE_MOVE };
enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

typedef struct {
    Text file, pixels;
    uint32_t header_size, bits, compression;
    size_t width, height;
    RowOrder order;
    uint32_t masks[CHANNELS];
    Palette palette;
    Raster *raster;
    Problem *problem;
} Bmp;

bool bmp_recognises(Text file) {
    return text_starts_with(file, "BM") && memchr(file.data, '\0', file.size);
}

/* Little-endian. What lies beyond the text reads as zeros. */
static uint32_t number_at(Text text, size_t offset, size_t bytes) {
    uint32_t number = 0;
    for (size_t i = 0; i < bytes && offset + i < text.size; i++) {
        number |= (uint32_t)(uint8_t)text.data[offset + i] << (8 * i);
    }
    return number;
}

static bool fail_damaged(const Bmp *bmp, const char *part) {
    return problem_set(bmp->problem, PROBLEM_BAD_MAP, "The BMP has a damaged %s. Copy or save it again.", part);
}

static bool has_palette(const Bmp *bmp) {
    return bmp->bits <= 8;
}

static bool has_bit_fields(const Bmp *bmp) {
    return bmp->compression == BIT_FIELDS || bmp->compression == ALPHA_BIT_FIELDS;
}

static bool read_header(Bmp *bmp) {
    const Text file = bmp->file;
    const size_t offset = number_at(file, AT_PIXEL_OFFSET, 4);
    bmp->header_size = number_at(file, FILE_HEADER, 4);
    const bool core = bmp->header_size == CORE_HEADER;
    const size_t side_bytes = core ? 2 : 4;
    const int64_t width = (int32_t)number_at(file, FILE_HEADER + 4, side_bytes);
    const int64_t height = (int32_t)number_at(file, FILE_HEADER + 4 + side_bytes, side_bytes);
    if (offset > file.size) {
        return raster_fail_cut_short(bmp->raster);
    }
    if ((!core && bmp->header_size < INFO_HEADER) || offset < (size_t)FILE_HEADER + bmp->header_size || width < 0) {
        return fail_damaged(bmp, "header");
    }
    bmp->pixels = text_after(file, offset);
    bmp->width = (size_t)width;
    bmp->height = (size_t)llabs(height);
    bmp->order = height < 0 ? ROWS_TOP_FIRST : ROWS_BOTTOM_FIRST;
    bmp->bits = number_at(file, FILE_HEADER + 4 + 2 * side_bytes + 2, 2);
    bmp->compression = core ? PLAIN : number_at(file, AT_COMPRESSION, 4);
    const uint32_t bits = bmp->bits;
    const bool known = bmp->compression == PLAIN  ? bits == 1 || bits == 4 || (bits && bits % 8 == 0 && bits <= 32)
                       : bmp->compression == RLE8 ? bits == 8
                                                  : has_bit_fields(bmp) && (bits == 16 || bits == 32);
    return known || problem_set(bmp->problem, PROBLEM_BAD_MAP,
                                "A BMP of %u bits with compression %u cannot be read. Save it uncompressed, or as PNG.",
                                bits, bmp->compression);
}

static bool read_palette(Bmp *bmp) {
    const bool core = bmp->header_size == CORE_HEADER;
    const size_t entry_bytes = core ? 3 : 4;
    const uint8_t *entry = (const uint8_t *)bmp->file.data + FILE_HEADER + bmp->header_size;
    const size_t room = (size_t)((const uint8_t *)bmp->pixels.data - entry) / entry_bytes;
    const uint32_t stated = core ? 0 : number_at(bmp->file, AT_COLOUR_COUNT, 4);
    const uint32_t count = stated && stated < 1U << bmp->bits ? stated : 1U << bmp->bits;
    for (Palette *palette = &bmp->palette; palette->count < count && palette->count < room; entry += entry_bytes) {
        palette->shades[palette->count++] = shade_of_colour(entry[2], entry[1], entry[0]);
    }
    return bmp->palette.count || fail_damaged(bmp, "palette");
}

static bool read_masks(Bmp *bmp) {
    static const uint32_t OF_16_BITS[CHANNELS] = {0x7c00, 0x3e0, 0x1f, 0};
    static const uint32_t OF_BYTES[CHANNELS] = {0xff0000, 0xff00, 0xff, 0};
    memcpy(bmp->masks, bmp->bits == 16 ? OF_16_BITS : OF_BYTES, sizeof bmp->masks);
    const bool has_alpha = bmp->compression == ALPHA_BIT_FIELDS || bmp->header_size >= INFO_HEADER_WITH_ALPHA;
    for (size_t i = 0; has_bit_fields(bmp) && i < (has_alpha ? CHANNELS : ALPHA); i++) {
        bmp->masks[i] = number_at(bmp->file, AT_MASKS + 4 * i, 4);
    }
    return (bmp->masks[RED] && bmp->masks[GREEN] && bmp->masks[BLUE]) || fail_damaged(bmp, "colour mask");
}

static uint32_t level_of(uint32_t pixel, uint32_t mask) {
    const int shift = __builtin_ctz(mask);
    const uint32_t sample = (pixel & mask) >> shift;
    const uint32_t most = mask >> shift | 1U;
    return most == UINT8_MAX ? sample : sample_scaled(sample, most);
}

static void shades_from_fields(const Bmp *bmp, Text row, Shade *shades) {
    const uint32_t *masks = bmp->masks;
    for (size_t x = 0; x < bmp->width; x++) {
        const uint32_t pixel = number_at(row, x * (bmp->bits / 8), bmp->bits / 8);
        shades[x] = (pixel & masks[ALPHA]) != masks[ALPHA]
                        ? SHADE_TRANSPARENT
                        : shade_of_colour(level_of(pixel, masks[RED]), level_of(pixel, masks[GREEN]),
                                          level_of(pixel, masks[BLUE]));
    }
}

static bool read_plain_rows(const Bmp *bmp) {
    const size_t used = (bmp->width * bmp->bits + 7) / 8;
    const size_t stride = (used + 3) / 4 * 4;
    bool whole = bmp->pixels.size >= stride * (bmp->height - 1) + used || raster_fail_cut_short(bmp->raster);
    for (size_t y = 0; whole && y < bmp->height; y++) {
        const Text row = text_after(bmp->pixels, y * stride);
        Shade *shades = raster_row(bmp->raster);
        if (has_palette(bmp)) {
            whole = shades_from_indices((const uint8_t *)row.data, bmp->bits, &bmp->palette, bmp->width, shades,
                                        bmp->problem);
        } else {
            shades_from_fields(bmp, row, shades);
        }
        whole = whole && raster_take_row(bmp->raster);
    }
    return whole;
}

typedef struct {
    size_t x, y;
} Pen;

/* Pixels that the file skips have no colour. */
static bool move_pen(const Bmp *bmp, Pen *pen, Pen to) {
    while (pen->y < bmp->height) {
        const size_t end = pen->y < to.y || to.x > bmp->width ? bmp->width : to.x;
        for (Shade *row = raster_row(bmp->raster); pen->x < end; pen->x++) {
            row[pen->x] = SHADE_TRANSPARENT;
        }
        if (pen->y == to.y) {
            break;
        }
        if (!raster_take_row(bmp->raster)) {
            return false;
        }
        *pen = (Pen){0, pen->y + 1};
    }
    return true;
}

/* Some writers encode a row's padding too. */
static bool draw_run(const Bmp *bmp, Pen *pen, const uint8_t *indices, size_t count) {
    if (pen->x + count > (bmp->width + 3) / 4 * 4) {
        return fail_damaged(bmp, "run of pixels");
    }
    const size_t first = pen->x < bmp->width ? pen->x : bmp->width;
    const size_t shown = count < bmp->width - first ? count : bmp->width - first;
    pen->x += count;
    return shades_from_indices(indices, 8, &bmp->palette, shown, raster_row(bmp->raster) + first, bmp->problem);
}

static bool read_rle_code(const Bmp *bmp, Text *rest, Pen *pen) {
    const size_t repeats = number_at(*rest, 0, 1);
    const size_t code = number_at(*rest, 1, 1);
    const size_t size = repeats || code < RLE_MOVE ? 2 : 2 + code + code % 2;
    if (rest->size < size) {
        return raster_fail_cut_short(bmp->raster);
    }
    const uint8_t *operands = (const uint8_t *)rest->data + 2;
    *rest = text_after(*rest, size);
    if (repeats) {
        uint8_t indices[UINT8_MAX];
        return draw_run(bmp, pen, memset(indices, (int)code, repeats), repeats);
    }
    switch (code) {
    case RLE_END_OF_ROW:
        return move_pen(bmp, pen, (Pen){0, pen->y + 1});
    case RLE_END_OF_IMAGE:
        return move_pen(bmp, pen, (Pen){0, bmp->height});
    case RLE_MOVE:
        return move_pen(bmp, pen, (Pen){pen->x + operands[0], pen->y + operands[1]});
    default:
        return draw_run(bmp, pen, operands, code);
    }
}

static bool read_rle_rows(const Bmp *bmp) {
    Text rest = bmp->pixels;
    bool whole = true;
    for (Pen pen = {0, 0}; whole && pen.y < bmp->height;) {
        whole = read_rle_code(bmp, &rest, &pen);
    }
    return whole;
}

bool bmp_read(Text file, Raster *raster) {
    Bmp bmp = {.file = file, .raster = raster, .problem = raster->reader->problem};
    return read_header(&bmp) && (has_palette(&bmp) ? read_palette(&bmp) : read_masks(&bmp)) &&
           raster_begin(raster, bmp.width, bmp.height, bmp.order) &&
           (bmp.compression == RLE8 ? read_rle_rows(&bmp) : read_plain_rows(&bmp));
}
