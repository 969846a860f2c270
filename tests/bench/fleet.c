#include "tests/bench/samples.h"
#include "tests/bench/transcript.h"
#include "tests/bench/workloads.h"

#include <stdio.h>
#include <stdlib.h>

enum { VEHICLES = 1000, DELTAS = 600, STANDING_BLOCKS = 10, BASELINE_EVERY = 200 };

double plan_all_afresh(Yard *yard, const Floor *floor) {
    const size_t cells = (size_t)floor->width * (size_t)floor->height;
    Cell *known = must_allocate(2 * cells, sizeof *known);
    Cell *points = known + cells;
    void *baseline = FRESH_A_STAR.open(floor);
    const Batch *routes = &yard_execute(yard, (Command){.kind = COMMAND_READ_ROUTES})->batch;
    double total_us = 0;
    for (size_t i = 0; i < routes->count; i++) {
        const Route *route = &routes->tasks[i].answer.route;
        const Cell start = cell_at(route->way.start);
        const Cell goal = cell_at(route->way.goal);
        const double start_us = now_us();
        const size_t count = FRESH_A_STAR.first_plan(baseline, start, goal, known);
        total_us += now_us() - start_us;
        const bool needs_lead = route->way.reach && !(floor_is_open(floor, start) && floor_is_open(floor, goal));
        if (!needs_lead) {
            require_same_cost(FLEETPATH.name, floor, points, route_points(route, points), known, count);
        }
    }
    FRESH_A_STAR.close(baseline);
    free(known);
    return total_us;
}

static Rect random_square(const Floor *floor, Dice *dice) {
    const Cell corner = floor_random_open(floor, dice);
    return (Rect){corner.x, corner.y, min_i32(corner.x + 1, floor->width - 1),
                  min_i32(corner.y + 1, floor->height - 1)};
}

void bench_fleet_delta(const Floor *empty, uint64_t seed) {
    Floor floor = floor_copy(empty);
    Dice dice = {seed};
    Yard yard;
    yard_open(&yard, &floor);
    transcribe_floor(&floor, 1);
    for (size_t i = 0; i < VEHICLES; i++) {
        const Cell start = floor_random_open(&floor, &dice);
        const Cell goal = floor_random_open(&floor, &dice);
        yard_report(&yard, report_open(vehicle_id(i), start, goal, HEADING_COUNT));
        transcribe("[\"setup\",\"PUT\",\"/sessions/%zu\",{\"start\":[%d,%d],\"goal\":[%d,%d]}]\n", i, start.x, start.y,
                   goal.x, goal.y);
    }
    Rect landed[DELTAS];
    size_t landed_count = 0;
    size_t lifted_count = 0;
    size_t woken = 0;
    Samples ours = {0};
    Samples baseline = {0};
    for (size_t i = 1; i <= DELTAS; i++) {
        const bool lands = landed_count - lifted_count <= STANDING_BLOCKS;
        const Rect area = lands ? (landed[landed_count++] = random_square(&floor, &dice)) : landed[lifted_count++];
        floor_set_blocked(&floor, area, lands);
        const double start_us = now_us();
        woken += yard_block(&yard, area, lands)->batch.count;
        samples_add(&ours, now_us() - start_us);
        transcribe_block(area, lands);
        if (i % BASELINE_EVERY == 0) {
            samples_add(&baseline, plan_all_afresh(&yard, &floor));
        }
    }
    printf("  fleet delta, %d vehicles: mean %.0f us, p99 %.0f us, %.1f woken, %zu KB of search each;\n"
           "    fresh A* for all takes %.0f ms, which is %.0f times as long\n",
           VEHICLES, samples_mean(&ours), samples_percentile(&ours, 99), (double)woken / DELTAS,
           yard.host.searches.search_bytes / VEHICLES / 1000, samples_mean(&baseline) / 1000,
           samples_mean(&baseline) / samples_mean(&ours));
    transcribe_baseline(FRESH_A_STAR.name, samples_mean(&baseline));
    transcribe_costs(&yard, 1 / (double)COST_UNIT);
    samples_free(&ours);
    samples_free(&baseline);
    yard_close(&yard);
    floor_free(&floor);
}
