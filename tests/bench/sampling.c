#include "planner/sampling/legs.h"
#include "planner/sampling/sampler.h"
#include "tests/bench/samples.h"
#include "tests/bench/workloads.h"

#include <stdio.h>

enum { FIRST_BUDGET_US = 1000000, QUICK_US = 20000, STAR_BUDGET_US = 300000, TRIPS_PER_STAR_TRIP = 5 };
enum { WORK_BETWEEN_CLOCKS = 4000 };

static void require(bool holds, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static bool is_clear(void *ground, Point from, Point to) {
    return leg_try(ground, from, to, NULL) < INFINITY;
}

static SamplingResult plan(const SamplingTrip *trip) {
    const double began = now_us();
    const Legs *legs = trip->ground;
    Sampler *sampler = sampler_new(&(SamplerQuestion){trip->improves ? SAMPLING_RRT_STAR : SAMPLING_RRT, legs->terrain,
                                                      trip->start, &trip->goal, 1, .seed = trip->seed});
    SamplingResult result = {INFINITY, trip->budget_us};
    require(sampler, "Out of memory.");
    for (bool goes_on = true; goes_on;) {
        int64_t work = WORK_BETWEEN_CLOCKS;
        SamplerAnswer answer;
        goes_on = sampler_run(sampler, &work) == SEARCH_PAUSED;
        require(sampler_answer(sampler, &answer), "Out of memory.");
        line_release(answer.line);
        const double spent = now_us() - began;
        if (answer.status == WAY_OK && cost_in_cells(answer.cost) < result.length) {
            result = (SamplingResult){cost_in_cells(answer.cost), spent};
        }
        goes_on &= spent < trip->budget_us && (result.length == INFINITY || result.length > trip->enough);
    }
    sampler_free(sampler);
    return result;
}

static const SamplingContender OWN = {"fleetpath", plan};

typedef struct {
    const Floor *floor;
    const Match *match;
    Legs legs;
} Arena;

/* One of `count` trips that have a way, and the length of its shortest grid path. */
static SamplingTrip trip_of(Arena *arena, size_t index, size_t count, double *optimum) {
    const Match *match = arena->match;
    const Floor *floor = arena->floor;
    Dice dice = {match->seed + index};
    Scenario scenario = {0};
    if (match->scenario_count) {
        scenario = match->scenarios[index * match->scenario_count / count];
    }
    while (scenario.optimum <= 0) {
        scenario.start = floor_random_open(floor, &dice);
        scenario.goal = floor_random_open(floor, &dice);
        scenario.optimum = floor_cheapest(floor, scenario.start, scenario.goal, HEADING_COUNT);
    }
    *optimum = scenario.optimum;
    return (SamplingTrip){floor->width,
                          floor->height,
                          &arena->legs,
                          is_clear,
                          point_of(scenario.start),
                          point_of(scenario.goal),
                          .seed = match->seed + index};
}

static void bench_first_paths(Arena *arena, const SamplingContender *contender) {
    const size_t count = arena->match->trips;
    Samples times = {0};
    Samples ratios = {0};
    size_t quick = 0;
    for (size_t i = 0; i < count; i++) {
        double optimum = 0;
        SamplingTrip trip = trip_of(arena, i, count, &optimum);
        trip.budget_us = FIRST_BUDGET_US;
        const SamplingResult result = contender->plan(&trip);
        samples_add(&times, result.found_us);
        samples_add(&ratios, result.length / optimum);
        quick += result.found_us <= QUICK_US;
    }
    printf("  RRT   %-10s first path: median %.0f us, p99 %.0f us, %zu of %zu within %d ms; %.3f of the grid path\n",
           contender->name, samples_percentile(&times, 50), samples_percentile(&times, 99), quick, count,
           QUICK_US / 1000, samples_percentile(&ratios, 50));
    samples_free(&times);
    samples_free(&ratios);
}

/* A peer's paths are then matched, and timed against the moment when it found each. */
static void bench_best_paths(Arena *arena, const SamplingContender *contender) {
    const size_t count = (arena->match->trips + TRIPS_PER_STAR_TRIP - 1) / TRIPS_PER_STAR_TRIP;
    Samples ratios = {0};
    Samples shares = {0};
    size_t solved = 0;
    size_t halved = 0;
    for (size_t i = 0; i < count; i++) {
        double optimum = 0;
        SamplingTrip trip = trip_of(arena, i, count, &optimum);
        trip.improves = true;
        trip.budget_us = STAR_BUDGET_US;
        const SamplingResult result = contender->plan(&trip);
        samples_add(&ratios, result.length / optimum);
        solved += result.length < INFINITY;
        if (contender != &OWN && result.length < INFINITY) {
            trip.enough = result.length + 1e-6;
            const SamplingResult own = plan(&trip);
            const double share = own.length <= trip.enough ? own.found_us / result.found_us : INFINITY;
            samples_add(&shares, share);
            halved += share <= 0.5;
        }
    }
    printf("  RRT*  %-10s after %d ms: %zu of %zu solved; median %.3f of the grid path\n", contender->name,
           STAR_BUDGET_US / 1000, solved, count, samples_percentile(&ratios, 50));
    if (shares.count) {
        printf("        fleetpath has as short a path in a median %.3f of its time, and within half on %zu of %zu\n",
               samples_percentile(&shares, 50), halved, solved);
    }
    samples_free(&ratios);
    samples_free(&shares);
}

void bench_sampling(const Floor *floor, const Match *match) {
    Budget budget = {.limit_bytes = SIZE_MAX / 2};
    Grid *grid = grid_from_floors(&budget, frame_of_floor(&budget, floor->width, floor->height, 0), floor);
    Terrain *terrain = grid ? terrain_new(&budget, grid, &(Profile){0}) : NULL;
    require(terrain, "Out of memory.");
    Arena arena = {floor, match, legs_on(terrain)};
    for (size_t i = 0; match->trips && i <= match->sampling_peer_count; i++) {
        const SamplingContender *contender = i ? match->sampling_peers[i - 1] : &OWN;
        bench_first_paths(&arena, contender);
        bench_best_paths(&arena, contender);
    }
    terrain_release(terrain);
    grid_release(grid);
}
