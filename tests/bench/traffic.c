#include "tests/bench/workloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 1000, STALLS_IN_A_MILLION = 2000, SHORTEST_STALL = 5, LONGEST_STALL = 30 };

typedef struct {
    Cell at, next, goal;
    int32_t resumes_at;
} Driver;

typedef struct {
    Yard yard;
    const Floor *floor;
    Dice dice;
    Driver *drivers;
    Report *reports;
    size_t count, goals, waits;
    int32_t stalls;
    double coordinator_ms, site_ms;
} Shift;

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void send_reports(Shift *shift, size_t count) {
    const Command command = {
        .kind = COMMAND_REPORT, .wishes.with_others = true, .reports = shift->reports, .report_count = count};
    Effects effects;
    const double start_ms = cpu_ms();
    site_apply(shift->yard.site, &command, &effects, NULL);
    Job *run = job_queue_pop(&shift->yard.host.jobs);
    const double run_ms = cpu_ms();
    run->run(run, &(int64_t){0});
    shift->coordinator_ms += cpu_ms() - run_ms;
    run->finish(run);
    host_deliver(&shift->yard.host);
    shift->site_ms += cpu_ms() - start_ms;
    for (const Task *task = effects.batch.tasks; task < effects.batch.tasks + effects.batch.count; task++) {
        const Holding *holding = &task->answer.route.trip.release->holding;
        Driver *driver = &shift->drivers[strtoul(task->answer.route.session.text, NULL, 10)];
        driver->next = cell_at(holding_stop(holding, holding->at + (holding_steps(holding) > 0))->point);
    }
    effects_free(&effects);
}

static void take_step(Shift *shift, int32_t now) {
    size_t count = 0;
    for (size_t i = 0; i < shift->count; i++) {
        Driver *driver = &shift->drivers[i];
        if (now >= driver->resumes_at && dice_roll(&shift->dice, 1, 1000000) <= shift->stalls) {
            driver->resumes_at = now + dice_roll(&shift->dice, SHORTEST_STALL, LONGEST_STALL);
        }
        if (now < driver->resumes_at) {
            continue;
        }
        shift->waits += cell_equal(driver->at, driver->next);
        driver->at = driver->next;
        Report *report = &shift->reports[count++];
        *report = report_position(vehicle_id(i), driver->at);
        report->has_seq = true;
        report->seq = now + 1;
        shift->goals += now && cell_equal(driver->at, driver->goal);
        while (cell_equal(driver->at, driver->goal)) {
            driver->goal = floor_random_open(shift->floor, &shift->dice);
            report->goal_change = GOAL_SET;
            report->goal = place_of_cell(driver->goal);
        }
    }
    send_reports(shift, count);
}

static void park_all(Shift *shift) {
    Floor free = floor_copy(shift->floor);
    for (size_t i = 0; i < shift->count; i++) {
        const Cell start = floor_random_open(&free, &shift->dice);
        floor_set_blocked(&free, rect_of(start), true);
        shift->drivers[i] = (Driver){start, start, start, 0};
        shift->reports[i] = report_position(vehicle_id(i), start);
        shift->reports[i].kind = REPORT_OPEN;
    }
    floor_free(&free);
    send_reports(shift, shift->count);
}

static void run_shift(const Floor *floor, const Match *match, uint32_t ahead, int32_t stalls) {
    const size_t count = match->vehicles;
    Shift shift = {.floor = floor,
                   .dice = {match->seed},
                   .drivers = must_allocate(count, sizeof(Driver)),
                   .reports = must_allocate(count, sizeof(Report)),
                   .count = count,
                   .stalls = stalls};
    yard_open(&shift.yard, floor);
    const TrafficChange rules = {{.enabled = true, .release_ahead = ahead},
                                 {[RULE_ENABLED] = true, [RULE_RELEASE_AHEAD] = true}};
    yard_execute(&shift.yard, (Command){.kind = COMMAND_TRAFFIC, .traffic = rules});
    park_all(&shift);
    for (int32_t now = 0; now < STEPS; now++) {
        take_step(&shift, now);
    }
    const Host *host = &shift.yard.host;
    printf("  traffic, %zu vehicles, %u ahead, %s: %.2f goals a step, %.1f%% of the time waiting, %zu knots undone, "
           "%zu KB each;\n"
           "    CPU a step: %.2f ms in the coordinator, %.2f ms with reports and routes\n",
           count, ahead, stalls ? "stalls" : "no stalls", (double)shift.goals / STEPS,
           100.0 * (double)shift.waits / (double)(count * STEPS), (size_t)host->traffic.knots,
           host_bytes(host) / count / 1000, shift.coordinator_ms / STEPS, shift.site_ms / STEPS);
    yard_close(&shift.yard);
    free(shift.drivers);
    free(shift.reports);
}

void bench_traffic(const Floor *floor, const Match *match) {
    run_shift(floor, match, 1, 0);
    run_shift(floor, match, TRAFFIC_DEFAULTS.release_ahead, STALLS_IN_A_MILLION);
}
