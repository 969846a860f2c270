/* The published optimum of every trip in the Moving AI files under FLEETPATH_TEST_MAPS/movingai. */
#include "tests/support/scenario.h"
#include "tests/unit/judge.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>

static glob_t maps;

START_TEST(costs_equal_the_published_optimum) {
    const char *path = maps.gl_pathv[_i];
    Floor floor = floor_read_moving_ai(path);
    size_t count = 0;
    Scenario *scenarios = scenarios_read(path, &count);
    Cell *points = must_allocate((size_t)floor.width * (size_t)floor.height, sizeof *points);
    ck_assert_msg(count > 0, "%s has no trips", path);
    Yard yard;
    yard_open(&yard, &floor);
    for (size_t i = 0; i < count; i++) {
        const Route *route =
            &yard_report(&yard, report_open(vehicle_id(0), scenarios[i].start, scenarios[i].goal, 8))->route;
        const double driven = floor_drive(&floor, points, route_points(route, points), 8);
        /* Some files give six digits. */
        REQUIRE(fabs(cost_in_cells(route->way.cost) - driven) < 1e-6 && fabs(driven - scenarios[i].optimum) < 0.01,
                "trip %zu of %s costs %f, not %f", i, path, driven, scenarios[i].optimum);
    }
    yard_close(&yard);
    floor_free(&floor);
    free(scenarios);
    free(points);
}

void add_scenario_tests(TCase *tests) {
    const char *folder = getenv("FLEETPATH_TEST_MAPS");
    char pattern[1024];
    snprintf(pattern, sizeof pattern, "%s/movingai/*.map", folder ? folder : "");
    if (folder && glob(pattern, 0, NULL, &maps) == 0) {
        tcase_add_loop_test(tests, costs_equal_the_published_optimum, 0, (int)maps.gl_pathc);
    } else {
        puts("skipped: the published optima, since FLEETPATH_TEST_MAPS has no movingai/*.map");
        fflush(stdout);
    }
}
