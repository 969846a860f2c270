/* libfleetpath, through its public header alone. */
#include "planner/array.h"
#include "planner/fleetpath.h"
#include "tests/unit/suites.h"

#include <stdio.h>

#define AT(across, along) (&(FleetpathPose){.x = (across), .y = (along)})
#define REFUSED(call, expected, words)                                                                                 \
    do {                                                                                                               \
        error = (FleetpathError){0};                                                                                   \
        ck_assert(!(call));                                                                                            \
        ck_assert_msg(error.code == FLEETPATH_ERROR_##expected && strstr(error.message, words), "%d: %s", error.code,  \
                      error.message);                                                                                  \
    } while (0)

static FleetpathError error;

static const uint8_t YARD_WALLS[] = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 255, 0, 0, 0, 0, 0, 0, 0};
static const FleetpathGrid YARD = {.width = 6, .height = 3, .walls = YARD_WALLS};

/* A loop, whose side from 3 to 0 is one way. */
static const FleetpathPoint LOOP_NODES[] = {{0, 0}, {10, 0}, {10, 5}, {0, 5}};
static const FleetpathLane LOOP_LANES[] = {{0, 1, 0, false}, {1, 2, 0, false}, {2, 3, 12, false}, {3, 0, 0, true}};
static const FleetpathGraph LOOP = {LOOP_NODES, 4, LOOP_LANES, 4, 0};

static FleetpathChange on_cell(FleetpathAction action, double x, double y) {
    return (FleetpathChange){.action = action, .from = {x, y}, .to = {x, y}};
}

/* A bit for each session that was rerouted. */
static uint64_t change(FleetpathMap *map, FleetpathChange one) {
    FleetpathRerouted *rerouted = fleetpath_map_change(map, &one, 1, &error);
    REQUIRE(rerouted, "%s", error.message);
    uint64_t bits = 0;
    for (size_t i = 0; i < rerouted->count; i++) {
        bits |= UINT64_C(1) << rerouted->sessions[i];
    }
    fleetpath_rerouted_free(rerouted);
    return bits;
}

/* Without its arrays. */
static FleetpathRoute summary(FleetpathMap *map, FleetpathSession session) {
    FleetpathRoute *route = fleetpath_session_route(map, session, FLEETPATH_PATH_WAYPOINTS, &error);
    REQUIRE(route, "%s", error.message);
    const FleetpathRoute copy = *route;
    fleetpath_route_free(route);
    return copy;
}

/* As "cost: points / nodes". */
static void expect_route(FleetpathMap *map, FleetpathSession session, FleetpathPathForm form, const char *expected) {
    FleetpathRoute *route = fleetpath_session_route(map, session, form, &error);
    REQUIRE(route, "%s", error.message);
    char text[256];
    char *end = text + sprintf(text, "%.4g:", route->cost);
    for (size_t i = 0; i < route->point_count; i++) {
        end += sprintf(end, " %g,%g", route->points[i].x, route->points[i].y);
    }
    for (size_t i = 0; i < route->node_count; i++) {
        end += sprintf(end, i ? " %u" : " / %u", route->nodes[i]);
    }
    fleetpath_route_free(route);
    ck_assert_str_eq(text, expected);
}

static void expect_waypoints(FleetpathMap *map, FleetpathSession session, const char *expected) {
    expect_route(map, session, FLEETPATH_PATH_WAYPOINTS, expected);
}

START_TEST(a_change_names_the_routes_that_it_changed) {
    FleetpathMap *map = fleetpath_map_from_grid(&YARD, &error);
    ck_assert(fleetpath_session_open(map, 1, AT(0, 0), AT(5, 0), NULL, &error));
    ck_assert(fleetpath_session_open(map, 2, AT(0, 2), AT(2, 2), NULL, &error));
    ck_assert_uint_eq(change(map, on_cell(FLEETPATH_BLOCK, 3, 0)), 1 << 1);
    expect_waypoints(map, 1, "9: 0,0 0,2 5,2 5,0");
    ck_assert_uint_eq(change(map, on_cell(FLEETPATH_BLOCK, 3, 0)), 0);
    ck_assert_uint_eq(change(map, (FleetpathChange){FLEETPATH_SET_COST, .from = {1, 2}, .to = {1, 2}, .cost = 2.5}),
                      1 << 1 | 1 << 2);
    expect_waypoints(map, 2, "3.5: 0,2 2,2");
    ck_assert_double_eq(summary(map, 2).length, 2);
    ck_assert_uint_eq(change(map, on_cell(FLEETPATH_ADD_WALL, 4, 2)), 1 << 1);
    ck_assert_int_eq(summary(map, 1).status, FLEETPATH_ROUTE_UNREACHABLE);
    expect_waypoints(map, 1, "inf:");
    ck_assert_uint_eq(change(map, on_cell(FLEETPATH_UNBLOCK, 4, 2)), 0);
    ck_assert_uint_eq(change(map, on_cell(FLEETPATH_REMOVE_WALL, 4, 2)), 1 << 1);
    ck_assert_uint_eq(change(map, (FleetpathChange){FLEETPATH_UNBLOCK, .from = {5, 2}, .to = {0, 0}}), 1 << 1);
    expect_waypoints(map, 1, "5: 0,0 5,0");
    fleetpath_map_free(map);
}
END_TEST

START_TEST(a_session_moves_arrives_parks_and_closes) {
    const FleetpathSession tug = UINT64_MAX;
    FleetpathMap *map = fleetpath_map_from_grid(&YARD, &error);
    ck_assert(fleetpath_session_open(map, tug, AT(0, 0), AT(5, 0), NULL, &error));
    const uint64_t revision = summary(map, tug).revision;
    ck_assert(fleetpath_session_move(map, tug, AT(3, 0), &error));
    expect_route(map, tug, FLEETPATH_PATH_CELLS, "2: 3,0 4,0 5,0");
    ck_assert_uint_eq(summary(map, tug).revision, revision);
    ck_assert(fleetpath_session_move(map, tug, AT(5, 0), &error));
    ck_assert_int_eq(summary(map, tug).status, FLEETPATH_ROUTE_ARRIVED);
    ck_assert_uint_gt(summary(map, tug).revision, revision);
    ck_assert(fleetpath_session_set_goal(map, tug, AT(1, 1), &error));
    ck_assert_int_eq(summary(map, tug).status, FLEETPATH_ROUTE_GOAL_BLOCKED);
    ck_assert(fleetpath_session_set_goal(map, tug, NULL, &error));
    ck_assert_int_eq(summary(map, tug).status, FLEETPATH_ROUTE_PARKED);
    ck_assert(fleetpath_session_open(map, tug, AT(2, 1), AT(0, 0), NULL, &error));
    ck_assert_int_eq(summary(map, tug).status, FLEETPATH_ROUTE_START_BLOCKED);
    const FleetpathChange opening = on_cell(FLEETPATH_REMOVE_WALL, 2, 1);
    FleetpathRerouted *rerouted = fleetpath_map_change(map, &opening, 1, &error);
    FleetpathRoute *route = fleetpath_session_route(map, tug, FLEETPATH_PATH_WAYPOINTS, &error);
    ck_assert(fleetpath_session_close(map, tug, &error));
    REFUSED(fleetpath_session_close(map, tug, &error), NO_SESSION, "18446744073709551615 is not open");
    REFUSED(fleetpath_session_move(map, tug, AT(0, 0), &error), NO_SESSION, "not open");
    REFUSED(fleetpath_session_route(map, tug, FLEETPATH_PATH_CELLS, &error), NO_SESSION, "not open");
    fleetpath_map_free(map);
    ck_assert(rerouted->count == 1 && rerouted->sessions[0] == tug);
    ck_assert(route->status == FLEETPATH_ROUTE_OK && route->points[0].x == 2);
    fleetpath_rerouted_free(rerouted);
    fleetpath_route_free(route);
}
END_TEST

START_TEST(metres_follow_the_origin) {
    FleetpathGrid grid = YARD;
    grid.resolution = 0.5;
    grid.origin = (FleetpathPose){10, 20, M_PI / 2, true};
    FleetpathMap *map = fleetpath_map_from_grid(&grid, &error);
    ck_assert(fleetpath_session_open(map, 1, AT(9.75, 20.25), AT(9.75, 22.7), NULL, &error));
    ck_assert_uint_eq(change(map, on_cell(FLEETPATH_BLOCK, 9.8, 21.6)), 1 << 1);
    expect_waypoints(map, 1, "4.5: 9.75,20.25 8.75,20.25 8.75,22.75 9.25,22.75 9.75,22.7");
    ck_assert(fleetpath_session_open(map, 1, AT(9.75, 20.25), AT(9.75, 20.75), NULL, &error));
    ck_assert_int_eq(summary(map, 1).status, FLEETPATH_ROUTE_OK);
    ck_assert(fleetpath_session_open(map, 1, AT(9.75, 20.25), AT(9.75, 20.75), &(FleetpathVehicle){.tolerance = 0.6},
                                     &error));
    ck_assert_int_eq(summary(map, 1).status, FLEETPATH_ROUTE_ARRIVED);
    fleetpath_map_free(map);
}
END_TEST

START_TEST(the_vehicle_shapes_its_route) {
    FleetpathMap *map = fleetpath_map_from_grid(&(FleetpathGrid){.width = 20, .height = 9}, &error);
    ck_assert(fleetpath_session_open(map, 1, AT(2, 2), AT(6, 4), NULL, &error));
    expect_route(map, 1, FLEETPATH_PATH_SMOOTH, "4.828: 2,2 6,4");
    const FleetpathVehicle stiff = {.moves = 4, .turn_cost = 3};
    ck_assert(fleetpath_session_open(map, 2, &(FleetpathPose){2, 2, M_PI / 2, true}, AT(6, 4), &stiff, &error));
    expect_waypoints(map, 2, "9: 2,2 2,4 6,4");
    change(map, (FleetpathChange){FLEETPATH_ADD_WALL, .from = {10, 0}, .to = {10, 5}});
    static const struct {
        FleetpathVehicle vehicle;
        FleetpathRouteStatus status;
    } CASES[] = {{{.radius = 1.4}, FLEETPATH_ROUTE_OK},
                 {{.radius = 1.6}, FLEETPATH_ROUTE_UNREACHABLE},
                 {{.radius = 1.4, .margin = 0.2}, FLEETPATH_ROUTE_UNREACHABLE}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ck_assert(fleetpath_session_open(map, 3, AT(4, 4), AT(16, 4), &CASES[i].vehicle, &error));
        ck_assert_int_eq(summary(map, 3).status, CASES[i].status);
    }
    fleetpath_map_free(map);
}
END_TEST

START_TEST(lanes_have_directions_lengths_and_blocks) {
    FleetpathMap *map = fleetpath_map_from_graph(&LOOP, &error);
    ck_assert(fleetpath_session_open(map, 1, AT(0, 0), AT(0, 5), NULL, &error));
    ck_assert(fleetpath_session_open(map, 2, AT(0, 5), AT(10, 0.5), NULL, &error));
    expect_waypoints(map, 1, "27: 0,0 10,0 10,5 0,5 / 0 1 2 3");
    expect_waypoints(map, 2, "15: 0,5 0,0 10,0 / 3 0 1");
    ck_assert(fleetpath_session_move(map, 1, AT(4, 0), &error));
    expect_waypoints(map, 1, "23: 4,0 10,0 10,5 0,5 / 1 2 3");
    ck_assert_uint_eq(change(map, (FleetpathChange){FLEETPATH_SET_COST, FLEETPATH_LANE, .index = 3, .cost = 2}),
                      1 << 2);
    expect_waypoints(map, 2, "17: 0,5 10,5 10,0 / 3 2 1");
    ck_assert_uint_eq(change(map, (FleetpathChange){FLEETPATH_BLOCK, FLEETPATH_LANE, .index = 2}), 1 << 1 | 1 << 2);
    ck_assert_int_eq(summary(map, 1).status, FLEETPATH_ROUTE_UNREACHABLE);
    ck_assert_uint_eq(change(map, (FleetpathChange){FLEETPATH_BLOCK, FLEETPATH_NODE, .index = 1}) >> 2, 1);
    ck_assert_int_eq(summary(map, 2).status, FLEETPATH_ROUTE_GOAL_BLOCKED);
    change(map, (FleetpathChange){FLEETPATH_UNBLOCK, .from = {-1, -1}, .to = {11, 6}});
    ck_assert_uint_eq(change(map, (FleetpathChange){FLEETPATH_BLOCK, .from = {9, 2}, .to = {11, 3}}), 1 << 1 | 1 << 2);
    expect_waypoints(map, 2, "20: 0,5 0,0 10,0 / 3 0 1");
    ck_assert(fleetpath_session_move(map, 2, AT(5, 2.5), &error));
    ck_assert_int_eq(summary(map, 2).status, FLEETPATH_ROUTE_OFF_LANES);
    expect_waypoints(map, 2, "inf:");
    fleetpath_map_free(map);
}
END_TEST

/* Several tiles each way, so that a cell that lands in the wrong place shows. */
START_TEST(routes_cost_what_dijkstra_says) {
    enum { WIDTH = 70, HEIGHT = 45, CELLS = WIDTH * HEIGHT };
    Dice dice = {(uint64_t)_i};
    Floor floor = floor_cluttered(WIDTH, HEIGHT, 20, &dice);
    uint8_t walls[CELLS];
    double costs[CELLS];
    for (size_t i = 0; i < CELLS; i++) {
        walls[i] = floor.squares[i].wall;
        costs[i] = floor.squares[i].cost = dice_percent(&dice, 30) ? dice_roll(&dice, 1, 255) : 1;
    }
    FleetpathMap *map = fleetpath_map_from_grid(&(FleetpathGrid){WIDTH, HEIGHT, walls, .costs = costs}, &error);
    const Cell start = floor_random_open(&floor, &dice);
    const Cell goal = floor_random_open(&floor, &dice);
    ck_assert(fleetpath_session_open(map, 0, AT(start.x, start.y), AT(goal.x, goal.y), NULL, &error));
    for (int round = 0; round < 10; round++) {
        const double cheapest = floor_cheapest(&floor, start, goal, 8);
        const double cost = summary(map, 0).cost;
        REQUIRE(cheapest == NO_WAY ? isinf(cost) : fabs(cost - cheapest) < 1e-6, "%g, not %g", cost, cheapest);
        const Cell cell = floor_random_open(&floor, &dice);
        const double factor = floor_at(&floor, cell)->cost = dice_roll(&dice, 1, 2);
        FleetpathChange repricing = on_cell(FLEETPATH_SET_COST, cell.x, cell.y);
        repricing.cost = factor;
        change(map, repricing);
    }
    fleetpath_map_free(map);
    floor_free(&floor);
}
END_TEST

START_TEST(bad_maps_are_refused) {
    const struct {
        FleetpathGrid grid;
        const char *words;
    } grids[] = {
        {{.height = 1}, "width is 0"},
        {{.width = 1, .height = INT32_MIN}, "height is -2147483648"},
        {{.width = 100000, .height = 100000}, "width times height"},
        {{1, 1, .resolution = -1}, "resolution"},
        {{1, 1, .resolution = NAN}, "resolution"},
        {{1, 1, .origin.x = 1}, "needs a resolution"},
        {{1, 1, .resolution = 1, .origin = {0, 0, INFINITY, true}}, "origin must"},
        {{2, 1, .costs = (const double[]){1, 0.5}}, "costs[1]: cost is 0.5"},
    };
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        REFUSED(fleetpath_map_from_grid(&grids[i].grid, &error), ARGUMENT, grids[i].words);
        ck_assert(!fleetpath_map_from_grid(&grids[i].grid, NULL));
    }
    const struct {
        FleetpathGraph graph;
        const char *words;
    } graphs[] = {
        {{.nodes = LOOP_NODES}, "node_count is 0"},
        {{.nodes = LOOP_NODES, .node_count = SIZE_MAX}, "node_count"},
        {{LOOP_NODES, 4, LOOP_LANES, SIZE_MAX, 0}, "lane_count"},
        {{.node_count = 1}, "nodes is NULL"},
        {{LOOP_NODES, 4, NULL, 1, 0}, "lanes is NULL"},
        {{.nodes = &(FleetpathPoint){NAN, 0}, .node_count = 1}, "nodes[0]"},
        {{LOOP_NODES, 3, LOOP_LANES, 4, 0}, "lanes[2]: to is 3"},
        {{LOOP_NODES, 4, &(FleetpathLane){.from = 4}, 1, 0}, "lanes[0]: from is 4"},
        {{LOOP_NODES, 4, &(FleetpathLane){0, 1, -1, false}, 1, 0}, "lanes[0]: length"},
        {{LOOP_NODES, 4, &(FleetpathLane){0, 1, 3e7, false}, 1, 0}, "all lanes"},
    };
    for (size_t i = 0; i < COUNT_OF(graphs); i++) {
        REFUSED(fleetpath_map_from_graph(&graphs[i].graph, &error), ARGUMENT, graphs[i].words);
        ck_assert(!fleetpath_map_from_graph(&graphs[i].graph, NULL));
    }
    REFUSED(fleetpath_map_from_grid(NULL, &error), ARGUMENT, "grid is NULL");
    REFUSED(fleetpath_map_from_graph(NULL, &error), ARGUMENT, "graph is NULL");
    REFUSED(fleetpath_map_from_grid(&(FleetpathGrid){1000, 1000, .memory_bytes = 4000}, &error), NO_MEMORY, "memory");
    REFUSED(fleetpath_map_from_graph(&(FleetpathGraph){LOOP_NODES, 4, LOOP_LANES, 4, 1}, &error), NO_MEMORY, "memory");
}
END_TEST

START_TEST(bad_calls_are_refused_and_change_nothing) {
    FleetpathMap *map = fleetpath_map_from_grid(&YARD, &error);
    ck_assert(fleetpath_session_open(map, 1, AT(0, 0), AT(5, 0), NULL, &error));
    REFUSED(fleetpath_session_open(NULL, 1, AT(0, 0), NULL, NULL, &error), ARGUMENT, "map is NULL");
    REFUSED(fleetpath_session_move(NULL, 1, AT(0, 0), &error), ARGUMENT, "map is NULL");
    REFUSED(fleetpath_session_set_goal(NULL, 1, NULL, &error), ARGUMENT, "map is NULL");
    REFUSED(fleetpath_session_close(NULL, 1, &error), ARGUMENT, "map is NULL");
    REFUSED(fleetpath_session_route(NULL, 1, FLEETPATH_PATH_CELLS, &error), ARGUMENT, "map is NULL");
    REFUSED(fleetpath_map_change(NULL, NULL, 0, &error), ARGUMENT, "map is NULL");
    REFUSED(fleetpath_map_change(map, NULL, 1, &error), ARGUMENT, "changes is NULL");
    REFUSED(fleetpath_map_change(map, &(FleetpathChange){0}, SIZE_MAX, &error), ARGUMENT, "count");
    REFUSED(fleetpath_session_open(map, 1, NULL, NULL, NULL, &error), ARGUMENT, "start is NULL");
    REFUSED(fleetpath_session_open(map, 1, AT(6, 0), NULL, NULL, &error), OFF_MAP, "start (6, 0) is off the map");
    REFUSED(fleetpath_session_move(map, 1, AT(0.5, 0), &error), ARGUMENT, "whole cells");
    REFUSED(fleetpath_session_move(map, 1, AT(0, NAN), &error), ARGUMENT, "position must");
    REFUSED(fleetpath_session_move(map, 1, AT(-1e9, 0), &error), OFF_MAP, "position");
    REFUSED(fleetpath_session_set_goal(map, 1, AT(0, 3), &error), OFF_MAP, "goal (0, 3)");
    REFUSED(fleetpath_session_route(map, 1, (FleetpathPathForm)3, &error), ARGUMENT, "form");
    static const struct {
        FleetpathVehicle vehicle;
        const char *words;
    } VEHICLES[] = {{{.radius = -1}, "radius is -1"}, {{.margin = NAN}, "margin is"}, {{.turn_cost = 1e5}, "turn_cost"},
                    {{.tolerance = -1}, "tolerance"}, {{.moves = 6}, "4 or 8"},       {{.radius = 501}, "500 cells"}};
    for (size_t i = 0; i < COUNT_OF(VEHICLES); i++) {
        REFUSED(fleetpath_session_open(map, 1, AT(0, 2), NULL, &VEHICLES[i].vehicle, &error), ARGUMENT,
                VEHICLES[i].words);
    }
    static const struct {
        FleetpathChange change;
        const char *words;
    } CHANGES[] = {{{.action = (FleetpathAction)5}, "changes[1]: action"},
                   {{.target = (FleetpathTarget)3}, "changes[1]: target"},
                   {{.action = FLEETPATH_SET_COST}, "changes[1]: cost is 0"},
                   {{.to = {INFINITY, 0}}, "changes[1]: to must"},
                   {{.target = FLEETPATH_LANE}, "changes[1]: a grid has no"}};
    FleetpathChange pair[2] = {on_cell(FLEETPATH_BLOCK, 3, 0), on_cell(FLEETPATH_BLOCK, 3, 3)};
    REFUSED(fleetpath_map_change(map, pair, 2, &error), OFF_MAP, "changes[1]: the rect");
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        pair[1] = CHANGES[i].change;
        REFUSED(fleetpath_map_change(map, pair, 2, &error), ARGUMENT, CHANGES[i].words);
    }
    expect_waypoints(map, 1, "5: 0,0 5,0");
    fleetpath_map_free(map);

    map = fleetpath_map_from_graph(&LOOP, &error);
    REFUSED(fleetpath_session_open(map, 1, AT(0, 0), AT(5, 0), NULL, &error), OFF_MAP, "goal (5, 0) is at no node");
    REFUSED(fleetpath_map_change(map, &(FleetpathChange){.target = FLEETPATH_NODE, .index = 4}, 1, &error), OFF_MAP,
            "no such node");
    REFUSED(fleetpath_map_change(map, &(FleetpathChange){.target = FLEETPATH_LANE, .index = UINT32_MAX}, 1, &error),
            OFF_MAP, "no such lane");
    fleetpath_map_free(map);
}
END_TEST

static double odd_number(Dice *dice) {
    static const double ODD[] = {-1, 1e-300, 1e-7, 0.5, 499, 1e4, 1e6, 1e9, -1e9, 1e300, INFINITY, NAN};
    return dice_percent(dice, 90) ? dice_roll(dice, 0, 3) : ODD[dice_roll(dice, 0, COUNT_OF(ODD) - 1)];
}

static FleetpathPose odd_pose(Dice *dice) {
    return (FleetpathPose){odd_number(dice), odd_number(dice), odd_number(dice), dice_percent(dice, 30)};
}

/* Its nodes may coincide, and its lanes repeat or end where they begin. */
static FleetpathMap *odd_map(Dice *dice) {
    FleetpathPoint nodes[5];
    FleetpathLane lanes[8];
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = (FleetpathPoint){odd_number(dice), odd_number(dice)};
    }
    for (size_t i = 0; i < COUNT_OF(lanes); i++) {
        lanes[i] = (FleetpathLane){(uint32_t)dice_roll(dice, 0, 4), (uint32_t)dice_roll(dice, 0, 4), odd_number(dice),
                                   dice_percent(dice, 30)};
    }
    const size_t memory = dice_percent(dice, 80) ? SIZE_MAX : (size_t)dice_roll(dice, 1, 100000);
    const FleetpathGraph graph = {nodes, COUNT_OF(nodes), lanes, (size_t)dice_roll(dice, 0, COUNT_OF(lanes)), memory};
    const FleetpathGrid grid = {dice_roll(dice, 1, 9), dice_roll(dice, 1, 9), .resolution = odd_number(dice),
                                .memory_bytes = memory};
    return dice_percent(dice, 50) ? fleetpath_map_from_graph(&graph, NULL) : fleetpath_map_from_grid(&grid, NULL);
}

static bool odd_call(FleetpathMap *map, FleetpathSession session, Dice *dice) {
    const FleetpathPose a = odd_pose(dice);
    const FleetpathPose b = odd_pose(dice);
    const FleetpathVehicle vehicle = {odd_number(dice) / 4, odd_number(dice) / 8, odd_number(dice), odd_number(dice),
                                      4 * (uint32_t)dice_roll(dice, 0, 2)};
    const FleetpathChange edit = {(FleetpathAction)dice_roll(dice, 0, 4),
                                  (FleetpathTarget)dice_roll(dice, 0, 2),
                                  {a.x, a.y},
                                  {b.x, b.y},
                                  (uint32_t)dice_roll(dice, 0, 8),
                                  odd_number(dice)};
    switch (dice_roll(dice, 0, 3)) {
    case 0:
        return fleetpath_session_open(map, session, &a, &b, &vehicle, &error);
    case 1:
        return fleetpath_session_move(map, session, &a, &error);
    case 2:
        return fleetpath_session_set_goal(map, session, &a, &error);
    default: {
        FleetpathRerouted *rerouted = fleetpath_map_change(map, &edit, (size_t)dice_roll(dice, 0, 1), &error);
        const bool applied = rerouted != NULL;
        fleetpath_rerouted_free(rerouted);
        return applied;
    }
    }
}

START_TEST(odd_arguments_give_an_error_or_a_sound_route) {
    for (int seed = 0; seed < seed_count(300); seed++) {
        Dice dice = {(uint64_t)seed};
        FleetpathMap *map = odd_map(&dice);
        for (int call = 0; call < 40; call++) {
            const FleetpathSession session = (FleetpathSession)dice_roll(&dice, 0, 1);
            error.code = 0;
            REQUIRE(odd_call(map, session, &dice) == !error.code, "seed %d", seed);
            FleetpathRoute *route =
                fleetpath_session_route(map, session, (FleetpathPathForm)dice_roll(&dice, 0, 2), NULL);
            if (route) {
                const bool found = route->status <= FLEETPATH_ROUTE_ARRIVED;
                REQUIRE(found == (route->point_count > 0) && found == (isfinite(route->cost + route->length) != 0) &&
                            (found || !route->node_count),
                        "seed %d", seed);
            }
            fleetpath_route_free(route);
        }
        fleetpath_map_free(map);
    }
}
END_TEST

/* The cost after a detour, or NAN if a step failed. */
static double drive_detour(bool on_graph) {
    const FleetpathChange block = on_graph ? on_cell(FLEETPATH_BLOCK, 0, 2) : on_cell(FLEETPATH_BLOCK, 3, 0);
    FleetpathMap *map = on_graph ? fleetpath_map_from_graph(&LOOP, &error) : fleetpath_map_from_grid(&YARD, &error);
    const bool opened = map && fleetpath_session_open(map, 1, on_graph ? AT(0, 5) : AT(5, 0), AT(0, 0), NULL, &error);
    FleetpathRerouted *rerouted = opened ? fleetpath_map_change(map, &block, 1, &error) : NULL;
    FleetpathRoute *route = rerouted ? fleetpath_session_route(map, 1, FLEETPATH_PATH_SMOOTH, &error) : NULL;
    const double cost = route ? route->cost : NAN;
    fleetpath_route_free(route);
    fleetpath_rerouted_free(rerouted);
    fleetpath_map_free(map);
    return cost;
}

START_TEST(any_allocation_may_fail) {
    bool failed = true;
    long allowed = 0;
    for (; failed; allowed++) {
        error.code = 0;
        fail_allocation_after(allowed);
        const double cost = drive_detour(_i == 1);
        failed = fail_allocation_after(-1) < 0;
        const bool owned_up = isnan(cost) ? error.code == FLEETPATH_ERROR_NO_MEMORY : isinf(cost) != 0;
        REQUIRE(cost == (_i == 1 ? 27 : 9) || (failed && owned_up), "cost %g after %ld allocations", cost, allowed);
    }
    ck_assert_int_gt(allowed, 20);
}
END_TEST

void add_library_tests(TCase *tests) {
    tcase_add_test(tests, a_change_names_the_routes_that_it_changed);
    tcase_add_test(tests, a_session_moves_arrives_parks_and_closes);
    tcase_add_test(tests, metres_follow_the_origin);
    tcase_add_test(tests, the_vehicle_shapes_its_route);
    tcase_add_test(tests, lanes_have_directions_lengths_and_blocks);
    tcase_add_loop_test(tests, routes_cost_what_dijkstra_says, 0, seed_count(6));
    tcase_add_test(tests, bad_maps_are_refused);
    tcase_add_test(tests, bad_calls_are_refused_and_change_nothing);
    tcase_add_test(tests, odd_arguments_give_an_error_or_a_sound_route);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 2);
}
