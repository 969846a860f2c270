/* One vehicle with a body on a map in metres, and the faults that other planners are known for there. */
#include "planner/map/station.h"
#include "tests/unit/suites.h"
#include "tests/unit/track.h"

#include <stdio.h>

/* So a radius of 1 m is 2 cells. */
#define CELL_M 0.5

static const Id AGV = {"agv"};
static const Id DOCK = {"dock"};
static Yard yard;

static void close_yard(void) {
    yard_close(&yard);
    ck_assert_uint_eq(host_bytes(&yard.host), 0);
}

static void open_map(Floor floor) {
    yard_open_in_metres(&yard, &floor, CELL_M);
    floor_free(&floor);
}

static Place pose_at(Point cells) {
    return (Place){(cells.x + 0.5) * CELL_M, (cells.y + 0.5) * CELL_M, .form = PLACE_POSE};
}

/* Points and lengths are in cells. */
static Report trip(Point start, Point goal, double radius, double margin) {
    Report report = {.kind = REPORT_OPEN,
                     .session = AGV,
                     .has_position = true,
                     .position = pose_at(start),
                     .goal_change = GOAL_SET,
                     .goal = pose_at(goal)};
    report_set(&report, VEHICLE_RADIUS, radius * CELL_M);
    report_set(&report, VEHICLE_MARGIN, margin * CELL_M);
    return report;
}

static const Route *send(Report report) {
    const Answer *answer = yard_report(&yard, report);
    ck_assert_int_eq(answer->status, STATUS_OK);
    return &answer->route;
}

static const Route *drive_to(Point cells) {
    return send((Report){.kind = REPORT_UPDATE, .session = AGV, .has_position = true, .position = pose_at(cells)});
}

static const Route *current(void) {
    return send((Report){.kind = REPORT_READ, .session = AGV});
}

static const Route *smoothed(void) {
    return &yard_execute(&yard, (Command){.kind = COMMAND_READ_ROUTES, .wishes.smooth = true})
                ->batch.tasks->answer.route;
}

/* Its smoothest form in cells, as "0,0 4.5,0". Valid until the next call. */
static const char *text_of(const Route *route) {
    static Track track;
    static char text[256];
    track_read(&track, &route->way, TRACE_SMOOTH);
    text[0] = '\0';
    for (size_t i = 0, used = 0; i < track.count && used < sizeof text; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%.4g,%.4g", i ? " " : "", track.dots[i].x,
                                 track.dots[i].y);
    }
    return text;
}

static Status put_entry(GridRoster roster, Id name, Entry *entry) {
    const Status status =
        yard_execute(&yard, (Command){.kind = COMMAND_ENTRY, .roster = roster, .name = name, .entry = entry})->status;
    entry_release(entry);
    return status;
}

static void put_zone(Rect area, ZoneRules rules) {
    Zone *zone = zone_new(&(Id){"zone"});
    zone->where = where_rect(area, must_allocate(2, sizeof(Place)));
    zone->rules = rules;
    ck_assert_int_eq(put_entry(ROSTER_ZONES, zone->entry.name, &zone->entry), STATUS_OK);
}

static const Effects *block_for(Id source, Rect area, int64_t now_ms, int64_t life_ms) {
    static Place corners[2];
    static Change change;
    change = (Change){where_rect(area, corners), .blocked = SWITCH_ON};
    const Delta delta = {&change, 1, source, .life_ms = life_ms, .max_cells = UINT64_MAX};
    return yard_execute(&yard, (Command){.kind = COMMAND_DELTA, .now_ms = now_ms, .delta = delta});
}

static const Effects *expire(int64_t now_ms) {
    return yard_execute(&yard, (Command){.kind = COMMAND_EXPIRE, .now_ms = now_ms});
}

START_TEST(a_path_begins_and_ends_at_the_very_points) {
    open_map(floor_new(20, 9));
    const Route *route = send(trip((Point){3.2, 4}, (Point){15.4, 4}, 1, 0));
    ck_assert_str_eq(text_of(route), "3.2,4 15.4,4");
    ck_assert_double_eq_tol(way_measure(&route->way, TRACE_WAYPOINTS, 0).length, 12.2 * CELL_M, 1e-9);
    ck_assert_double_eq_tol(cost_in_cells(way_total(&route->way)), 12, 1e-6);
}

START_TEST(a_door_admits_exactly_its_own_width) {
    open_map(floor_new(20, 11));
    yard_block(&yard, (Rect){10, 0, 10, 3}, true);
    yard_block(&yard, (Rect){10, 7, 10, 10}, true);
    ck_assert_str_eq(text_of(send(trip((Point){3, 5}, (Point){16, 5}, 1.5, 0))), "3,5 16,5");
    Report wider = {.kind = REPORT_UPDATE, .session = AGV};
    report_set(&wider, VEHICLE_RADIUS, 1.501 * CELL_M);
    ck_assert_int_eq(send(wider)->way.status, WAY_UNREACHABLE);
}

START_TEST(a_vehicle_close_to_a_rack_is_led_out) {
    open_map(floor_new(20, 12));
    yard_block(&yard, (Rect){0, 0, 19, 0}, true);
    ck_assert_str_eq(text_of(send(trip((Point){5, 1}, (Point){15, 4}, 2, 1))), "5,1 5,4 15,4");
    ck_assert_int_eq(drive_to((Point){5, 0.4})->way.status, WAY_START_BLOCKED);
}

START_TEST(a_goal_may_be_in_the_margin_but_not_within_the_radius) {
    open_map(floor_new(20, 12));
    ck_assert_str_eq(text_of(send(trip((Point){5, 3}, (Point){15, 2}, 2, 1))), "5,3 15,3 15,2");
    ck_assert_int_eq(send(trip((Point){5, 3}, (Point){15, 1}, 2, 1))->way.status, WAY_GOAL_BLOCKED);
}

START_TEST(a_vehicle_beside_its_dock_stays_in_the_margin) {
    open_map(floor_new(20, 12));
    ck_assert_str_eq(text_of(send(trip((Point){8, 1}, (Point){10, 1}, 1, 3))), "8,1 10,1");
}

START_TEST(of_two_equally_near_clear_cells_the_better_is_taken) {
    open_map(floor_new(21, 5));
    yard_block(&yard, (Rect){10, 0, 10, 1}, true);
    yard_block(&yard, (Rect){10, 3, 10, 4}, true);
    ck_assert_str_eq(text_of(send(trip((Point){10, 2}, (Point){18, 2}, 0.4, 1))), "10,2 18,2");
    ck_assert_str_eq(text_of(send(trip((Point){10, 2}, (Point){2, 2}, 0.4, 1))), "10,2 2,2");
    ck_assert_str_eq(text_of(send(trip((Point){2, 2}, (Point){10, 2}, 0.4, 1))), "2,2 10,2");
    ck_assert_str_eq(text_of(send(trip((Point){18, 2}, (Point){10, 2}, 0.4, 1))), "18,2 10,2");
}

START_TEST(the_radius_clears_a_keepout_as_it_does_a_wall) {
    const Floor floor = floor_new(21, 12);
    for (Cell cell = {10, 0}; _i == 0 && cell.y <= 4; cell.y++) {
        floor_at(&floor, cell)->keepout = KEEPOUT_FORBIDDEN;
    }
    open_map(floor);
    if (_i == 1) {
        put_zone((Rect){10, 0, 10, 4}, (ZoneRules){.blocked = true});
    }
    ck_assert_str_eq(text_of(send(trip((Point){7, 6}, (Point){13, 6}, 2, 0))), "7,6 8,7 12,7 13,6");
}

START_TEST(a_vehicle_caught_in_a_zone_drives_out_on_one_route) {
    open_map(floor_new(30, 9));
    put_zone((Rect){0, 0, 12, 8}, (ZoneRules){.blocked = true});
    ck_assert_int_eq(send(trip((Point){5, 4}, (Point){25, 4}, 1, 0))->way.status, WAY_START_BLOCKED);
    put_zone((Rect){0, 0, 12, 8}, (ZoneRules){.blocked = true, .allow_exit = true});
    const uint64_t revision = current()->revision;
    ck_assert_str_eq(text_of(drive_to((Point){7.3, 4})), "7.3,4 25,4");
    ck_assert_uint_eq(current()->revision, revision);
}

START_TEST(a_line_goes_round_dear_cells_and_is_kept_as_it_is_driven) {
    open_map(floor_new(40, 20));
    const uint64_t revision = send(trip((Point){2, 2}, (Point){32, 12}, 1, 0))->revision;
    ck_assert_str_eq(text_of(smoothed()), "2,2 32,12");
    ck_assert_str_eq(text_of(drive_to((Point){17, 7})), "17,7 32,12");
    ck_assert_uint_eq(current()->revision, revision);
    put_zone((Rect){23, 9, 23, 9}, (ZoneRules){.weight = 2 * WEIGHT_PLAIN});
    ck_assert_str_ne(text_of(current()), "17,7 32,12");
    ck_assert_uint_gt(current()->revision, revision);
}

START_TEST(a_line_ends_at_the_place_of_its_station_that_the_route_does) {
    open_map(floor_new(40, 20));
    Station *station = station_new(&DOCK, 2);
    station->places[0] = pose_at((Point){2, 2});
    station->places[1] = pose_at((Point){32, 12});
    ck_assert_int_eq(put_entry(ROSTER_STATIONS, DOCK, &station->entry), STATUS_OK);
    Report report = trip((Point){17, 8}, (Point){0, 0}, 1, 0);
    report.goal = (Place){.form = PLACE_STATION};
    report.goal_station = DOCK;
    send(report);
    ck_assert_str_eq(text_of(smoothed()), "17,8 32,12");
    ck_assert_str_eq(text_of(drive_to((Point){16, 8})), "16,8 2,2");
    ck_assert_int_eq(put_entry(ROSTER_STATIONS, DOCK, NULL), STATUS_STATION_IN_USE);
}

START_TEST(a_speed_limit_changes_the_time_and_not_the_cost) {
    open_map(floor_new(30, 5));
    put_zone((Rect){10, 0, 12, 4}, (ZoneRules){.max_speed = 0.5});
    const Route *route = send(trip((Point){2, 2}, (Point){22, 2}, 1, 0));
    ck_assert_str_eq(text_of(route), "2,2 9,2 13,2 22,2");
    ck_assert_double_eq_tol(cost_in_cells(way_total(&route->way)), 20, 1e-9);
    ck_assert_double_eq_tol(way_measure(&route->way, TRACE_WAYPOINTS, 2).time_s, 16 * CELL_M / 2 + 4 * CELL_M / 0.5,
                            1e-9);
}

START_TEST(a_block_that_is_renewed_ends_later_in_the_same_version) {
    open_map(floor_new(9, 9));
    const uint64_t version = block_for((Id){"lidar"}, (Rect){4, 4, 4, 4}, 0, 100)->version;
    ck_assert_uint_eq(block_for((Id){"lidar"}, (Rect){4, 4, 4, 4}, 50, 100)->version, version);
    ck_assert_int_eq(expire(149)->grid->counts.blocked, 1);
    ck_assert_int_eq(expire(150)->grid->counts.blocked, 0);
}

START_TEST(a_route_that_an_expiry_changed_is_in_the_reply_that_hits_the_old_one) {
    open_map(floor_new(21, 12));
    block_for((Id){""}, (Rect){10, 0, 10, 6}, 0, 100);
    send(trip((Point){2, 2}, (Point){18, 2}, 1, 0));
    ck_assert(expire(100)->batch.tasks->answer.news);
    ck_assert_uint_eq(yard_block(&yard, (Rect){0, 11, 0, 11}, true)->batch.count, 0);
    const Batch *reply = &yard_block(&yard, (Rect){10, 8, 10, 8}, true)->batch;
    ck_assert(reply->count == 1 && reply->tasks->answer.news);
    ck_assert_str_eq(text_of(&reply->tasks->answer.route), "2,2 18,2");
}

void add_body_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, close_yard);
    tcase_add_test(tests, a_path_begins_and_ends_at_the_very_points);
    tcase_add_test(tests, a_door_admits_exactly_its_own_width);
    tcase_add_test(tests, a_vehicle_close_to_a_rack_is_led_out);
    tcase_add_test(tests, a_goal_may_be_in_the_margin_but_not_within_the_radius);
    tcase_add_test(tests, a_vehicle_beside_its_dock_stays_in_the_margin);
    tcase_add_test(tests, of_two_equally_near_clear_cells_the_better_is_taken);
    tcase_add_loop_test(tests, the_radius_clears_a_keepout_as_it_does_a_wall, 0, 2);
    tcase_add_test(tests, a_vehicle_caught_in_a_zone_drives_out_on_one_route);
    tcase_add_test(tests, a_line_goes_round_dear_cells_and_is_kept_as_it_is_driven);
    tcase_add_test(tests, a_line_ends_at_the_place_of_its_station_that_the_route_does);
    tcase_add_test(tests, a_speed_limit_changes_the_time_and_not_the_cost);
    tcase_add_test(tests, a_block_that_is_renewed_ends_later_in_the_same_version);
    tcase_add_test(tests, a_route_that_an_expiry_changed_is_in_the_reply_that_hits_the_old_one);
}
