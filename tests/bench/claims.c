/* What tutorials say of D* Lite: how few nodes an update touches, the time that it saves, and how soon it reacts. */
#include "tests/bench/samples.h"
#include "tests/bench/workloads.h"

#include <stdio.h>
#include <stdlib.h>

enum { WALL_PERCENT = 20, UPDATES_A_TRIP = 20, FEW_NODES = 8 };

typedef struct {
    Samples ours, afresh;
    size_t small_updates;
} Tally;

typedef struct {
    Floor floor;
    void *ours, *afresh;
    Cell *points, *known;
} Trial;

static Cell random_cell_on(const Cell *points, size_t count, Dice *dice) {
    int32_t steps = 0;
    Cell chosen = points[0];
    for (size_t i = 1; i < count; i++) {
        const int32_t leg = cell_steps_between(points[i - 1], points[i]);
        steps += leg;
        if (dice_roll(dice, 1, steps) <= leg) {
            chosen = cell_step(points[i - 1], cell_heading(points[i - 1], points[i]), dice_roll(dice, 1, leg));
        }
    }
    return chosen;
}

static void run_trip(Trial *trial, Dice *dice, bool on_route, Tally *tally) {
    const Cell start = floor_random_open(&trial->floor, dice);
    const Cell goal = floor_random_open(&trial->floor, dice);
    size_t count = FLEETPATH.first_plan(trial->ours, start, goal, trial->points);
    FRESH_A_STAR.first_plan(trial->afresh, start, goal, trial->known);
    Edit lifts[UPDATES_A_TRIP];
    size_t updates = 0;
    for (; updates < UPDATES_A_TRIP && count > 1; updates++) {
        const Cell cell =
            on_route ? random_cell_on(trial->points, count, dice) : floor_random_open(&trial->floor, dice);
        const Edit block = {rect_between(cell, cell), true};
        lifts[updates] = (Edit){block.area, false};
        floor_at(&trial->floor, cell)->blocked = true;
        const double start_us = now_us();
        count = FLEETPATH.replan(trial->ours, start, &block, 1, trial->points);
        const double between_us = now_us();
        const size_t known_count = FRESH_A_STAR.replan(trial->afresh, start, &block, 1, trial->known);
        const double end_us = now_us();
        require_same_cost(FLEETPATH.name, &trial->floor, trial->points, count, trial->known, known_count);
        /* Sealed trips are left out: A* floods the map for them, which would flatter us. */
        if (count) {
            samples_add(&tally->ours, between_us - start_us);
            samples_add(&tally->afresh, end_us - between_us);
            tally->small_updates += fleetpath_expanded(trial->ours) <= FEW_NODES;
        }
    }
    for (size_t i = 0; i < updates; i++) {
        floor_at(&trial->floor, (Cell){lifts[i].area.x0, lifts[i].area.y0})->blocked = false;
    }
    FLEETPATH.replan(trial->ours, start, lifts, updates, trial->points);
    FRESH_A_STAR.replan(trial->afresh, start, lifts, updates, trial->known);
}

static void measure(int32_t side, size_t trips, uint64_t seed) {
    Dice dice = {seed};
    const size_t cells = (size_t)side * (size_t)side;
    Trial trial = {.floor = floor_cluttered(side, side, WALL_PERCENT, &dice),
                   .points = must_allocate(cells, sizeof(Cell)),
                   .known = must_allocate(cells, sizeof(Cell))};
    trial.ours = FLEETPATH.open(&trial.floor);
    trial.afresh = FRESH_A_STAR.open(&trial.floor);
    for (int on_route = 0; on_route <= 1; on_route++) {
        Tally tally = {0};
        for (size_t i = 0; i < trips; i++) {
            run_trip(&trial, &dice, on_route, &tally);
        }
        printf("  %4d x %-4d %-9s %15.1f%% %9.1f%% %10.1f %10.1f\n", side, side, on_route ? "on route" : "anywhere",
               100.0 * (double)tally.small_updates / (double)tally.ours.count,
               100 - 100 * tally.ours.sum / tally.afresh.sum, samples_mean(&tally.ours),
               samples_percentile(&tally.ours, 99));
        samples_free(&tally.ours);
        samples_free(&tally.afresh);
    }
    FLEETPATH.close(trial.ours);
    FRESH_A_STAR.close(trial.afresh);
    free(trial.points);
    free(trial.known);
    floor_free(&trial.floor);
}

void bench_textbook_claims(uint64_t seed) {
    printf("One cell is blocked at a time, on grids of %d%% walls\n  %-11s %-9s %16s %10s %10s %10s\n", WALL_PERCENT,
           "grid", "block", "at most 8 nodes", "time saved", "mean us", "p99 us");
    measure(100, 500, seed);
    measure(1000, 50, seed);
}
