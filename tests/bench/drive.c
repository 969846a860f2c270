#include "tests/bench/samples.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_BETWEEN_BLOCKS = 10, STANDING_BLOCKS = 10, NEAREST_BLOCK = 5, FARTHEST_BLOCK = 20, BLOCK_CELLS = 4 };
enum { MOST_REPLANS = 500 };

void require_same_cost(const char *name, const Floor *floor, const Cell *points, size_t count, const Cell *known,
                       size_t known_count) {
    const double cost = floor_drive(floor, points, count, HEADING_COUNT);
    const double least = floor_drive(floor, known, known_count, HEADING_COUNT);
    if ((count > 0) != (known_count > 0) || fabs(cost - least) > 1e-4 * fabs(least)) {
        fprintf(stderr, "%s drives a cost of %f, but the least is %f\n", name, cost, least);
        exit(EXIT_FAILURE);
    }
}

/* The cells of a 2 by 2 square that were open when it landed. */
typedef struct {
    Cell cells[BLOCK_CELLS];
    size_t count;
} Block;

typedef struct {
    const Contender *contender;
    void *planner;
    Floor floor;
    Cell position, goal;
    Cell *points, *known_points;
    size_t point_count;
    Block blocks[STANDING_BLOCKS + 1]; /* oldest first */
    size_t block_count;
    Edit edits[(STANDING_BLOCKS + 1) * BLOCK_CELLS];
    size_t edit_count;
    Samples first_plans, cold_plans, replans, trips;
} Driver;

static size_t steps_left(const Driver *driver) {
    size_t steps = 0;
    for (size_t i = 1; i < driver->point_count; i++) {
        steps += (size_t)cell_steps_between(driver->points[i - 1], driver->points[i]);
    }
    return steps;
}

static Cell cell_ahead(const Driver *driver, int32_t steps) {
    for (size_t i = 1; i < driver->point_count; i++) {
        const Cell from = driver->points[i - 1];
        const int32_t leg = cell_steps_between(from, driver->points[i]);
        if (steps <= leg) {
            return cell_step(from, cell_heading(from, driver->points[i]), steps);
        }
        steps -= leg;
    }
    return driver->goal;
}

static void edit_block(Driver *driver, const Block *block, bool blocked) {
    for (size_t i = 0; i < block->count; i++) {
        floor_at(&driver->floor, block->cells[i])->blocked = blocked;
        driver->edits[driver->edit_count++] = (Edit){rect_between(block->cells[i], block->cells[i]), blocked};
    }
}

static void land_block(Driver *driver, Cell corner) {
    Block *block = &driver->blocks[driver->block_count++];
    block->count = 0;
    for (int32_t i = 0; i < BLOCK_CELLS; i++) {
        const Cell cell = {corner.x + i % 2, corner.y + i / 2};
        if (floor_is_open(&driver->floor, cell) && !cell_equal(cell, driver->goal) &&
            !cell_equal(cell, driver->position)) {
            block->cells[block->count++] = cell;
        }
    }
    edit_block(driver, block, true);
}

static void lift_oldest(Driver *driver) {
    edit_block(driver, &driver->blocks[0], false);
    memmove(driver->blocks, driver->blocks + 1, --driver->block_count * sizeof(Block));
}

static double replan(Driver *driver) {
    const double start_us = now_us();
    driver->point_count =
        driver->contender->replan(driver->planner, driver->position, driver->edits, driver->edit_count, driver->points);
    const double taken_us = now_us() - start_us;
    driver->edit_count = 0;
    return taken_us;
}

/* A vehicle that is sealed in waits, and the blocks go one by one. */
static bool next_event(Driver *driver, Dice *dice, bool anywhere) {
    if (!driver->point_count && driver->block_count) {
        lift_oldest(driver);
        return true;
    }
    const int32_t left = (int32_t)steps_left(driver) - STEPS_BETWEEN_BLOCKS;
    if (left <= NEAREST_BLOCK) {
        return false;
    }
    const int32_t distance = dice_roll(dice, NEAREST_BLOCK, anywhere ? left : min_i32(left, FARTHEST_BLOCK));
    const Cell corner = cell_ahead(driver, STEPS_BETWEEN_BLOCKS + distance);
    driver->position = cell_ahead(driver, STEPS_BETWEEN_BLOCKS);
    land_block(driver, corner);
    if (driver->block_count > STANDING_BLOCKS) {
        lift_oldest(driver);
    }
    return true;
}

static void check(const Driver *driver) {
    void *referee = FRESH_A_STAR.open(&driver->floor);
    const size_t count = FRESH_A_STAR.first_plan(referee, driver->position, driver->goal, driver->known_points);
    require_same_cost(driver->contender->name, &driver->floor, driver->points, driver->point_count,
                      driver->known_points, count);
    FRESH_A_STAR.close(referee);
}

/* Returns its time. */
static double plan_trip(Driver *driver, const Match *match, size_t trip, Dice *dice) {
    *dice = (Dice){match->seed * 1000003 + trip};
    const Scenario *scenario =
        match->scenarios
            ? &match->scenarios[(trip * match->scenario_count / match->trips + match->seed) % match->scenario_count]
            : NULL;
    driver->position = scenario ? scenario->start : floor_random_open(&driver->floor, dice);
    driver->goal = scenario ? scenario->goal : floor_random_open(&driver->floor, dice);
    const double start_us = now_us();
    driver->point_count =
        driver->contender->first_plan(driver->planner, driver->position, driver->goal, driver->points);
    return now_us() - start_us;
}

/* One after another, as in a batch. The first plan of a drive finds the caches emptied by the last one's referee. */
static void plan_trips(Driver *driver, const Match *match) {
    for (size_t trip = 0; trip < match->trips; trip++) {
        Dice dice;
        const double taken_us = plan_trip(driver, match, trip, &dice);
        if (driver->point_count) {
            samples_add(&driver->first_plans, taken_us);
        }
    }
}

static void drive(Driver *driver, const Match *match, size_t trip, bool anywhere) {
    Dice dice;
    double trip_us = plan_trip(driver, match, trip, &dice);
    if (!driver->point_count) {
        return;
    }
    samples_add(&driver->cold_plans, trip_us);
    for (size_t i = 0; i < MOST_REPLANS && next_event(driver, &dice, anywhere); i++) {
        const double taken_us = replan(driver);
        samples_add(&driver->replans, taken_us);
        trip_us += taken_us;
    }
    samples_add(&driver->trips, trip_us);
    check(driver);
    while (driver->block_count) {
        lift_oldest(driver);
    }
    replan(driver);
}

static void print_row(const char *workload, const char *name, Samples *samples, const Samples *ours) {
    printf("  %-16s %-22s %10.1f %10.1f %10.2f\n", workload, name, samples_percentile(samples, 50),
           samples_mean(samples), samples_mean(samples) / samples_mean(ours));
}

static void print_results(Driver *drivers, size_t count, bool anywhere) {
    for (size_t i = 0; !anywhere && i < count; i++) {
        print_row("first plan", drivers[i].contender->name, &drivers[i].first_plans, &drivers[0].first_plans);
    }
    for (size_t i = 0; !anywhere && i < count; i++) {
        print_row("first plan, cold", drivers[i].contender->name, &drivers[i].cold_plans, &drivers[0].cold_plans);
    }
    for (size_t i = 0; i < count; i++) {
        print_row(anywhere ? "drive, anywhere" : "drive", drivers[i].contender->name, &drivers[i].replans,
                  &drivers[0].replans);
    }
    for (size_t i = 0; !anywhere && i < count; i++) {
        print_row("trip", drivers[i].contender->name, &drivers[i].trips, &drivers[0].trips);
    }
}

/* The planners take turns trip by trip, so that a change in the machine's speed falls on all alike. */
static void run_match(const Floor *floor, const Match *match, bool anywhere) {
    const size_t cells = (size_t)floor->width * (size_t)floor->height;
    Driver *drivers = must_allocate(match->contender_count, sizeof *drivers);
    for (size_t i = 0; i < match->contender_count; i++) {
        drivers[i] = (Driver){.contender = match->contenders[i],
                              .planner = match->contenders[i]->open(floor),
                              .floor = floor_copy(floor),
                              .points = must_allocate(cells, sizeof(Cell)),
                              .known_points = must_allocate(cells, sizeof(Cell))};
    }
    for (size_t i = 0; !anywhere && i < match->contender_count; i++) {
        plan_trips(&drivers[i], match);
    }
    for (size_t trip = 0; trip < match->trips; trip += anywhere ? 4 : 1) {
        for (size_t i = 0; i < match->contender_count; i++) {
            drive(&drivers[i], match, trip, anywhere);
        }
    }
    print_results(drivers, match->contender_count, anywhere);
    for (size_t i = 0; i < match->contender_count; i++) {
        drivers[i].contender->close(drivers[i].planner);
        floor_free(&drivers[i].floor);
        free(drivers[i].points);
        free(drivers[i].known_points);
        samples_free(&drivers[i].first_plans);
        samples_free(&drivers[i].cold_plans);
        samples_free(&drivers[i].replans);
        samples_free(&drivers[i].trips);
    }
    free(drivers);
}

void bench_drives(const Floor *floor, const Match *match) {
    printf("  %-16s %-22s %10s %10s %10s\n", "workload", "planner", "median us", "mean us", "mean/ours");
    run_match(floor, match, false);
    run_match(floor, match, true);
}
