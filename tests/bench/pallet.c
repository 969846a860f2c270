#include "tests/bench/bodies.h"
#include "tests/bench/samples.h"
#include "tests/bench/transcript.h"
#include "tests/bench/workloads.h"

#include <stdio.h>

enum { VEHICLES = 200, DELTAS = 300, STANDING_PALLETS = 10, BASELINE_EVERY = 100 };

#define RADIUS_M 0.3
#define CLEARANCE_M (RADIUS_M * 1.2) /* with the default margin */

static void close_around(const Floor *cleared, Cell obstacle, double clearance) {
    const Rect box = rect_intersection(rect_grow(rect_of(obstacle), (int32_t)clearance + 1),
                                       (Rect){0, 0, cleared->width - 1, cleared->height - 1});
    for (Cell cell = {box.x0, box.y0}; cell.y <= box.y1; cell.y++) {
        for (cell.x = box.x0; cell.x <= box.x1; cell.x++) {
            const double across = fmax(abs(cell.x - obstacle.x) - 0.5, 0);
            const double down = fmax(abs(cell.y - obstacle.y) - 0.5, 0);
            floor_at(cleared, cell)->wall |= sqrt(across * across + down * down) < clearance - 1e-9;
        }
    }
}

/* A copy in which every cell that is too near an obstacle or the edge is a wall. */
static Floor clear_for_body(const Floor *floor, double resolution) {
    const Floor cleared = floor_copy(floor);
    for (Cell cell = {-1, -1}; cell.y <= floor->height; cell.y++) {
        for (cell.x = -1; cell.x <= floor->width; cell.x++) {
            bool on_rim = false;
            for (uint32_t heading = 0; !floor_is_open(floor, cell) && heading < HEADING_STRAIGHT_COUNT; heading++) {
                on_rim |= floor_is_open(floor, cell_step(cell, heading, 1));
            }
            if (on_rim) {
                close_around(&cleared, cell, CLEARANCE_M / resolution);
            }
        }
    }
    return cleared;
}

static Rect free_place(const Floor *floor, double resolution, Dice *dice) {
    for (;;) {
        const Rect area = pallet_at(floor_random_open(floor, dice), resolution);
        bool open = true;
        for (Cell cell = {area.x0, area.y0}; open && cell.y <= area.y1; cell.y++) {
            for (cell.x = area.x0; open && cell.x <= area.x1; cell.x++) {
                open = floor_is_open(floor, cell);
            }
        }
        if (open) {
            return area;
        }
    }
}

/* Only trips that can be driven, since A* would flood the map for the others. */
static void open_fleet(Yard *yard, const Floor *cleared, double resolution, Dice *dice, Samples *first_plans) {
    while (first_plans->count < VEHICLES) {
        const Cell start = floor_random_open(cleared, dice);
        const Cell goal = floor_random_open(cleared, dice);
        const double start_us = now_us();
        if (open_with_body(yard, first_plans->count, start, goal, RADIUS_M)->route.way.status == WAY_OK) {
            samples_add(first_plans, now_us() - start_us);
            transcribe("[\"setup\",\"PUT\",\"/sessions/%zu\",{\"start\":{\"x\":%.17g,\"y\":%.17g},"
                       "\"goal\":{\"x\":%.17g,\"y\":%.17g},\"vehicle\":{\"radius\":%g}}]\n",
                       first_plans->count, (start.x + 0.5) * resolution, (start.y + 0.5) * resolution,
                       (goal.x + 0.5) * resolution, (goal.y + 0.5) * resolution, RADIUS_M);
        }
    }
}

void bench_pallet_delta(const Floor *empty, double resolution, uint64_t seed) {
    Floor floor = floor_copy(empty);
    Floor cleared = clear_for_body(&floor, resolution);
    Dice dice = {seed};
    Yard yard;
    Samples first_plans = {0};
    yard_open_in_metres(&yard, &floor, resolution);
    transcribe_floor(&floor, resolution);
    open_fleet(&yard, &cleared, resolution, &dice, &first_plans);
    Rect landed[DELTAS];
    size_t landed_count = 0;
    size_t lifted_count = 0;
    size_t woken = 0;
    Samples ours = {0};
    Samples baseline = {0};
    for (size_t i = 1; i <= DELTAS; i++) {
        const bool lands = landed_count - lifted_count < STANDING_PALLETS;
        const Rect area =
            lands ? (landed[landed_count++] = free_place(&floor, resolution, &dice)) : landed[lifted_count++];
        floor_set_blocked(&floor, area, lands);
        const double start_us = now_us();
        woken += yard_block(&yard, area, lands)->batch.count;
        samples_add(&ours, now_us() - start_us);
        transcribe_block(area, lands);
        if (i % BASELINE_EVERY == 0) {
            floor_free(&cleared);
            cleared = clear_for_body(&floor, resolution);
            samples_add(&baseline, plan_all_afresh(&yard, &cleared));
        }
    }
    printf("  pallet delta, %d vehicles of radius %.1f m: mean %.1f ms, median %.1f ms, p99 %.1f ms, %.1f woken;\n"
           "    a first plan takes %.1f ms, and each holds %zu KB of search;\n"
           "    fresh A* for all takes %.0f ms, which is %.0f times as long as a delta\n",
           VEHICLES, RADIUS_M, samples_mean(&ours) / 1000, samples_percentile(&ours, 50) / 1000,
           samples_percentile(&ours, 99) / 1000, (double)woken / DELTAS, samples_mean(&first_plans) / 1000,
           yard.host.searches.search_bytes / VEHICLES / 1000, samples_mean(&baseline) / 1000,
           samples_mean(&baseline) / samples_mean(&ours));
    transcribe_baseline(FRESH_A_STAR.name, samples_mean(&baseline));
    transcribe_costs(&yard, resolution / (double)COST_UNIT);
    samples_free(&first_plans);
    samples_free(&ours);
    samples_free(&baseline);
    yard_close(&yard);
    floor_free(&cleared);
    floor_free(&floor);
}
