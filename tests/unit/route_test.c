/* One vehicle, and the faults that other planners are known for. */
#include "tests/unit/drawing.h"

START_TEST(goes_round_a_wall) {
    const Route *route = draw("S.#.G\n"
                              "..#..\n"
                              ".....\n",
                              4);
    ck_assert_double_eq_tol(cost_in_cells(route->way.cost), 8, 1e-9);
    ck_assert_str_eq(waypoints_of(route), "0,0 0,2 4,2 4,0");
}

START_TEST(a_diagonal_clips_no_corner) {
    ck_assert_str_eq(waypoints_of(draw("S#\n"
                                       ".G\n",
                                       8)),
                     "0,0 0,1 1,1");
    ck_assert_int_eq(set_blocked((Rect){0, 1, 0, 1}, true)->way.status, WAY_UNREACHABLE);
}

START_TEST(a_block_beside_a_diagonal_reroutes) {
    ck_assert_str_eq(waypoints_of(draw("S..\n"
                                       "...\n"
                                       "..G\n",
                                       8)),
                     "0,0 2,2");
    ck_assert_str_ne(waypoints_of(set_blocked((Rect){2, 1, 2, 1}, true)), "0,0 2,2");
}

START_TEST(weighs_a_dear_cell_against_a_detour) {
    ck_assert_str_eq(waypoints_of(draw("S2G\n"
                                       "...\n",
                                       4)),
                     "0,0 2,0");
    ck_assert_str_eq(waypoints_of(draw("S4G\n"
                                       "...\n",
                                       4)),
                     "0,0 0,1 2,1 2,0");
}

START_TEST(unknown_cells_are_not_crossed) {
    ck_assert_int_eq(draw("S?G\n", 8)->way.status, WAY_UNREACHABLE);
}

START_TEST(a_sealed_goal_has_no_path_until_it_opens) {
    draw("S...#.\n"
         ".....G\n"
         "....#.\n",
         8);
    ck_assert_int_eq(set_blocked((Rect){4, 1, 4, 1}, true)->way.status, WAY_UNREACHABLE);
    ck_assert_int_eq(drive_to((Cell){1, 1})->way.status, WAY_UNREACHABLE);
    ck_assert_str_eq(waypoints_of(set_blocked((Rect){4, 1, 4, 1}, false)), "1,1 5,1");
}

START_TEST(a_proof_of_no_way_does_not_follow_the_vehicle_past_a_new_wall) {
    Floor floor = floor_new(300, 300);
    Yard yard;
    yard_open(&yard, &floor);
    yard_block(&yard, (Rect){0, 1, 9, 1}, true);
    yard_block(&yard, (Rect){9, 0, 9, 0}, true);
    ck_assert_int_eq(yard_report(&yard, report_open(AGV, (Cell){0, 0}, (Cell){12, 0}, 8))->route.way.status,
                     WAY_UNREACHABLE);
    ck_assert_int_eq(yard_report(&yard, report_position(AGV, (Cell){8, 0}))->route.way.status, WAY_UNREACHABLE);
    yard_block(&yard, (Rect){4, 0, 4, 0}, true);
    ck_assert_str_eq(waypoints_of(&yard_block(&yard, (Rect){9, 0, 9, 0}, false)->batch.tasks->answer.route),
                     "8,0 12,0");
    yard_close(&yard);
    floor_free(&floor);
}

START_TEST(a_blocked_end_is_named_and_recovers) {
    draw("S..G\n", 8);
    ck_assert_int_eq(set_blocked((Rect){3, 0, 3, 0}, true)->way.status, WAY_GOAL_BLOCKED);
    ck_assert_int_eq(set_blocked((Rect){0, 0, 0, 0}, true)->way.status, WAY_START_BLOCKED);
    ck_assert_int_eq(set_blocked((Rect){0, 0, 3, 0}, false)->way.status, WAY_OK);
}

START_TEST(a_cell_freed_beside_the_goal_improves_the_route) {
    draw("S...G\n"
         ".###.\n"
         ".....\n",
         8);
    ck_assert_str_eq(waypoints_of(set_blocked((Rect){3, 0, 3, 0}, true)), "0,0 0,2 4,2 4,0");
    ck_assert_str_eq(waypoints_of(set_blocked((Rect){3, 0, 3, 0}, false)), "0,0 4,0");
}

START_TEST(a_vehicle_moved_from_its_goal_gets_a_route) {
    const Route *route = draw("S#...\n"
                              ".#.#.\n"
                              "...#.\n",
                              8);
    ck_assert_int_eq(route->way.status, WAY_ARRIVED);
    ck_assert_str_eq(waypoints_of(drive_to((Cell){0, 1})), "0,1 0,0");
    ck_assert_str_eq(waypoints_of(drive_to((Cell){4, 2})), "4,2 4,0 2,0 2,2 0,2 0,0");
}

START_TEST(the_last_column_is_no_neighbour_of_the_first) {
    const Route *route = draw("S#.\n"
                              ".#G\n"
                              ".#.\n",
                              8);
    ck_assert_int_eq(route->way.status, WAY_UNREACHABLE);
}

/* Sizes on both sides of those of pages, tiles and blocks. */
static const int32_t SIDES[] = {1, 2, 8, 9, 32, 33, 63, 64, 65, 128, 129};

START_TEST(all_four_corners_work) {
    const int32_t side = SIDES[_i];
    Floor floor = floor_new(side, side);
    const Cell corners[] = {{0, 0}, {side - 1, 0}, {0, side - 1}, {side - 1, side - 1}};
    Yard yard;
    yard_open(&yard, &floor);
    for (int walled = 0; walled <= 1; walled++) {
        for (size_t i = 0; i < 16; i++) {
            judge_route(&floor, &yard_report(&yard, report_open(AGV, corners[i % 4], corners[i / 4], 8))->route);
        }
        const Rect wall = {side / 2, 0, side / 2, side - 1};
        floor_set_blocked(&floor, wall, true);
        yard_block(&yard, wall, true);
    }
    yard_close(&yard);
    floor_free(&floor);
}

START_TEST(an_equally_good_route_is_kept) {
    static const char ISLAND[] = ".....\n"
                                 "S###G\n"
                                 ".....\n";
    const int32_t side = draw(ISLAND, 4)->way.path->points[1].y;
    ck_assert_int_eq(draw(ISLAND, 4)->way.path->points[1].y, side);
    const uint64_t revision = set_blocked((Rect){2, side, 2, side}, true)->revision;
    const Route *route = set_blocked((Rect){2, side, 2, side}, false);
    ck_assert_int_eq(route->way.path->points[1].y, 2 - side);
    ck_assert_uint_eq(route->revision, revision);
}

START_TEST(open_floor_takes_one_turn) {
    const Route *route = draw("S........\n"
                              ".........\n"
                              ".........\n"
                              "........G\n",
                              _i ? 8 : 4);
    ck_assert_uint_eq(route->way.path->count, 3);
}

START_TEST(driving_on_needs_no_search_and_no_revision) {
    const uint64_t revision = draw("S.....\n"
                                   "#####.\n"
                                   "G.....\n",
                                   8)
                                  ->revision;
    const uint64_t replans = drawing.yard.host.searches.counters.replans;
    ck_assert_str_eq(waypoints_of(drive_to((Cell){2, 0})), "2,0 5,0 5,2 0,2");
    ck_assert_str_eq(waypoints_of(drive_to((Cell){5, 2})), "5,2 0,2");
    ck_assert_uint_eq(current_route()->revision, revision);
    ck_assert_uint_eq(drawing.yard.host.searches.counters.replans, replans);
    ck_assert_uint_gt(drive_to((Cell){5, 1})->revision, revision);
}

void add_route_tests(TCase *tests) {
    tcase_add_test(tests, goes_round_a_wall);
    tcase_add_test(tests, a_diagonal_clips_no_corner);
    tcase_add_test(tests, a_block_beside_a_diagonal_reroutes);
    tcase_add_test(tests, weighs_a_dear_cell_against_a_detour);
    tcase_add_test(tests, unknown_cells_are_not_crossed);
    tcase_add_test(tests, a_sealed_goal_has_no_path_until_it_opens);
    tcase_add_test(tests, a_proof_of_no_way_does_not_follow_the_vehicle_past_a_new_wall);
    tcase_add_test(tests, a_blocked_end_is_named_and_recovers);
    tcase_add_test(tests, a_cell_freed_beside_the_goal_improves_the_route);
    tcase_add_test(tests, a_vehicle_moved_from_its_goal_gets_a_route);
    tcase_add_test(tests, the_last_column_is_no_neighbour_of_the_first);
    tcase_add_loop_test(tests, all_four_corners_work, 0, sizeof SIDES / sizeof SIDES[0]);
    tcase_add_test(tests, an_equally_good_route_is_kept);
    tcase_add_loop_test(tests, open_floor_takes_one_turn, 0, 2);
    tcase_add_test(tests, driving_on_needs_no_search_and_no_revision);
}
