#include "api/formats/image.h"

#include "api/formats/bmp.h"
#include "api/formats/png_image.h"
#include "api/formats/pnm.h"
#include "planner/array.h"

static const struct {
    const char *kind;
    bool (*recognises)(Text file);
    bool (*read)(Text file, Raster *raster);
} READABLE[] = {
    {"a PGM image", pnm_recognises, pnm_read},
    {"a PNG image", png_image_recognises, png_image_read},
    {"a BMP image", bmp_recognises, bmp_read},
};

static const struct {
    const char *kind, *start;
} UNREADABLE[] = {
    {"a JPEG image", "\xff\xd8\xff"},
    {"a GIF image", "GIF8"},
    {"a TIFF image", "II*"},
    {"a PAM image", "P7\n"},
};

const char *image_kind(Text file) {
    for (size_t i = 0; i < COUNT_OF(READABLE); i++) {
        if (READABLE[i].recognises(file)) {
            return READABLE[i].kind;
        }
    }
    for (size_t i = 0; i < COUNT_OF(UNREADABLE); i++) {
        if (text_starts_with(file, UNREADABLE[i].start)) {
            return UNREADABLE[i].kind;
        }
    }
    return NULL;
}

Grid *image_read(Text file, Raster *raster) {
    for (size_t i = 0; i < COUNT_OF(READABLE); i++) {
        if (READABLE[i].recognises(file)) {
            return raster_end(raster, READABLE[i].read(file, raster));
        }
    }
    Problem *problem = raster->reader->problem;
    const char *kind = text_starts_with(file, "\x1f\x8b") ? "compressed with gzip" : image_kind(file);
    if (text_starts_with(file, "version https://git-lfs")) {
        problem_set(problem, PROBLEM_BAD_MAP, "The file is a Git LFS pointer. Fetch the image with git lfs pull.");
    } else {
        problem_set(problem, PROBLEM_BAD_MAP, "The file is %s. Send a PGM, PNG or BMP image.",
                    kind ? kind : "in no known format");
    }
    return NULL;
}
