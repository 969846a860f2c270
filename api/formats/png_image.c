#include "api/formats/png_image.h"

#include <png.h>

typedef struct {
    Text rest;
    Raster *raster;
    const Reader *reader;
    bool starved;
    png_structp png;
    png_infop info;
    uint32_t width, height;
    Palette palette; /* empty if the pixels are samples */
    uint8_t *bytes;  /* one row */
    Shade *woven;    /* all of an interlaced image */
} Decoder;

bool png_image_recognises(Text file) {
    return text_starts_with(file, "\x89PNG");
}

static void on_error(png_structp png, png_const_charp message) {
    const Decoder *decoder = png_get_error_ptr(png);
    problem_set(decoder->reader->problem, PROBLEM_BAD_MAP, "The PNG is damaged (%s). Copy or save it again.", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void *allocate(Decoder *decoder, size_t bytes) {
    void *memory = budget_allocate(decoder->reader->budget, bytes);
    decoder->starved |= !memory;
    return memory;
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t bytes) {
    return allocate(png_get_mem_ptr(png), bytes);
}

static void on_free(png_structp png, png_voidp memory) {
    (void)png;
    budget_free(memory);
}

static void on_read(png_structp png, png_bytep bytes, size_t count) {
    Decoder *decoder = png_get_io_ptr(png);
    if (count > decoder->rest.size) {
        png_error(png, "it is cut short");
    }
    memcpy(bytes, decoder->rest.data, count);
    decoder->rest = text_after(decoder->rest, count);
}

static void read_palette(Decoder *decoder) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int count = 0;
    int alpha_count = 0;
    png_get_PLTE(decoder->png, decoder->info, &colours, &count);
    png_get_tRNS(decoder->png, decoder->info, &alphas, &alpha_count, NULL);
    if (!count) {
        png_error(decoder->png, "its palette is empty");
    }
    decoder->palette.count = (uint32_t)count;
    for (int i = 0; i < count; i++) {
        decoder->palette.shades[i] = i < alpha_count && alphas[i] < UINT8_MAX
                                         ? SHADE_TRANSPARENT
                                         : shade_of_colour(colours[i].red, colours[i].green, colours[i].blue);
    }
}

/* Strictly, since libpng would drop a damaged tRNS chunk and so turn unknown space into floor. */
static void read_header(Decoder *decoder) {
    png_structp png = decoder->png;
    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_benign_errors(png, 0);
    png_set_chunk_malloc_max(png, 0);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, decoder->info);
    decoder->width = png_get_image_width(png, decoder->info);
    decoder->height = png_get_image_height(png, decoder->info);
    if (png_get_color_type(png, decoder->info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(decoder);
    } else {
        png_set_expand(png);
    }
}

static bool read_row(const Decoder *decoder, size_t count, Shade *shades) {
    const uint32_t bits = png_get_bit_depth(decoder->png, decoder->info);
    const Samples samples = {png_get_channels(decoder->png, decoder->info), (1U << bits) - 1};
    png_read_row(decoder->png, decoder->bytes, NULL);
    return decoder->palette.count
               ? shades_from_indices(decoder->bytes, bits, &decoder->palette, count, shades, decoder->reader->problem)
               : shades_from_samples(decoder->bytes, samples, count, shades);
}

/* Each pass of an interlaced image is a smaller image, whose pixels are spread over the whole. */
static bool weave_pass(const Decoder *decoder, int32_t pass) {
    const int32_t columns = PNG_PASS_COLS((int32_t)decoder->width, pass);
    const int32_t rows = columns ? PNG_PASS_ROWS((int32_t)decoder->height, pass) : 0;
    Shade *shades = raster_row(decoder->raster);
    for (int32_t y = 0; y < rows; y++) {
        if (!read_row(decoder, (size_t)columns, shades)) {
            return false;
        }
        Shade *row = decoder->woven + (size_t)PNG_ROW_FROM_PASS_ROW(y, pass) * decoder->width;
        for (int32_t x = 0; x < columns; x++) {
            row[PNG_COL_FROM_PASS_COL(x, pass)] = shades[x];
        }
    }
    return true;
}

static bool weave(Decoder *decoder) {
    decoder->woven = allocate(decoder, (size_t)decoder->width * decoder->height * sizeof(Shade));
    bool whole = decoder->woven != NULL;
    for (int32_t pass = 0; whole && pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        whole = weave_pass(decoder, pass);
    }
    return whole;
}

static bool read_image(Decoder *decoder) {
    read_header(decoder);
    if (!raster_begin(decoder->raster, decoder->width, decoder->height, ROWS_TOP_FIRST)) {
        return false;
    }
    png_read_update_info(decoder->png, decoder->info);
    decoder->bytes = allocate(decoder, png_get_rowbytes(decoder->png, decoder->info));
    const bool interlaced = png_get_interlace_type(decoder->png, decoder->info) != PNG_INTERLACE_NONE;
    bool whole = decoder->bytes && (!interlaced || weave(decoder));
    for (size_t y = 0; whole && y < decoder->height; y++) {
        Shade *row = raster_row(decoder->raster);
        if (interlaced) {
            memcpy(row, decoder->woven + y * decoder->width, decoder->width * sizeof *row);
        }
        whole = (interlaced || read_row(decoder, decoder->width, row)) && raster_take_row(decoder->raster);
    }
    if (whole) {
        png_read_end(decoder->png, decoder->info);
    }
    return whole;
}

/* Not inlined, so that nothing which changes is local to the function that libpng jumps back to. */
__attribute__((noinline)) static bool read_or_catch(Decoder *decoder) {
    if (setjmp(png_jmpbuf(decoder->png))) {
        return false;
    }
    return read_image(decoder);
}

bool png_image_read(Text file, Raster *raster) {
    Decoder decoder = {.rest = file, .raster = raster, .reader = raster->reader};
    decoder.png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning, &decoder, on_allocate, on_free);
    decoder.info = png_create_info_struct(decoder.png);
    const bool whole = decoder.info && read_or_catch(&decoder);
    if (!whole && (decoder.starved || !decoder.info)) {
        problem_no_memory(raster->reader->problem);
    }
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    budget_free(decoder.bytes);
    budget_free(decoder.woven);
    return whole;
}
