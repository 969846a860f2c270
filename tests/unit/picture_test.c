/* picture.txt and picture.png. */
#include "api/desk.h"
#include "api/formats/form.h"
#include "api/picture/ink.h"
#include "planner/array.h"
#include "tests/unit/suites.h"

#include <png.h>

#define MAP "/v1/maps/m"

static Desk desk;
static png_image image;
static png_color *pixels;

static const Reply *given(const char *line, const char *body) {
    const Reply *reply = desk_call(&desk, line, body);
    ck_assert_msg(reply->status / 100 == 2, "%s: %s", line, reply->body.data);
    return reply;
}

static void assert_text(const char *line, const char *rows) {
    ck_assert_str_eq(given(line, "")->body.data, rows);
}

static void look_at(const char *line, uint32_t width, uint32_t height) {
    const Reply *reply = given(line, "");
    ck_assert_str_eq(reply->content_type, "image/png");
    image = (png_image){.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&image, reply->body.data, reply->body.size));
    ck_assert_uint_eq(image.width, width);
    ck_assert_uint_eq(image.height, height);
    image.format = PNG_FORMAT_RGB;
    free(pixels);
    pixels = must_allocate((size_t)width * height, sizeof *pixels);
    ck_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}

static Ink ink_at(int32_t x, int32_t y) {
    const png_color pixel = pixels[(size_t)y * image.width + (size_t)x];
    Ink ink = INK_FLOOR;
    while (ink < INKS && (INK_LOOKS[ink].red != pixel.red || INK_LOOKS[ink].green != pixel.green ||
                          INK_LOOKS[ink].blue != pixel.blue)) {
        ink++;
    }
    return ink;
}

static int count_in(Rect area, Ink ink) {
    int count = 0;
    for (int32_t y = area.y0; y <= area.y1; y++) {
        for (int32_t x = area.x0; x <= area.x1; x++) {
            count += ink_at(x, y) == ink;
        }
    }
    return count;
}

static void given_a_yard(void) {
    given("PUT " MAP, "{\"rows\": [\"......\", \".###?.\", \"..3...\"]}");
    given("POST " MAP "/deltas",
          "{\"changes\": [{\"cell\": [3, 2], \"blocked\": true}, {\"cell\": [4, 2], \"cost\": 10}]}");
    given("PUT " MAP "/sessions/a", "{\"start\": [0, 2], \"goal\": [5, 1]}");
}

START_TEST(text_has_a_letter_for_each_cell) {
    given_a_yard();
    assert_text("GET " MAP "/picture.txt", "******\n*###?G\nS.3X+.\n");
    assert_text("GET " MAP "/picture.txt?rect=2,2,3,9&scale=2", "33XX\n33XX\n");
    assert_text("GET " MAP "/picture.txt?scale=0.5", "**G\nSX+\n");
}

START_TEST(a_png_shows_the_same_things) {
    static const struct {
        Cell cell;
        Ink ink;
    } SHOWN[] = {{{0, 2}, INK_VEHICLE}, {{5, 1}, INK_GOAL},     {{2, 0}, INK_ROUTE},
                 {{1, 1}, INK_WALL},    {{4, 1}, INK_UNKNOWN},  {{3, 2}, INK_BLOCK},
                 {{4, 2}, INK_DEAREST}, {{2, 2}, INK_COST + 2}, {{1, 2}, INK_FLOOR}};
    given_a_yard();
    look_at("GET " MAP "/picture.png", 6 * 32, 3 * 32);
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        ck_assert_int_eq(ink_at(SHOWN[i].cell.x * 32 + 16, SHOWN[i].cell.y * 32 + 16), SHOWN[i].ink);
    }
    ck_assert_int_eq(ink_at(2 * 32, 2), INK_FLOOR);
}

START_TEST(zones_show_by_kind) {
    given("PUT " MAP, "{\"width\": 5, \"height\": 1}");
    given("PUT " MAP "/zones/shut", "{\"cell\": [0, 0], \"blocked\": true}");
    given("PUT " MAP "/zones/dear", "{\"cell\": [1, 0], \"cost\": 4}");
    given("PUT " MAP "/zones/slow", "{\"cell\": [2, 0], \"max_speed\": 0.5}");
    given("PUT " MAP "/zones/east", "{\"cell\": [3, 0], \"one_way\": [1, 0]}");
    given("PUT " MAP "/stations/dock", "{\"places\": [[4, 0]]}");
    assert_text("GET " MAP "/picture.txt", "Z4..T\n");
    look_at("GET " MAP "/picture.png?scale=16", 80, 16);
    ck_assert_int_eq(count_in((Rect){0, 0, 15, 15}, INK_CLOSED_STRIPE), 64);
    ck_assert_int_eq(count_in((Rect){16, 0, 31, 15}, INK_COST + 3), 256);
    ck_assert_int_eq(count_in((Rect){32, 0, 47, 15}, INK_SLOW_DOT), 16);
    ck_assert_int_gt(count_in((Rect){57, 0, 63, 15}, INK_ONE_WAY_ARROW),
                     count_in((Rect){49, 0, 55, 15}, INK_ONE_WAY_ARROW));
    ck_assert_int_eq(ink_at(72, 8), INK_STATION);
}

START_TEST(a_ros_map_is_drawn_as_its_image_was_with_bodies_to_scale) {
    Buffer form = form_of_map(
        LITERAL("resolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"),
        LITERAL("P1 4 5 1000 0000 0000 0000 0000"));
    ck_assert_uint_eq(desk_send(&desk, "PUT " MAP, text_in(&form))->status, 201);
    buffer_free(&form);
    given("PUT " MAP "/sessions/a", "{\"start\": {\"x\": 1.25, \"y\": 0.75}, \"vehicle\": {\"radius\": 0.5}}");
    assert_text("GET " MAP "/picture.txt", "#...\n....\n....\n..S.\n....\n");
    look_at("GET " MAP "/picture.png?scale=20", 80, 100);
    ck_assert_int_eq(ink_at(10, 10), INK_WALL);
    ck_assert_int_eq(ink_at(50, 70), INK_VEHICLE);
    ck_assert_int_eq(ink_at(50 + 15, 70), INK_FLOOR);
    ck_assert_int_eq(ink_at(50 + 19, 70), INK_BODY);
    ck_assert_int_eq(ink_at(50 + 21, 70), INK_FLOOR);
}

START_TEST(each_floor_has_its_part_of_a_route) {
    given("PUT " MAP, "{\"floors\": [{\"rows\": [\"....\"]}, {\"rows\": [\"....\", \"#...\"]}],"
                      "\"lifts\": [{\"places\": [[3, 0, 0], [3, 0, 1]], \"cost\": 5}]}");
    given("PUT " MAP "/sessions/a", "{\"start\": [0, 0, 0], \"goal\": [1, 0, 1]}");
    assert_text("GET " MAP "/picture.txt", "S**L\n");
    assert_text("GET " MAP "/picture.txt?floor=1", ".G*L\n#...\n");
    assert_text("GET " MAP "/picture.txt?floor=1&rect=0,1,1,1", "#.\n");
    ck_assert_uint_eq(desk_call(&desk, "GET " MAP "/picture.png?floor=2", "")->status, 422);
}

START_TEST(a_search_shows_on_request) {
    given("PUT " MAP, "{\"rows\": [\".....#.\", \"..#..#.\", \"..#..#.\"]}");
    given("PUT " MAP "/sessions/a", "{\"start\": [0, 2], \"goal\": [4, 2]}");
    given("PUT " MAP "/sessions/parked", "{\"start\": [6, 0]}");
    ck_assert_ptr_null(strchr(given("GET " MAP "/picture.txt", "")->body.data, 'o'));
    ck_assert_ptr_null(strchr(given("GET " MAP "/picture.txt?search=parked", "")->body.data, 'o'));
    look_at("GET " MAP "/picture.png?search=a&scale=20", 140, 60);
    ck_assert_int_gt(count_in((Rect){0, 0, 99, 59}, INK_SEARCH), 0);
    ck_assert_int_eq(count_in((Rect){100, 0, 139, 59}, INK_SEARCH), 0);
    desk_call(&desk, "GET " MAP "/picture.png?search=b", "");
    ck_assert_int_eq(desk.call.problem.code, PROBLEM_NO_SESSION);
}

START_TEST(a_large_map_shrinks_and_loses_no_wall) {
    given("PUT " MAP, "{\"width\": 10000, \"height\": 7001, \"walls\": [[4321, 1234], [9999, 7000]]}");
    look_at("GET " MAP "/picture.png", 2000, 1401);
    ck_assert_int_eq(ink_at(4321 / 5, 1234 / 5), INK_WALL);
    ck_assert_int_eq(ink_at(1999, 1400), INK_WALL);
    ck_assert_int_eq(count_in((Rect){0, 0, 1999, 1400}, INK_FLOOR), 2000 * 1401 - 2);
    ck_assert_uint_eq(desk_call(&desk, "GET " MAP "/picture.png?scale=1", "")->status, 413);
    ck_assert_uint_eq(desk_call(&desk, "GET " MAP "/picture.png?rect=10000,0,10001,1", "")->status, 422);
}

static void open_desk(void) {
    desk_open(&desk);
}

static void close_desk(void) {
    desk_close(&desk);
    ck_assert_uint_eq(host_bytes(&desk.host), 0);
    free(pixels);
    pixels = NULL;
}

void add_picture_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_desk, close_desk);
    tcase_add_test(tests, text_has_a_letter_for_each_cell);
    tcase_add_test(tests, a_png_shows_the_same_things);
    tcase_add_test(tests, zones_show_by_kind);
    tcase_add_test(tests, a_ros_map_is_drawn_as_its_image_was_with_bodies_to_scale);
    tcase_add_test(tests, each_floor_has_its_part_of_a_route);
    tcase_add_test(tests, a_search_shows_on_request);
    tcase_add_test(tests, a_large_map_shrinks_and_loses_no_wall);
}
