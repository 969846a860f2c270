/* A square kilometre at 10 cm, within the daemon's default memory. It is too large for the judge's arrays, so the only
 * check is that every vehicle has a route. */
#include "config/settings.h"
#include "tests/bench/bodies.h"
#include "tests/bench/racks.h"
#include "tests/bench/samples.h"
#include "tests/bench/workloads.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

enum { VEHICLES = 100, PALLETS = 20, SIDE = 10000, TENTH_SIDE = 3162, ROOM_CELLS = 8 };

#define RESOLUTION_M 0.1
#define RADIUS_M 0.5

static Grid *build(Budget *budget, const Racks *racks) {
    Frame *frame = frame_of_floor(budget, racks->width, racks->height, racks->resolution);
    Grid *grid = frame ? grid_new(budget, frame) : NULL;
    uint16_t *row = must_allocate((size_t)racks->width, sizeof *row);
    for (Cell cell = {0, 0}; cell.y < racks->height; cell.y++) {
        for (cell.x = 0; cell.x < racks->width; cell.x++) {
            row[cell.x] = racks_cover(racks, cell) ? LAYOUT_WALL : 0;
        }
        if (!grid || !layer_write_row(&grid->layers[GRID_LAYOUT], (Cell){0, cell.y}, racks->width, row)) {
            abort();
        }
    }
    grid_finish(grid);
    frame_release(frame);
    free(row);
    return grid;
}

static Cell random_clear(const Racks *racks, Dice *dice) {
    for (;;) {
        const int32_t x = dice_roll(dice, ROOM_CELLS, racks->width - 1 - ROOM_CELLS);
        const Cell cell = {x, dice_roll(dice, ROOM_CELLS, racks->height - 1 - ROOM_CELLS)};
        bool clear = true;
        for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
            clear &= !racks_cover(racks, cell_step(cell, heading, ROOM_CELLS));
        }
        if (clear) {
            return cell;
        }
    }
}

/* A pallet may land on a vehicle or its goal. */
static void require_route(const Answer *answer) {
    const WayStatus status = answer && answer->status == STATUS_OK ? answer->route.way.status : WAY_UNPLANNED;
    if (status == WAY_UNPLANNED || status == WAY_UNREACHABLE) {
        fputs("a vehicle has no route\n", stderr);
        exit(EXIT_FAILURE);
    }
}

/* At a waypoint of a random vehicle, other than its ends. */
static Rect pallet_on_a_route(Yard *yard, Dice *dice) {
    for (;;) {
        const Report read = {.kind = REPORT_READ, .session = vehicle_id((size_t)dice_roll(dice, 0, VEHICLES - 1))};
        const Path *path = yard_report(yard, read)->route.way.path;
        if (path->count > 4) {
            const Rect area = pallet_at(path->points[dice_roll(dice, 2, (int32_t)path->count - 3)], RESOLUTION_M);
            return rect_intersection(area, grid_bounds(site_map(yard->site)->grid));
        }
    }
}

static void time_delta(Yard *yard, Rect area, bool blocked, Samples *deltas, Samples *replans) {
    const double start_us = now_us();
    const Batch *woken = &yard_block(yard, area, blocked)->batch;
    const double taken_us = now_us() - start_us;
    samples_add(deltas, taken_us);
    for (size_t i = 0; i < woken->count; i++) {
        require_route(&woken->tasks[i].answer);
        samples_add(replans, taken_us / (double)woken->count);
    }
}

static void print_times(const char *name, Samples *samples) {
    printf("  %-22s %5zu %10.1f %10.1f %10.1f\n", name, samples->count, samples_percentile(samples, 50) / 1000,
           samples_mean(samples) / 1000, samples_percentile(samples, 100) / 1000);
    samples_free(samples);
}

static void measure(int32_t side, uint64_t seed) {
    const Racks racks = {side, side, RESOLUTION_M};
    Dice dice = {seed};
    Yard yard;
    Budget *budget = yard_begin(&yard);
    budget->limit_bytes = settings_defaults().limits.memory_mb << 20U;
    double start_us = now_us();
    yard_take_grid(&yard, build(budget, &racks));
    printf(
        "A generated warehouse, %d x %d at %.1f m, with %d vehicles of radius %.1f m\n  built in %.0f ms, as %zu MB\n",
        side, side, RESOLUTION_M, VEHICLES, RADIUS_M, (now_us() - start_us) / 1000, budget_reserved(budget) >> 20U);
    Samples first_plans = {0};
    for (size_t i = 0; i < VEHICLES; i++) {
        const Cell start = random_clear(&racks, &dice);
        const Cell goal = random_clear(&racks, &dice);
        start_us = now_us();
        require_route(open_with_body(&yard, i, start, goal, RADIUS_M));
        samples_add(&first_plans, now_us() - start_us);
    }
    Samples landings = {0};
    Samples liftings = {0};
    Samples replans = {0};
    for (size_t i = 0; i < PALLETS; i++) {
        const Rect area = pallet_on_a_route(&yard, &dice);
        time_delta(&yard, area, true, &landings, &replans);
        time_delta(&yard, area, false, &liftings, &replans);
    }
    printf("  %-22s %5s %10s %10s %10s\n", "", "count", "median ms", "mean ms", "most ms");
    print_times("first plan", &first_plans);
    print_times("pallet on a route", &landings);
    print_times("pallet lifted", &liftings);
    print_times("for each one woken", &replans);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("  peak resident memory %ld MB; %" PRIu64 " searches evicted in %" PRIu64 " plans\n", usage.ru_maxrss / 1024,
           yard.host.searches.counters.evictions, yard.host.searches.counters.replans);
    yard_close(&yard);
}

/* The smaller first, since the peak of memory is that of the process. */
void bench_large_site(uint64_t seed) {
    measure(TENTH_SIDE, seed);
    measure(SIDE, seed);
}
