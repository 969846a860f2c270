#pragma once

#include "tests/support/yard.h"

#include <check.h>

void add_map_tests(TCase *tests);
void add_search_tests(TCase *tests);
void add_jump_tests(TCase *tests);
void add_route_tests(TCase *tests);
void add_referee_tests(TCase *tests);
void add_simulation_tests(TCase *tests);
void add_fleet_tests(TCase *tests);
void add_property_tests(TCase *tests);
void add_body_tests(TCase *tests);
void add_site_tests(TCase *tests);
void add_sampling_tests(TCase *tests);
void add_allocation_tests(TCase *tests);
void add_scenario_tests(TCase *tests);
void add_ros_tests(TCase *tests);
void add_picture_tests(TCase *tests);
void add_layout_tests(TCase *tests);
void add_graph_map_tests(TCase *tests);
void add_library_tests(TCase *tests);

/* `quick` seeds, or many more with FLEETPATH_TEST_LONG, or a third of them under AddressSanitizer. */
int seed_count(int quick);

/* Makes one allocation fail after so many more, or none with -1. Returns what was left: -1 once it has failed. */
long fail_allocation_after(long count);

/* As ck_assert_msg, but with no system call when it holds. */
#define REQUIRE(holds, ...) ((holds) ? (void)0 : ck_abort_msg(__VA_ARGS__))
