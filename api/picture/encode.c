#include "api/picture/encode.h"

#include <png.h>

/* Flat colours shrink well enough at this level, and in a fraction of the default's time. */
enum { COMPRESSION_LEVEL = 3 };

void encode_text(const Canvas *canvas, Buffer *out) {
    if (!buffer_reserve(out, ((size_t)canvas->width + 1) * (size_t)canvas->height)) {
        return;
    }
    for (int32_t y = 0; y < canvas->height; y++) {
        const uint8_t *row = canvas_row(canvas, y);
        for (int32_t x = 0; x < canvas->width; x++) {
            out->data[out->size++] = INK_LOOKS[row[x]].letter;
        }
        out->data[out->size++] = '\n';
    }
}

static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    buffer_add(png_get_io_ptr(png), (const char *)bytes, count);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void write_image(png_structp png, png_infop info, const Canvas *canvas) {
    png_color colours[INKS];
    for (size_t ink = 0; ink < INKS; ink++) {
        colours[ink] = (png_color){INK_LOOKS[ink].red, INK_LOOKS[ink].green, INK_LOOKS[ink].blue};
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (uint32_t)canvas->width, (uint32_t)canvas->height, 8, PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colours, INKS);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_write_info(png, info);
    for (int32_t y = 0; y < canvas->height; y++) {
        png_write_row(png, canvas_row(canvas, y));
    }
    png_write_end(png, NULL);
}

__attribute__((noinline)) static bool write_or_catch(png_structp png, png_infop info, const Canvas *canvas) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    write_image(png, info, canvas);
    return true;
}

void encode_png(const Canvas *canvas, Buffer *out) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, out, on_write, on_flush);
    if (!info || !write_or_catch(png, info, canvas)) {
        buffer_free(out);
        out->failed = true;
    }
    png_destroy_write_struct(&png, &info);
}
