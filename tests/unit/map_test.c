#include "tests/unit/suites.h"

START_TEST(writing_a_shared_layer_copies_one_tile) {
    Budget budget = {.limit_bytes = SIZE_MAX};
    Layer *first = layer_new(&budget, 100, 100);
    const uint16_t value = 7;
    ck_assert(layer_write_row(&first, (Cell){1, 1}, 1, &value));
    Layer *second = layer_retain(first);
    ck_assert(layer_write_row(&second, (Cell){99, 99}, 1, &value));
    ck_assert_uint_eq(layer_at(first, (Cell){99, 99}), 0);
    ck_assert_uint_eq(layer_at(second, (Cell){99, 99}), value);
    ck_assert_ptr_eq(layer_tile(first, (TileIndex){0, 0}), layer_tile(second, (TileIndex){0, 0}));
    layer_release(first);
    layer_release(second);
    ck_assert_uint_eq(budget_reserved(&budget), 0);
}

static Yard yard;

static void open_row(const char *text) {
    Floor floor = floor_from_text(text);
    yard_open(&yard, &floor);
    floor_free(&floor);
}

START_TEST(lifting_a_block_frees_its_tile) {
    open_row("....\n");
    ck_assert_uint_eq(yard_block(&yard, (Rect){1, 0, 1, 0}, true)->grid->layers[GRID_BLOCKS]->tiles_in_use, 1);
    ck_assert_uint_eq(yard_block(&yard, (Rect){1, 0, 1, 0}, false)->grid->layers[GRID_BLOCKS]->tiles_in_use, 0);
}

START_TEST(clearing_opens_no_wall) {
    open_row(".##.\n");
    ck_assert_uint_eq(yard_block(&yard, (Rect){0, 0, 3, 0}, true)->changed, 4);
    const Effects *effects = yard_block(&yard, (Rect){0, 0, 3, 0}, false);
    ck_assert_uint_eq(effects->walls_kept, 2);
    ck_assert_int_eq(effects->grid->counts.blocked, 2);
}

START_TEST(a_delta_that_changes_nothing_keeps_the_version) {
    open_row("....\n");
    ck_assert_uint_eq(yard_block(&yard, (Rect){0, 0, 1, 0}, true)->version, 2);
    ck_assert_uint_eq(yard_block(&yard, (Rect){0, 0, 1, 0}, true)->version, 2);
}

START_TEST(a_delta_whose_last_change_is_wrong_changes_nothing) {
    open_row("....\n");
    Place corners[4];
    Change changes[] = {{where_rect((Rect){0, 0, 0, 0}, corners), .blocked = SWITCH_ON},
                        {where_rect((Rect){3, 0, 4, 0}, corners + 2), .blocked = SWITCH_ON}};
    const Effects *effects = yard_change(&yard, changes, 2);
    ck_assert_int_eq(effects->status, STATUS_OFF_MAP);
    ck_assert_uint_eq(effects->fault.change, 1);
    ck_assert_uint_eq(effects->version, 1);
    ck_assert_int_eq(effects->grid->counts.blocked, 0);
}

void add_map_tests(TCase *tests) {
    tcase_add_test(tests, writing_a_shared_layer_copies_one_tile);
    tcase_add_test(tests, lifting_a_block_frees_its_tile);
    tcase_add_test(tests, clearing_opens_no_wall);
    tcase_add_test(tests, a_delta_that_changes_nothing_keeps_the_version);
    tcase_add_test(tests, a_delta_whose_last_change_is_wrong_changes_nothing);
}
