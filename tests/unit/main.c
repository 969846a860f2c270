#include "planner/array.h"
#include "tests/unit/suites.h"

#include <stdio.h>

enum { LONG_RUN_FACTOR = 40, TIMEOUT_S = 600 };

int seed_count(int quick) {
#ifdef __SANITIZE_ADDRESS__
    quick = (quick + 2) / 3;
#endif
    const char *wanted = getenv("FLEETPATH_TEST_LONG");
    return wanted && *wanted ? quick * LONG_RUN_FACTOR : quick;
}

/* CK_RUN_CASE=name runs one group, and CK_FORK=no suits a debugger. */
int main(void) {
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } GROUPS[] = {
        {"map", add_map_tests},
        {"search", add_search_tests},
        {"jump", add_jump_tests},
        {"route", add_route_tests},
        {"fleet", add_fleet_tests},
        {"property", add_property_tests},
        {"body", add_body_tests},
        {"referee", add_referee_tests},
        {"simulation", add_simulation_tests},
        {"site", add_site_tests},
        {"sampling", add_sampling_tests},
        {"allocation", add_allocation_tests},
        {"scenario", add_scenario_tests},
        {"ros", add_ros_tests},
        {"picture", add_picture_tests},
        {"layout", add_layout_tests},
        {"graph_map", add_graph_map_tests},
        {"library", add_library_tests},
    };
    Suite *suite = suite_create("fleetpathd");
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        TCase *tests = tcase_create(GROUPS[i].name);
        tcase_set_timeout(tests, TIMEOUT_S);
        GROUPS[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
