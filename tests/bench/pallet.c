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

/* Zones of 4 by 3 m, with costs from 2 to 5, until they cover a tenth of the open floor. */
static void add_zones(Yard *yard, const Floor *floor, double resolution, Dice *dice) {
    int64_t left = 0;
    for (int32_t i = 0; i < floor->width * floor->height; i++) {
        left += floor_is_open(floor, (Cell){i % floor->width, i / floor->width});
    }
    left /= 10;
    for (size_t number = 0; left > 0; number++) {
        const Cell corner = floor_random_open(floor, dice);
        const Rect area = {corner.x, corner.y, min_i32(corner.x + (int32_t)(4 / resolution), floor->width) - 1,
                           min_i32(corner.y + (int32_t)(3 / resolution), floor->height) - 1};
        const int32_t cost = dice_roll(dice, 2, 5);
        for (Cell cell = corner; cell.y <= area.y1; cell.y++) {
            for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
                left -= floor_is_open(floor, cell) && floor_at(floor, cell)->cost == 1;
                floor_at(floor, cell)->cost = fmax(floor_at(floor, cell)->cost, cost);
            }
        }
        const Id name = vehicle_id(number);
        Zone *zone = zone_new(&name);
        zone->rules.weight = (uint16_t)(cost * WEIGHT_PLAIN);
        zone->where = where_rect(area, must_allocate(2, sizeof(Place)));
        yard_execute(yard,
                     (Command){.kind = COMMAND_ENTRY, .roster = ROSTER_ZONES, .name = name, .entry = &zone->entry});
        entry_release(&zone->entry);
        transcribe("[\"upload\",\"PUT\",\"/zones/%zu\",{\"rect\":[%d,%d,%d,%d],\"cost\":%d}]\n", number, area.x0,
                   area.y0, area.x1, area.y1, cost);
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

/* Every vehicle gets a new trip, on a site that has been in use. */
static void plan_new_trips(Yard *yard, const Floor *cleared, double resolution, Dice *dice) {
    Samples plans = {0};
    transcript_close();
    open_fleet(yard, cleared, resolution, dice, &plans);
    printf("    a new trip's plan then takes %.0f us, and fresh A* %.0f times as long\n", samples_mean(&plans),
           plan_all_afresh(yard, cleared) / plans.sum);
    samples_free(&plans);
}

void bench_pallet_delta(const Floor *empty, double resolution, bool has_zones, uint64_t seed) {
    Floor floor = floor_copy(empty);
    Dice dice = {seed};
    Yard yard;
    Samples first_plans = {0};
    yard_open_in_metres(&yard, &floor, resolution);
    transcribe_floor(&floor, resolution);
    if (has_zones) {
        add_zones(&yard, &floor, resolution, &dice);
    }
    Floor cleared = clear_for_body(&floor, resolution);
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
    printf(
        "  pallet delta, %d vehicles of radius %.1f m: mean %.2f ms, median %.2f ms, p99 %.1f ms, %.1f woken;\n"
        "    the first plans take %.2f ms each with deriving and surveying the map, and each holds %zu KB of search;\n"
        "    fresh A* for all takes %.0f ms, which is %.0f times as long as a delta\n",
        VEHICLES, RADIUS_M, samples_mean(&ours) / 1000, samples_percentile(&ours, 50) / 1000,
        samples_percentile(&ours, 99) / 1000, (double)woken / DELTAS, samples_mean(&first_plans) / 1000,
        yard.host.searches.search_bytes / VEHICLES / 1000, samples_mean(&baseline) / 1000,
        samples_mean(&baseline) / samples_mean(&ours));
    transcribe_baseline(FRESH_A_STAR.name, samples_mean(&baseline));
    transcribe_costs(&yard, resolution / (double)COST_UNIT);
    plan_new_trips(&yard, &cleared, resolution, &dice);
    samples_free(&first_plans);
    samples_free(&ours);
    samples_free(&baseline);
    yard_close(&yard);
    floor_free(&cleared);
    floor_free(&floor);
}
