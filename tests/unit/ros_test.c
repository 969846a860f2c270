/* ROS maps, masks and OccupancyGrids as uploads, and compressed bodies. */
#include "api/desk.h"
#include "api/formats/form.h"
#include "api/inflate.h"
#include "planner/array.h"
#include "scripts/simulator/whole_file.h"
#include "tests/unit/suites.h"

#include <png.h>
#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>

#define PLACED "resolution: 0.5\norigin: [1, -2, 0]\n"
#define THRESHOLDS "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
#define RULES "negate: 0\n" THRESHOLDS
#define YAML PLACED RULES
#define PGM "P2 3 2 255  0 254 205  254 254 0"
#define PGM_ROWS "#.?\n..#\n"
#define BYTES(bytes)                                                                                                   \
    { bytes, sizeof(bytes) - 1 }

static Desk desk;

static Text text_from(const char *string) {
    return (Text){string, strlen(string)};
}

/* To a desk without a map. */
static const Reply *upload_body(Text body) {
    desk_close(&desk);
    ck_assert_uint_eq(host_bytes(&desk.host), 0);
    desk_open(&desk);
    return desk_send(&desk, "PUT /v1/maps/m", body);
}

static const Reply *upload_form(Buffer form) {
    const Reply *reply = upload_body(text_in(&form));
    buffer_free(&form);
    return reply;
}

static const Reply *upload(const char *yaml, Text image) {
    return upload_form(form_of_map(text_from(yaml), image));
}

static const Grid *accepted(const Reply *reply) {
    ck_assert_msg(reply->status / 100 == 2, "%s", reply->body.data);
    return desk.call.effects.grid;
}

static void assert_says(const Reply *reply, const char *words) {
    ck_assert_msg(strstr(reply->body.data, words), "no \"%s\" in %s", words, reply->body.data);
}

static void assert_refused(const Reply *reply, ProblemCode code, const char *words) {
    ck_assert_msg(desk.call.problem.code == code && strstr(desk.call.problem.detail, words), "no \"%s\" in %s", words,
                  reply->body.data);
    ck_assert_ptr_null(desk.site);
}

/* The top row first, as in the image. */
static void assert_rows(const Reply *reply, const char *rows) {
    accepted(reply);
    ck_assert_str_eq(desk_call(&desk, "GET /v1/maps/m/picture.txt", "")->body.data, rows);
}

static void assert_values(const Grid *grid, GridLayer layer, const uint16_t *values, int32_t count) {
    ck_assert_int_eq(grid_cell_count(grid), count);
    for (int32_t i = 0; i < count; i++) {
        const uint16_t value = layer_at(grid->layers[layer], (Cell){i % grid->width, i / grid->width});
        ck_assert_msg(value == values[i], "cell %d is %u, not %u", i, value, values[i]);
    }
}

#define ASSERT_VALUES(grid, layer, ...)                                                                                \
    assert_values(grid, layer, (const uint16_t[]){__VA_ARGS__}, COUNT_OF(((const uint16_t[]){__VA_ARGS__})))

enum { WALL = LAYOUT_WALL, UNKNOWN = LAYOUT_UNKNOWN };

static const Text SAME_YAML[] = {
    BYTES(YAML),
    BYTES("\xef\xbb\xbfimage: C:\\maps\\map.pgm\r\nresolution: 0.5\r\norigin: [1, -2, 0]\r\nnegate: 0\r\n"
          "occupied_thresh: 0.65\r\nfree_thresh: 0.196"),
    BYTES("resolution: \"0.5\"\norigin: ['1', \"-2.0\", '0']\nnegate: \"0\"\n" THRESHOLDS),
    BYTES("%YAML:1.0\n---\nresolution: 5.0e-01\norigin: [ 1., -2., 0. ]\n" RULES),
    BYTES("# saved\nresolution: .5 # m\norigin:\n- +1\n- -2\n- 0\nnegate: False\nmode: TriNary\n" THRESHOLDS "...\n"),
    BYTES("extra: &a {resolution: 9, list: [[1], 2]}\nmore: [*a, *a]\n" YAML "---\n"),
};

START_TEST(yaml_gives_the_same_map_however_it_is_saved) {
    const Reply *reply = upload_form(form_of_map(SAME_YAML[_i], LITERAL(PGM)));
    const Frame *frame = accepted(reply)->frame;
    ck_assert(frame->from_ros && frame->resolution == 0.5);
    ck_assert(frame->floors[0].x == 1 && frame->floors[0].y == -2 && frame->floors[0].yaw == 0);
    assert_says(reply, "\"warnings\":[]");
    assert_rows(reply, PGM_ROWS);
}

static const struct {
    const char *yaml;
    ProblemCode code;
    uint32_t line;
    const char *words;
} BAD_YAML[] = {
    {"resolution: 0.5\norigin: [1, 2, -nan]\n" RULES, PROBLEM_BAD_VALUE, 2, "yaw of origin is \"-nan\""},
    {"%YAML:1.0\nresolution: 0,5\n", PROBLEM_BAD_VALUE, 2, "resolution is \"0,5\""},
    {"resolution: 0\n", PROBLEM_BAD_VALUE, 1, "resolution"},
    {"resolution:\norigin: [0, 0, 0]\n", PROBLEM_BAD_VALUE, 1, "resolution"},
    {"origin: [1, 2]\n", PROBLEM_BAD_VALUE, 1, "three numbers"},
    {"origin: [1,5, 2,5, 0]\n", PROBLEM_BAD_VALUE, 1, "three numbers"},
    {"origin: 1 2 0\n", PROBLEM_BAD_VALUE, 1, "a list"},
    {YAML "resolution: 0.1\n", PROBLEM_BAD_VALUE, 6, "resolution is also on line 1"},
    {YAML "mode: binary\n", PROBLEM_BAD_VALUE, 6, "trinary, scale or raw"},
    {YAML "Mode: raw\n", PROBLEM_BAD_VALUE, 6, "written mode"},
    {YAML "<<: {mode: raw}\n", PROBLEM_BAD_VALUE, 6, "<<"},
    {YAML "---\nmode: raw\n", PROBLEM_BAD_VALUE, 7, "second"},
    {"a: &a 1\nresolution: *a\n", PROBLEM_BAD_VALUE, 2, "alias"},
    {PLACED "negate: maybe\n", PROBLEM_BAD_VALUE, 3, "negate"},
    {PLACED "occupied_thresh: 65\n", PROBLEM_BAD_VALUE, 3, "from 0 to 1"},
    {PLACED "negate: 0\noccupied_thresh: 0.2\nfree_thresh: 0.65\n", PROBLEM_BAD_VALUE, 5, "swapped"},
    {PLACED THRESHOLDS, PROBLEM_MISSING_KEY, 0, "negate"},
    {"origin: [0, 0, 0]\n" RULES, PROBLEM_MISSING_KEY, 0, "resolution"},
    {"a: [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]\n", PROBLEM_BAD_MAP, 1, "nests"},
    {"a: 1\nb: c: d\n", PROBLEM_BAD_MAP, 2, "not YAML"},
    {"a: 1\n# S\xfc"
     "d\n",
     PROBLEM_BAD_MAP, 2, "UTF-8"},
    {PLACED "negate:\xc2\xa0 0\n" THRESHOLDS, PROBLEM_BAD_MAP, 3, "no-break space"},
    {"- a\n", PROBLEM_BAD_MAP, 1, "not a map's YAML"},
};

START_TEST(wrong_yaml_is_refused_with_its_line) {
    const Reply *reply = upload(BAD_YAML[_i].yaml, LITERAL(PGM));
    assert_refused(reply, BAD_YAML[_i].code, BAD_YAML[_i].words);
    assert_refused(reply, BAD_YAML[_i].code, "part \"yaml\"");
    ck_assert_uint_eq(desk.call.problem.line, BAD_YAML[_i].line);
}

START_TEST(modes_read_greys_as_nav2_does) {
    const Text greys = LITERAL("P2 7 1 255  0 50 100 102 103 204 255");
#define ON_GREYS PLACED "occupied_thresh: 0.6\nfree_thresh: 0.2\n"
    ASSERT_VALUES(accepted(upload(ON_GREYS "negate: 0", greys)), GRID_LAYOUT, WALL, WALL, WALL, WALL, UNKNOWN, 0, 0);
    ASSERT_VALUES(accepted(upload(ON_GREYS "negate: true", greys)), GRID_LAYOUT, 0, 0, UNKNOWN, UNKNOWN, UNKNOWN, WALL,
                  WALL);
    ASSERT_VALUES(accepted(upload(ON_GREYS "negate: 1\nmode: scale", greys)), GRID_LAYOUT, 0, 0, 480, 500, 510, WALL,
                  WALL);
    ASSERT_VALUES(accepted(upload(ON_GREYS "negate: 1\nmode: raw", greys)), GRID_LAYOUT, 0, 500, WALL, UNKNOWN, UNKNOWN,
                  UNKNOWN, UNKNOWN);
}

START_TEST(grey_205_is_unknown_with_a_warning) {
#define LAX PLACED "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n"
    const Reply *reply = upload(LAX, LITERAL("P2 4 1 255  205 204 205 206"));
    assert_says(reply, "2 cells of grey 205");
    assert_rows(reply, "?.?.\n");
    assert_says(upload(LAX, LITERAL("P2 1 1 255  254")), "\"warnings\":[]");
    assert_rows(upload(LAX "mode: scale", LITERAL("P2 1 1 255  205")), ".\n");
}

#define BMP_OF(offset, height, bits, compression)                                                                      \
    "BM\0\0\0\0\0\0\0\0" offset "\0\0\0\x28\0\0\0\3\0\0\0" height "\1\0" bits "\0" compression                         \
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define UP "\2\0\0\0"
#define DOWN "\xfe\xff\xff\xff"
#define BLACK_WHITE "\0\0\0\0\xfe\xfe\xfe\0"
#define BLACK_WHITE_GREY BLACK_WHITE "\xcd\xcd\xcd\0"
#define BMP_8(compression) BMP_OF("\x42", UP, "\x08", compression) BLACK_WHITE_GREY

static const struct {
    Text image;
    const char *rows;
} IMAGES[] = {
    {BYTES("P5\n# a\n3 # b\n2\n255\n\0\xfe\xcd\xfe\xfe\0\n"), PGM_ROWS},
    {BYTES("P5 3 1 255\n\n#\xfe"), "##.\n"},
    {BYTES("P5 2 1 255\r\n\xfe"), "#.\n"},
    {BYTES("P5 3 1 65535\n\0\xff\xce\xcd\xce\xce"), "#?.\n"},
    {BYTES("P5 3 1 15\n\0\x08\x0f"), "#?.\n"},
    {BYTES("\xef\xbb\xbfP2\r\n3 2\r\n1000\r\n0 1000 500 # row\r\n999 999 1\r\n"), PGM_ROWS},
    {BYTES("P3 3 1 255  255 0 0  0 255 0  255 255 0"), "#?.\n"},
    {BYTES("P6 3 1 255\n\xff\0\0\0\xff\0\xff\xff\0"), "#?.\n"},
    {BYTES("P1 3 2 100\n0 0 1"), "#..\n..#\n"},
    {BYTES("P4 3 2\n\x80\x20"), "#..\n..#\n"},
    {BYTES(BMP_OF("\x3e", UP, "\1", "\0") BLACK_WHITE "\xc0\0\0\0\x60\0\0\0"), "#..\n..#\n"},
    {BYTES(BMP_OF("\x42", UP, "\4", "\0") BLACK_WHITE_GREY "\x11\0\0\0\x01\x20\0\0"), PGM_ROWS},
    {BYTES(BMP_8("\0") "\1\1\0\0\0\1\2\0"), PGM_ROWS},
    {BYTES(BMP_OF("\x42", DOWN, "\x08", "\0") BLACK_WHITE_GREY "\0\1\2\0\1\1\0\0"), PGM_ROWS},
    {BYTES(BMP_8("\1") "\2\1\2\0\0\0\0\3\0\1\2\0\0\1"), PGM_ROWS},
    {BYTES(BMP_8("\1") "\1\1\0\2\1\1\1\0\0\1"), "??#\n.??\n"},
    {BYTES(BMP_OF("\x36", DOWN, "\x18", "\0") "\0\0\xff\0\xff\xff\xff\xff\0\0\0\0\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0"),
     PGM_ROWS},
    {BYTES(BMP_OF("\x36", "\1\0\0\0", "\x20", "\0") "\0\0\xff\0\0\xff\xff\0\xff\xff\0\0"), "#.?\n"},
    {BYTES(BMP_OF("\x42", "\1\0\0\0", "\x10", "\3") "\0\xf8\0\0\xe0\7\0\0\x1f\0\0\0\0\xf8\xe0\xff\xff\7\0\0"), "#.?\n"},
    {BYTES(BMP_OF("\x46", "\1\0\0\0", "\x20", "\6") "\xff\0\0\0\0\xff\0\0\0\0\xff\0\0\0\0\xff"
                                                    "\xff\0\0\xff\xff\xff\0\xff\xff\xff\xff\xfe"),
     "#.?\n"},
};

START_TEST(netpbm_and_bmp_images_are_read) {
    assert_rows(upload(YAML, IMAGES[_i].image), IMAGES[_i].rows);
}

static const struct {
    Text image;
    ProblemCode code;
    const char *words;
} BAD_IMAGES[] = {
    {BYTES("P5 3 2 255\n\0\0\0\0\0"), PROBLEM_BAD_MAP, "cut short"},
    {BYTES("P5 1 2 255\n\0\0\0\0"), PROBLEM_BAD_MAP, "2 bytes more"},
    {BYTES("P5\r\n2 1\r\n255\r\n\xfe\xfe"), PROBLEM_BAD_MAP, "CRLF"},
    {BYTES("P5 1 1 15\n\x10"), PROBLEM_BAD_MAP, "maxval"},
    {BYTES("P2 2 1 255 0"), PROBLEM_BAD_MAP, "cut short"},
    {BYTES("P2 2 1 255 0 256"), PROBLEM_BAD_MAP, "\"256\""},
    {BYTES("P2 2 1 255 0 2.5"), PROBLEM_BAD_MAP, "\"2.5\""},
    {BYTES("P2 2 1 255 0 0 7"), PROBLEM_BAD_MAP, "\"7\""},
    {BYTES("P2 1 1 0 0"), PROBLEM_BAD_MAP, "maxval"},
    {BYTES("P2 0 1 255"), PROBLEM_BAD_VALUE, "no pixels"},
    {BYTES("P5 4294967295 4294967295 255\n"), PROBLEM_TOO_LARGE, "max_map_cells"},
    {BYTES(BMP_8("\0") "\1\1\0\0\0"), PROBLEM_BAD_MAP, "cut short"},
    {BYTES(BMP_8("\0") "\1\1\0\0\0\1\3\0"), PROBLEM_BAD_MAP, "palette"},
    {BYTES(BMP_8("\1") "\5\1\0\1"), PROBLEM_BAD_MAP, "run of pixels"},
    {BYTES(BMP_8("\1") "\3\1\0\0"), PROBLEM_BAD_MAP, "cut short"},
    {BYTES(BMP_8("\4")), PROBLEM_BAD_MAP, "compression 4"},
    {BYTES("\x89PNG\r\n\x1a\n\0\0"), PROBLEM_BAD_MAP, "cut short"},
    {BYTES("\xff\xd8\xff\xe0"), PROBLEM_BAD_MAP, "JPEG"},
    {BYTES("version https://git-lfs.github.com/spec/v1\n"), PROBLEM_BAD_MAP, "git lfs pull"},
    {BYTES(""), PROBLEM_BAD_MAP, "empty"},
};

START_TEST(a_wrong_image_is_refused) {
    const Reply *reply = upload(YAML, BAD_IMAGES[_i].image);
    assert_refused(reply, BAD_IMAGES[_i].code, BAD_IMAGES[_i].words);
    assert_refused(reply, BAD_IMAGES[_i].code, "part \"image\"");
}

typedef struct {
    int type, depth;
    bool has_trns;
} PngKind;

static const PngKind PNG_KINDS[] = {
    {PNG_COLOR_TYPE_GRAY, 1, false},        {PNG_COLOR_TYPE_GRAY, 2, true},
    {PNG_COLOR_TYPE_GRAY, 4, false},        {PNG_COLOR_TYPE_GRAY, 8, false},
    {PNG_COLOR_TYPE_GRAY, 16, true},        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 16, false}, {PNG_COLOR_TYPE_RGB, 8, true},
    {PNG_COLOR_TYPE_RGB, 16, false},        {PNG_COLOR_TYPE_RGB_ALPHA, 8, false},
    {PNG_COLOR_TYPE_RGB_ALPHA, 16, false},  {PNG_COLOR_TYPE_PALETTE, 1, false},
    {PNG_COLOR_TYPE_PALETTE, 2, true},      {PNG_COLOR_TYPE_PALETTE, 4, true},
    {PNG_COLOR_TYPE_PALETTE, 8, true},
};

enum { PNG_WIDTH = 37, PNG_HEIGHT = 70, MOST_PIXEL_BYTES = 8 };

/* Black, white, or where the kind has that, a white that is a little transparent. */
static char letter_at(PngKind kind, int x, int y) {
    const bool has_transparency = kind.has_trns || (kind.type & PNG_COLOR_MASK_ALPHA);
    return (has_transparency ? "#.?" : "#..")[(x * x + y * 7 + x * y) % 11 % 3];
}

static uint8_t *write_pixel(PngKind kind, int channels, char letter, uint8_t *out) {
    const int most = (1 << kind.depth) - 1;
    for (int channel = 0; channel < channels; channel++) {
        const bool is_alpha = (kind.type & PNG_COLOR_MASK_ALPHA) && channel == channels - 1;
        int sample = letter == '#' && !is_alpha ? 0 : most - (letter == '?' && (is_alpha || kind.has_trns));
        if (kind.type == PNG_COLOR_TYPE_PALETTE) {
            sample = (letter != '#') + (letter == '?');
        }
        if (kind.depth == 16) {
            *out++ = (uint8_t)(sample >> 8);
        }
        *out++ = (uint8_t)sample;
    }
    return out;
}

static void on_png_bytes(png_structp png, png_bytep bytes, size_t count) {
    buffer_add(png_get_io_ptr(png), (const char *)bytes, count);
}

static Buffer png_of(PngKind kind, int interlace) {
    static const png_color PALETTE[] = {{255, 0, 0}, {255, 255, 0}, {255, 255, 255}};
    static const png_byte ALPHAS[] = {255, 255, 254};
    const png_uint_16 clear = (png_uint_16)((1 << kind.depth) - 2);
    Buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, on_png_bytes, NULL);
    png_set_IHDR(png, info, PNG_WIDTH, PNG_HEIGHT, kind.depth, kind.type, interlace, 0, 0);
    png_set_gAMA(png, info, 0.2);
    if (kind.type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, PALETTE, kind.depth == 1 ? 2 : 3);
    }
    if (kind.has_trns) {
        png_set_tRNS(png, info, ALPHAS, kind.type == PNG_COLOR_TYPE_PALETTE ? 3 : 0,
                     &(png_color_16){0, clear, clear, clear, clear});
    }
    png_write_info(png, info);
    png_set_packing(png);
    for (int passes = png_set_interlace_handling(png), row = 0; row < passes * PNG_HEIGHT; row++) {
        uint8_t bytes[PNG_WIDTH * MOST_PIXEL_BYTES];
        uint8_t *out = bytes;
        for (int x = 0; x < PNG_WIDTH; x++) {
            out = write_pixel(kind, png_get_channels(png, info), letter_at(kind, x, row % PNG_HEIGHT), out);
        }
        png_write_row(png, bytes);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

START_TEST(every_kind_of_png_is_read) {
    const PngKind kind = PNG_KINDS[_i / 2];
    char rows[PNG_HEIGHT * (PNG_WIDTH + 1) + 1] = {0};
    char *out = rows;
    for (int y = 0; y < PNG_HEIGHT; y++, *out++ = '\n') {
        for (int x = 0; x < PNG_WIDTH; x++) {
            *out++ = letter_at(kind, x, y);
        }
    }
    Buffer file = png_of(kind, _i % 2 ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE);
    assert_rows(upload(YAML, text_in(&file)), rows);
    buffer_free(&file);
}

START_TEST(a_png_with_any_byte_changed_is_refused) {
    Buffer file = png_of((PngKind){PNG_COLOR_TYPE_PALETTE, 2, true}, PNG_INTERLACE_NONE);
    for (size_t i = 0; i < file.size; i++) {
        file.data[i] ^= 1;
        REQUIRE(upload(YAML, text_in(&file))->status == 400, "byte %zu may change", i);
        file.data[i] ^= 1;
    }
    buffer_free(&file);
}

#define PART(name, content) "--b\r\nContent-Disposition: form-data; name=\"" name "\"\r\n\r\n" content "\r\n"
#define END "--b--\r\n"

static const char *const SAME_FORMS[] = {
    PART("image", PGM) PART("yaml", YAML) END,
    "A preamble.\r\n\r\n" PART("yaml", YAML "x: |\r\n  --b\r\n--b-not: 1") PART("image", PGM) "--b--",
    "--b \ncontent-type: text/plain\ncontent-disposition: form-data; filename=\"a; name=image\"; NAME=yaml\n\n" YAML
    "\n--b\nContent-Disposition: form-data; name=image\n\n" PGM "\n--b--\nAn epilogue.",
};

START_TEST(forms_are_read_however_they_are_written) {
    assert_rows(upload_body(text_from(SAME_FORMS[_i])), PGM_ROWS);
}

#define GRID_AT(orientation, data)                                                                                     \
    "{\"header\": {}, \"info\": {\"resolution\": 0.05000000074505806, \"width\": 3, \"height\": 2, \"origin\": "       \
    "{\"position\": {\"x\": 1, \"y\": -2, \"z\": 0}, \"orientation\": " orientation "}}, \"data\": " data
#define LEVEL "{\"x\": 0, \"y\": 0, \"z\": 0, \"w\": 0}"
#define GRID GRID_AT(LEVEL, "[0, -1, 100, 64, 65, 1]")

static const struct {
    const char *body;
    ProblemCode code;
    const char *words;
} BAD_BODIES[] = {
    {PART("yaml", YAML) END, PROBLEM_MISSING_KEY, "\"image\" is missing"},
    {PART("image", PGM) END, PROBLEM_MISSING_KEY, "\"yaml\" is missing"},
    {PART("yaml", YAML) PART("image", PGM) PART("keepout_yaml", YAML) END, PROBLEM_MISSING_KEY, "\"keepout_image\""},
    {PART("yaml", YAML) PART("image", PGM) PART("speed_image", PGM) END, PROBLEM_MISSING_KEY, "\"speed_yaml\""},
    {PART("yaml", YAML) PART("image", PGM) PART("speed_yaml", YAML) PART("speed_image", "P2 1") END, PROBLEM_BAD_MAP,
     "part \"speed_image\""},
    {PART("yaml", YAML) PART("yaml", YAML) END, PROBLEM_BAD_VALUE, "\"yaml\" comes twice"},
    {PART("pgm", PGM) END, PROBLEM_UNKNOWN_KEY, "\"pgm\" is not known"},
    {PART("yaml", "map.yaml") END, PROBLEM_BAD_MAP, "-F yaml=@map.yaml"},
    {PART("yaml", PGM) PART("image", YAML) END, PROBLEM_BAD_MAP, "swapped"},
    {PART("image", YAML) PART("yaml", PGM) END, PROBLEM_BAD_MAP, "swapped"},
    {PART("yaml", YAML) PART("image", PGM), PROBLEM_BAD_MAP, "closing boundary"},
    {PART("", YAML) END, PROBLEM_BAD_MAP, "no name"},
    {PGM, PROBLEM_BAD_MAP, "a PGM image alone"},
    {"---\n" YAML, PROBLEM_BAD_MAP, "YAML alone"},
    {"// saved\n" GRID "}", PROBLEM_BAD_MAP, "no known format"},
    {GRID_AT(LEVEL, "[0, 0, 0]") "}", PROBLEM_BAD_VALUE, "/data has 3 values"},
    {"{\"msg\": " GRID_AT(LEVEL, "[0, 0, 0, 0, 101, 0]") "}}", PROBLEM_BAD_VALUE, "/msg/data/4"},
    {GRID_AT("{\"x\": 1, \"w\": 0}", "[]") "}", PROBLEM_BAD_VALUE, "flips"},
    {GRID_AT("{}", "[]") "}", PROBLEM_MISSING_KEY, "/info/origin/orientation/w"},
    {GRID ", \"occupied_thresh\": 0.65}", PROBLEM_BAD_VALUE, "from 1 to 100"},
    {GRID ", \"zones\": []}", PROBLEM_UNKNOWN_KEY, "/zones"},
    {"{\"values\": {}}", PROBLEM_MISSING_KEY, "/values/map/info"},
};

START_TEST(a_wrong_body_is_refused_with_its_mend) {
    assert_refused(upload_body(text_from(BAD_BODIES[_i].body)), BAD_BODIES[_i].code, BAD_BODIES[_i].words);
}

static const char *const SAME_GRIDS[] = {
    GRID "}",
    "\xef\xbb\xbf{\"op\": \"publish\", \"topic\": \"/map\",\r\n\"msg\": " GRID "}}",
    "{\"op\": \"service_response\", \"values\": {\"map\": " GRID "}}, \"result\": true}",
};

START_TEST(an_occupancy_grid_is_read_bare_or_wrapped) {
    const Grid *grid = accepted(upload_body(text_from(SAME_GRIDS[_i])));
    const Storey *floor = &grid->frame->floors[0];
    ck_assert(grid->frame->from_ros && grid->frame->resolution == 0.05);
    ck_assert(floor->x == 1 && floor->y == -2 && floor->yaw == 0);
    ASSERT_VALUES(grid, GRID_LAYOUT, 0, UNKNOWN, WALL, 640, WALL, 10);
}

START_TEST(an_occupancy_grid_has_a_yaw_and_a_threshold) {
    const Grid *grid = accepted(upload_body(LITERAL("{\"occupied_thresh\": 50, \"msg\": " GRID_AT(
        "{\"z\": -0.7071, \"w\": 0.7071}", "[0, 0, 0, 49, 50, 0]") "}}")));
    ck_assert_double_eq_tol(grid->frame->floors[0].yaw, -M_PI / 2, 1e-12);
    ASSERT_VALUES(grid, GRID_LAYOUT, 0, 0, 0, 490, WALL, 0);
}

START_TEST(an_occupancy_grid_takes_stations) {
    assert_rows(upload_body(LITERAL(GRID ", \"stations\": {\"dock\": {\"places\": [{\"x\": 1.02, \"y\": -1.98}]}}}")),
                "7#1\nT?#\n");
}

/* Over a free map that covers x from 1 to 3 and y from -2 to -1. */
static const Reply *upload_mask(const char *kind, const char *yaml, const char *image) {
    Buffer form = {0};
    char name[32];
    form_add(&form, "yaml", LITERAL(YAML));
    form_add(&form, "image", LITERAL("P1 4 2 0000 0000"));
    snprintf(name, sizeof name, "%s_yaml", kind);
    form_add(&form, name, text_from(yaml));
    snprintf(name, sizeof name, "%s_image", kind);
    form_add(&form, name, text_from(image));
    form_close(&form);
    return upload_form(form);
}

static const struct {
    const char *yaml, *image, *rows;
} KEEPOUTS[] = {
    {YAML "mode: raw", "P2 4 2 255  100 20 255 0  0 0 0 100", "K3..\n...K\n"},
    {"resolution: 0.5\norigin: [2, -1.5, 0]\n" RULES, "P1 3 2 111 101", "..K.\n....\n"},
    {"resolution: 1\norigin: [0, -2, 0]\n" RULES, "P1 3 1 001", "..KK\n..KK\n"},
    {"resolution: 0.25\norigin: [1, -2, 0]\n" RULES, "P1 4 2 0100 1011", "....\nK...\n"},
    {"resolution: 0.5\norigin: [3, -2, 1.5707963]\n" RULES, "P1 2 3 01 00 10", ".K..\n...K\n"},
};

START_TEST(a_mask_is_looked_up_by_each_centre) {
    const Reply *reply = upload_mask("keepout", KEEPOUTS[_i].yaml, KEEPOUTS[_i].image);
    assert_says(reply, "\"warnings\":[]");
    assert_rows(reply, KEEPOUTS[_i].rows);
}

START_TEST(a_turned_mask_stays_true_across_the_tiles_of_a_turned_map) {
    enum { SIDE = 100 };
    Buffer white = {0};
    Buffer stripes = {0};
    buffer_add_format(&white, "P1 %d %d ", SIDE, SIDE);
    buffer_add_format(&stripes, "P2 %d %d 255 ", SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        buffer_add_text(&white, "0");
        buffer_add_format(&stripes, "%d ", 1 + (i % SIDE + 7 * (SIDE - 1 - i / SIDE)) % 100);
    }
    Buffer form = {0};
    form_add(&form, "yaml", LITERAL("resolution: 0.05\norigin: [1, -2, 0.3]\n" RULES));
    form_add(&form, "image", text_in(&white));
    form_add(&form, "keepout_yaml", LITERAL("resolution: 0.04\norigin: [0, 0.5, -0.4]\nmode: raw\n" RULES));
    form_add(&form, "keepout_image", text_in(&stripes));
    form_close(&form);
    const Grid *grid = accepted(upload_form(form));
    for (int i = 0; i < SIDE * SIDE; i++) {
        const Cell cell = {i % SIDE, i / SIDE};
        const double x = 1 + 0.05 * ((cell.x + 0.5) * cos(0.3) - (cell.y + 0.5) * sin(0.3));
        const double y = -2.5 + 0.05 * ((cell.x + 0.5) * sin(0.3) + (cell.y + 0.5) * cos(0.3));
        const Cell under = {(int)floor((x * cos(0.4) - y * sin(0.4)) / 0.04),
                            (int)floor((x * sin(0.4) + y * cos(0.4)) / 0.04)};
        const int value = rect_contains(grid_bounds(grid), under) ? 1 + (under.x + 7 * under.y) % 100 : 0;
        REQUIRE(grid_state(grid, cell).keepout == value, "[%d, %d] is not %d", cell.x, cell.y, value);
    }
    buffer_free(&white);
    buffer_free(&stripes);
}

START_TEST(a_speed_mask_gives_per_cent_and_outlasts_an_upload_without_one) {
    const Reply *reply = upload_mask("speed", PLACED "negate: 0\nmode: scale\noccupied_thresh: 1\nfree_thresh: 0",
                                     "P2 4 2 255  255 255 255 1  254 191 127 0");
    ASSERT_VALUES(accepted(reply), GRID_SPEEDS, 0, 75, 50, 0, 0, 0, 0, 1);
    Buffer form = form_of_map(LITERAL(YAML), LITERAL("P1 4 2 1000 0000"));
    ASSERT_VALUES(accepted(desk_send(&desk, "PUT /v1/maps/m", text_in(&form))), GRID_SPEEDS, 0, 75, 50, 0, 0, 0, 0, 1);
    buffer_free(&form);
}

START_TEST(a_mask_without_effect_gets_a_warning) {
    assert_says(upload_mask("keepout", "resolution: 1\norigin: [50, 0, 0]\n" RULES, "P1 1 1 1"), "does not overlap");
    assert_says(upload_mask("speed", YAML, "P2 2 1 255 0 128"), "limits no cell");
}

START_TEST(a_spent_budget_never_gives_part_of_a_map) {
    Buffer file = png_of((PngKind){PNG_COLOR_TYPE_RGB, 8, true}, PNG_INTERLACE_ADAM7);
    Buffer form = {0};
    form_add(&form, "yaml", LITERAL(YAML));
    form_add(&form, "image", text_in(&file));
    form_add(&form, "keepout_yaml", LITERAL("resolution: 0.4\norigin: [0, 0, 0]\n" RULES));
    form_add(&form, "keepout_image", text_in(&file));
    form_close(&form);
    accepted(upload_body(text_in(&form)));
    char *whole = strdup(desk_call(&desk, "GET /v1/maps/m/export", "")->body.data);
    upload_body(LITERAL(""));
    Budget *budget = desk.call.budget;
    const size_t ample = budget->limit_bytes;
    for (budget->limit_bytes = 0; !desk.site; budget->limit_bytes += 500) {
        const Reply *reply = desk_send(&desk, "PUT /v1/maps/m", text_in(&form));
        REQUIRE(reply->status == 201 || reply->status == 503, "%s", reply->body.data);
    }
    budget->limit_bytes = ample;
    ck_assert(strcmp(desk_call(&desk, "GET /v1/maps/m/export", "")->body.data, whole) == 0);
    free(whole);
    buffer_free(&form);
    buffer_free(&file);
}

static void add_deflated(Buffer *out, Text plain, int window) {
    z_stream stream = {.next_in = (const Bytef *)plain.data, .avail_in = (uInt)plain.size};
    ck_assert_int_eq(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY), Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, plain.size);
    ck_assert(buffer_reserve(out, stream.avail_out));
    stream.next_out = (Bytef *)out->data + out->size;
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    out->size += stream.total_out;
    deflateEnd(&stream);
}

enum { GZIP = MAX_WBITS + 16 };
static const int WINDOWS[] = {GZIP, MAX_WBITS, -MAX_WBITS};

START_TEST(compressed_bodies_are_measured_and_inflated) {
    static char plain[300000];
    for (size_t i = 0; i < sizeof plain; i++) {
        plain[i] = (char)('a' + i % 23);
    }
    const size_t first = WINDOWS[_i] == GZIP ? 1000 : sizeof plain;
    Buffer body = {0};
    add_deflated(&body, (Text){plain, first}, WINDOWS[_i]);
    if (first < sizeof plain) {
        add_deflated(&body, (Text){plain + first, sizeof plain - first}, GZIP);
    }
    Problem problem = {0};
    size_t size = 0;
    ck_assert(body_is_gzip(text_in(&body)) == (WINDOWS[_i] == GZIP));
    ck_assert(inflate_measure(text_in(&body), 10, &size, &problem) && size > 10 && size < sizeof plain / 2);
    ck_assert(!inflate_measure((Text){body.data, body.size - 1}, sizeof plain, &size, &problem));
    ck_assert(problem.code == PROBLEM_BAD_REQUEST && strstr(problem.detail, "cut short"));
    body.data[body.size] = 'x';
    ck_assert(!inflate_measure((Text){body.data, body.size + 1}, sizeof plain, &size, &problem));
    ck_assert(inflate_measure(text_in(&body), sizeof plain, &size, &problem) && size == sizeof plain);
    ck_assert(inflate_body(&body, size, &problem) && body.size == size && memcmp(body.data, plain, size) == 0);
    buffer_free(&body);
}

START_TEST(only_known_encodings_are_taken) {
    Problem problem = {0};
    bool compressed = true;
    ck_assert(encoding_is_compressed(NULL, &compressed, &problem) && !compressed);
    ck_assert(encoding_is_compressed("Identity", &compressed, &problem) && !compressed);
    ck_assert(encoding_is_compressed(" X-GZIP", &compressed, &problem) && compressed);
    ck_assert(encoding_is_compressed("deflate", &compressed, &problem) && compressed);
    ck_assert(!encoding_is_compressed("br", &compressed, &problem) && problem.code == PROBLEM_UNSUPPORTED);
}

/* Empty if there is no such file. */
static Buffer read_test_map(Text folder, Text name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/ros/%.*s/%.*s", getenv("FLEETPATH_TEST_MAPS"), (int)folder.size, folder.data,
             (int)name.size, name.data);
    Buffer content = {0};
    buffer_add_file(&content, path);
    return content;
}

static int64_t next_count(Text *row) {
    uint64_t count = 0;
    ck_assert(text_to_number(text_trim(text_split(row, '\t')), &count));
    return (int64_t)count;
}

static void check_expected_row(Text row) {
    const Text folder = text_split(&row, '/');
    Buffer yaml = read_test_map(folder, text_split(&row, '\t'));
    Buffer image = read_test_map(folder, text_split(&row, '\t'));
    ck_assert(yaml.size && image.size);
    const Reply *reply = upload_form(form_of_map(text_in(&yaml), text_in(&image)));
    const Grid *grid = accepted(reply);
    const int64_t counts[] = {grid->width, grid->height,
                              grid_cell_count(grid) - grid->counts.blocked - grid->counts.unknown, grid->counts.blocked,
                              grid->counts.unknown};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ck_assert_msg(counts[i] == next_count(&row), "%.*s: %s", (int)folder.size, folder.data, reply->body.data);
    }
    const long long unmapped = next_count(&row);
    char warning[64];
    snprintf(warning, sizeof warning, "\"%lld cells of grey 205", unmapped);
    assert_says(reply, unmapped ? warning : "\"warnings\":[]");
    buffer_free(&yaml);
    buffer_free(&image);
}

static Buffer read_expected(void) {
    return getenv("FLEETPATH_TEST_MAPS") ? read_test_map(LITERAL("."), LITERAL("EXPECTED.tsv")) : (Buffer){0};
}

START_TEST(real_maps_have_the_expected_counts) {
    Buffer table = read_expected();
    Text rows = text_in(&table);
    text_split(&rows, '\n');
    ck_assert_uint_gt(rows.size, 0);
    while (rows.size) {
        check_expected_row(text_split(&rows, '\n'));
    }
    buffer_free(&table);
}

static void open_desk(void) {
    desk_open(&desk);
}

static void close_desk(void) {
    desk_close(&desk);
    ck_assert_uint_eq(host_bytes(&desk.host), 0);
}

void add_ros_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_desk, close_desk);
    tcase_add_loop_test(tests, yaml_gives_the_same_map_however_it_is_saved, 0, COUNT_OF(SAME_YAML));
    tcase_add_loop_test(tests, wrong_yaml_is_refused_with_its_line, 0, COUNT_OF(BAD_YAML));
    tcase_add_test(tests, modes_read_greys_as_nav2_does);
    tcase_add_test(tests, grey_205_is_unknown_with_a_warning);
    tcase_add_loop_test(tests, netpbm_and_bmp_images_are_read, 0, COUNT_OF(IMAGES));
    tcase_add_loop_test(tests, a_wrong_image_is_refused, 0, COUNT_OF(BAD_IMAGES));
    tcase_add_loop_test(tests, every_kind_of_png_is_read, 0, 2 * COUNT_OF(PNG_KINDS));
    tcase_add_test(tests, a_png_with_any_byte_changed_is_refused);
    tcase_add_loop_test(tests, forms_are_read_however_they_are_written, 0, COUNT_OF(SAME_FORMS));
    tcase_add_loop_test(tests, a_wrong_body_is_refused_with_its_mend, 0, COUNT_OF(BAD_BODIES));
    tcase_add_loop_test(tests, an_occupancy_grid_is_read_bare_or_wrapped, 0, COUNT_OF(SAME_GRIDS));
    tcase_add_test(tests, an_occupancy_grid_takes_stations);
    tcase_add_test(tests, an_occupancy_grid_has_a_yaw_and_a_threshold);
    tcase_add_loop_test(tests, a_mask_is_looked_up_by_each_centre, 0, COUNT_OF(KEEPOUTS));
    tcase_add_test(tests, a_turned_mask_stays_true_across_the_tiles_of_a_turned_map);
    tcase_add_test(tests, a_speed_mask_gives_per_cent_and_outlasts_an_upload_without_one);
    tcase_add_test(tests, a_mask_without_effect_gets_a_warning);
    tcase_add_test(tests, a_spent_budget_never_gives_part_of_a_map);
    tcase_add_loop_test(tests, compressed_bodies_are_measured_and_inflated, 0, COUNT_OF(WINDOWS));
    tcase_add_test(tests, only_known_encodings_are_taken);
    Buffer table = read_expected();
    if (table.size) {
        tcase_add_test(tests, real_maps_have_the_expected_counts);
    } else {
        puts("skipped: real ROS maps, since FLEETPATH_TEST_MAPS has no ros/EXPECTED.tsv");
        fflush(stdout);
    }
    buffer_free(&table);
}
