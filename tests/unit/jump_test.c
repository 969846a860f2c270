/* Floors that are large and mostly open, where runs cross many tiles. The seed is the test's number. */
#include "tests/unit/judge.h"

enum { TRIPS = 60, PATCHES_A_TRIP = 2 };

static Rect roll_area(Dice *dice, const Floor *floor, int32_t most) {
    const Cell corner = {dice_roll(dice, 0, floor->width - 1), dice_roll(dice, 0, floor->height - 1)};
    const int32_t x1 = min_i32(corner.x + dice_roll(dice, 0, most), floor->width - 1);
    return (Rect){corner.x, corner.y, x1, min_i32(corner.y + dice_roll(dice, 0, most), floor->height - 1)};
}

/* Round walls have the many corners that a vehicle's radius makes. */
static void add_disc(const Floor *floor, Rect area) {
    const int32_t radius = min_i32(area.x1 - area.x0, area.y1 - area.y0) / 2;
    for (int32_t y = -radius; y <= radius; y++) {
        for (int32_t x = -radius; x <= radius; x++) {
            floor_at(floor, (Cell){area.x0 + radius + x, area.y0 + radius + y})->wall |=
                x * x + y * y <= radius * radius;
        }
    }
}

static void add_patch(Yard *yard, const Floor *floor, Dice *dice, bool with_costs) {
    static const uint16_t WEIGHTS[] = {100, 101, 141, 200, 200, 500};
    const bool blocks = !with_costs || dice_percent(dice, 30);
    const Rect area = roll_area(dice, floor, blocks ? 12 : 70);
    const uint16_t weight = blocks ? 0 : WEIGHTS[dice_roll(dice, 0, COUNT_OF(WEIGHTS) - 1)];
    Place corners[2];
    Change change = {where_rect(area, corners), .blocked = blocks ? SWITCH_ON : SWITCH_KEEP, .weight = weight};
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            floor_at(floor, cell)->blocked |= blocks;
            floor_at(floor, cell)->cost = blocks ? floor_at(floor, cell)->cost : weight / 100.0;
        }
    }
    ck_assert_int_eq(yard_change(yard, &change, 1)->status, STATUS_OK);
}

START_TEST(jumps_find_a_cheapest_way) {
    static const Cell SIZES[] = {{1300, 33}, {32, 1300}, {224, 192}};
    Dice dice = {(uint64_t)_i};
    Floor floor = floor_new(SIZES[_i % 3].x, SIZES[_i % 3].y);
    for (int32_t discs = _i % 4 * 8; discs > 0; discs--) {
        add_disc(&floor, roll_area(&dice, &floor, 40));
    }
    Yard yard;
    yard_open(&yard, &floor);
    size_t jumped = 0;
    for (size_t trip = 0; trip < TRIPS; trip++) {
        const Cell start = floor_random_open(&floor, &dice);
        const Route *route =
            &yard_report(&yard, report_open(vehicle_id(0), start, floor_random_open(&floor, &dice), trip % 3 ? 8 : 4))
                 ->route;
        judge_route(&floor, route);
        jumped += route->stats.method == METHOD_JUMPS;
        for (size_t i = 0; trip > TRIPS / 6 && i < PATCHES_A_TRIP; i++) {
            add_patch(&yard, &floor, &dice, _i % 2);
        }
    }
    ck_assert_uint_gt(jumped, TRIPS / 2);
    yard_close(&yard);
    floor_free(&floor);
}

START_TEST(a_cost_zone_leaves_the_rest_of_the_floor_to_jumps) {
    Floor floor = floor_new(1000, 1000);
    Yard yard;
    yard_open(&yard, &floor);
    Place corners[2];
    yard_change(&yard, &(Change){where_rect((Rect){480, 480, 520, 520}, corners), .weight = 300}, 1);
    const Route *route = &yard_report(&yard, report_open(vehicle_id(0), (Cell){0, 500}, (Cell){999, 500}, 8))->route;
    ck_assert_double_eq_tol(cost_in_cells(route->way.cost), 999 + 42 * (M_SQRT2 - 1), 1e-6);
    ck_assert_int_eq(route->stats.method, METHOD_JUMPS);
    ck_assert_uint_lt(route->stats.expanded, 1000);
    yard_close(&yard);
    floor_free(&floor);
}

START_TEST(uneven_costs_go_to_a_search_on_cells_that_is_repaired) {
    Dice dice = {1};
    Floor floor = floor_new(300, 300);
    for (int32_t i = 0; i < floor.width * floor.height; i++) {
        floor.squares[i].cost = dice_roll(&dice, 1, 9);
    }
    Yard yard;
    yard_open(&yard, &floor);
    const Route *route = &yard_report(&yard, report_open(vehicle_id(0), (Cell){0, 0}, (Cell){299, 299}, 8))->route;
    judge_route(&floor, route);
    ck_assert_int_eq(route->stats.method, METHOD_FRESH);
    const Rect area = rect_of(route->way.path->points[3]);
    floor_set_blocked(&floor, area, true);
    route = &yard_block(&yard, area, true)->batch.tasks->answer.route;
    judge_route(&floor, route);
    ck_assert_int_eq(route->stats.method, METHOD_REPAIR);
    yard_close(&yard);
    floor_free(&floor);
}

/* Enough trips come before the gap opens that the kind has landmarks, which then promise too long a way. */
START_TEST(landmarks_go_with_the_wall_that_they_knew) {
    Floor floor = floor_new(100, 100);
    for (int32_t y = 0; y < 95; y++) {
        floor_at(&floor, (Cell){50, y})->wall = true;
    }
    Yard yard;
    yard_open(&yard, &floor);
    const uint32_t moves = _i ? 4 : 8;
    for (size_t i = 0; i < 40; i++) {
        yard_report(&yard, report_open(vehicle_id(i), (Cell){10, (int32_t)i}, (Cell){90, 70 - (int32_t)i}, moves));
    }
    ck_assert_uint_gt(yard.host.searches.kinds.atlas_bytes, 0);
    Place corners[2];
    floor_at(&floor, (Cell){50, 2})->wall = false;
    const Batch *woken =
        &yard_change(&yard, &(Change){where_rect(rect_of((Cell){50, 2}), corners), .wall = SWITCH_OFF}, 1)->batch;
    ck_assert_uint_eq(woken->count, 40);
    for (size_t i = 0; i < woken->count; i++) {
        judge_route(&floor, &woken->tasks[i].answer.route);
    }
    yard_close(&yard);
    floor_free(&floor);
}

void add_jump_tests(TCase *tests) {
    tcase_add_loop_test(tests, jumps_find_a_cheapest_way, 0, seed_count(12));
    tcase_add_test(tests, a_cost_zone_leaves_the_rest_of_the_floor_to_jumps);
    tcase_add_test(tests, uneven_costs_go_to_a_search_on_cells_that_is_repaired);
    tcase_add_loop_test(tests, landmarks_go_with_the_wall_that_they_knew, 0, 2);
}
