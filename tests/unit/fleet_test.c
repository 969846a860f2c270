/* The work that a fleet avoids, counted and not timed. */
#include "tests/unit/judge.h"

enum { SIDE = 600 };
static Floor hall;
static Yard yard;

static void open_hall(void) {
    hall = floor_new(SIDE, SIDE);
    yard_open(&yard, &hall);
}

static void close_hall(void) {
    yard_close(&yard);
    floor_free(&hall);
}

static const Route *open_vehicle(size_t number, Cell start, Cell goal) {
    return &yard_report(&yard, report_open(vehicle_id(number), start, goal, 8))->route;
}

static const Batch *block(Rect area, bool blocked) {
    floor_set_blocked(&hall, area, blocked);
    return &yard_block(&yard, area, blocked)->batch;
}

START_TEST(a_delta_wakes_only_those_it_can_affect) {
    for (int32_t i = 0; i < 50; i++) {
        open_vehicle((size_t)i, (Cell){0, 10 * i}, (Cell){100, 10 * i});
    }
    for (int blocked = 1; blocked >= 0; blocked--) {
        const Batch *woken = block((Rect){50, 70, 51, 71}, blocked);
        ck_assert_uint_eq(woken->count, 1);
        ck_assert_str_eq(woken->tasks[0].answer.route.session.text, "7");
        judge_route(&hall, &woken->tasks[0].answer.route);
        ck_assert_uint_eq(block((Rect){50, 75, 51, 76}, blocked)->count, 0);
    }
}

START_TEST(lifting_a_block_wakes_only_those_that_were_planned_while_it_stood) {
    const Rect pallet = {48, 101, 52, 103};
    block((Rect){50, 0, 50, 100}, true);
    open_vehicle(0, (Cell){0, 50}, (Cell){100, 50});
    block((Rect){20, 40, 21, 41}, true);
    ck_assert_uint_eq(block((Rect){20, 40, 21, 41}, false)->count, 0);
    ck_assert_uint_eq(block(pallet, true)->count, 1);
    judge_route(&hall, &block(pallet, false)->tasks->answer.route);
}

START_TEST(a_wall_that_went_under_a_block_is_gone_when_that_is_lifted) {
    Place corners[2];
    const Rect door = {50, 50, 50, 50};
    Change change = {where_rect((Rect){50, 0, 50, 100}, corners), .wall = SWITCH_ON};
    yard_change(&yard, &change, 1);
    open_vehicle(0, (Cell){0, 50}, (Cell){100, 50});
    block(door, true);
    change = (Change){where_rect(door, corners), .wall = SWITCH_OFF};
    yard_change(&yard, &change, 1);
    const Batch *woken = block(door, false);
    ck_assert_uint_eq(woken->count, 1);
    ck_assert_str_eq(waypoints_of(&woken->tasks->answer.route), "0,50 100,50");
}

START_TEST(a_sealed_end_needs_no_flood) {
    const Cell ends[] = {{100, 100}, {130, 110}};
    const Cell sealed = ends[_i];
    open_vehicle(0, ends[0], ends[1]);
    block(rect_grow(rect_between(sealed, sealed), 3), true);
    block(rect_grow(rect_between(sealed, sealed), 2), false);
    const Route *route = open_vehicle(1, ends[0], ends[1]);
    ck_assert_int_eq(route->way.status, WAY_UNREACHABLE);
    ck_assert_uint_lt(yard.host.searches.counters.expanded, SIDE * SIDE / 50);
}

/* With a cost for turning it does not jump, and so keeps its search. This one is too small to pay for a detour. */
static const Answer *open_on_cells(Cell start, Cell goal) {
    Report report = report_open(vehicle_id(0), start, goal, HEADING_STRAIGHT_COUNT);
    report_set(&report, VEHICLE_TURN_COST, 0.001);
    return yard_report(&yard, report);
}

START_TEST(a_repair_is_smaller_than_a_first_plan) {
    block((Rect){300, 0, 300, 500}, true);
    const uint64_t first = open_on_cells((Cell){299, 100}, (Cell){400, 100})->route.stats.expanded;
    const Route *route = &block((Rect){299, 110, 299, 110}, true)->tasks[0].answer.route;
    judge_route(&hall, route);
    ck_assert_uint_lt(route->stats.expanded, first / 10);
}

START_TEST(a_session_far_behind_the_change_log_starts_afresh) {
    block((Rect){5, 0, 5, 20}, true);
    open_on_cells((Cell){0, 0}, (Cell){3, 0});
    yard_report(&yard, report_position(vehicle_id(0), (Cell){10, 0}));
    yard_report(&yard, report_position(vehicle_id(0), (Cell){0, 0}));
    block((Rect){5, 10, 5, 12}, false);
    for (int i = 0; i < 2 * CHANGE_LOG_CAPACITY + 2; i++) {
        block((Rect){500, 500, 500, 500}, i % 2 == 0);
    }
    judge_route(&hall, &yard_report(&yard, report_position(vehicle_id(0), (Cell){10, 0}))->route);
}

START_TEST(a_search_that_cannot_fit_is_refused_and_not_called_no_path) {
    block((Rect){300, 0, 300, 590}, true);
    yard.host.searches.budget.limit_bytes = host_bytes(&yard.host) * 3 / 2;
    const Answer *answer = open_on_cells((Cell){290, 0}, (Cell){310, 0});
    ck_assert_int_eq(answer->status, STATUS_NO_MEMORY);
    ck_assert_uint_eq(yard.host.session_count, 0);
}

START_TEST(revisions_go_on_after_a_deletion) {
    open_vehicle(0, (Cell){0, 0}, (Cell){5, 0});
    const uint64_t revision = open_vehicle(0, (Cell){0, 0}, (Cell){6, 0})->revision;
    yard_report(&yard, (Report){.kind = REPORT_CLOSE, .session = vehicle_id(0)});
    ck_assert_uint_gt(open_vehicle(0, (Cell){0, 0}, (Cell){5, 0})->revision, revision);
}

void add_fleet_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_hall, close_hall);
    tcase_add_test(tests, a_delta_wakes_only_those_it_can_affect);
    tcase_add_test(tests, lifting_a_block_wakes_only_those_that_were_planned_while_it_stood);
    tcase_add_test(tests, a_wall_that_went_under_a_block_is_gone_when_that_is_lifted);
    tcase_add_loop_test(tests, a_sealed_end_needs_no_flood, 0, 2);
    tcase_add_test(tests, a_repair_is_smaller_than_a_first_plan);
    tcase_add_test(tests, a_session_far_behind_the_change_log_starts_afresh);
    tcase_add_test(tests, a_search_that_cannot_fit_is_refused_and_not_called_no_path);
    tcase_add_test(tests, revisions_go_on_after_a_deletion);
}
