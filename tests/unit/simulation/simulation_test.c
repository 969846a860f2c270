/* Seeded fleets with every fault at once, under a referee. FLEETPATH_TEST_SEED=LAYOUT:SEED runs one alone, and
 * FLEETPATH_TEST_TRACE=1 prints its calls. */
#include "api/formats/form.h"
#include "scripts/simulator/shift.h"
#include "tests/unit/simulation/layouts.h"
#include "tests/unit/simulation/radio.h"
#include "tests/unit/simulation/testbed.h"
#include "tests/unit/suites.h"

#include <inttypes.h>

enum { FAULTY_STEPS = 150, QUICK_SEEDS = 2, STALL_AFTER_S = 12 };

typedef struct {
    Dice dice;
    Testbed testbed;
    Radio radio;
    Shift shift;
    const Agv *held; /* by the operator, or NULL */
    bool holds_site;
    uint64_t restarts;
} Run;

static const Weather WEATHERS[] = {
    {0},
    {.lost = 10, .late = 25, .repeated = 10, .single = 20},
    {.lost = 25, .late = 50, .repeated = 25, .single = 100},
};

static bool hold_vehicle(Run *run, const Agv *agv, bool holds) {
    run->held = holds ? agv : NULL;
    return reply_discard(channel_call(&run->radio.channel, "POST", json_pack("{sb}", "hold", holds),
                                      "/sessions/%s/hold?path=none", agv->name));
}

static bool hold_site(Run *run, bool holds) {
    json_t *traffic = json_copy(run->testbed.chart.traffic);
    json_object_set_new(traffic, "hold", json_boolean(holds));
    run->holds_site = holds;
    return crew_hear(&run->shift.crew, channel_call(&run->radio.channel, "PUT", traffic, "/traffic"));
}

static Agv *any_vehicle(Run *run) {
    return &run->shift.crew.agvs[dice_roll(&run->dice, 0, (int32_t)run->shift.crew.count - 1)];
}

/* Someone puts a vehicle down on the far end of another's release. That is safe only if the other hears at once. */
static bool carry_vehicle(Run *run) {
    Crew *crew = &run->shift.crew;
    Agv *carried = any_vehicle(run);
    const Agv *victim = any_vehicle(run);
    if (run->radio.weather.late || carried->range != victim->range || carried == victim || !victim->ahead.count) {
        return true;
    }
    const Location place = victim->ahead.items[victim->ahead.count - 1];
    if (!crew_has_room(crew, place, carried->range->radius)) {
        return true;
    }
    agv_stop(carried);
    carried->at = place;
    json_t *batch = json_pack("{s[o]}", "reports", agv_report(carried, crew->chart, 0, NULL));
    return crew_hear(crew, channel_call(crew->channel, "POST", batch, "/positions?path=none"));
}

/* The faults that the simulator does not make by itself. Each begins in about so many steps of a hundred. */
static bool meddle(Run *run) {
    Dice *dice = &run->dice;
    if (dice_percent(dice, 2)) {
        run->restarts++;
        return testbed_restart(&run->testbed) || channel_fail(&run->radio.channel, "%s", run->testbed.channel.error);
    }
    if (dice_percent(dice, 5)) {
        return hold_vehicle(run, run->held ? run->held : any_vehicle(run), !run->held);
    }
    if (dice_percent(dice, run->holds_site ? 30 : 1)) {
        return hold_site(run, !run->holds_site);
    }
    if (dice_percent(dice, 5)) {
        return gatekeeper_shut_all(&run->shift.gatekeeper, &run->shift.crew);
    }
    return !dice_percent(dice, 3) || carry_vehicle(run);
}

static bool step(Run *run) {
    Testbed *testbed = &run->testbed;
    return shift_step(&run->shift) &&
           (testbed_inspect(testbed) || channel_fail(&run->radio.channel, "%s", testbed->channel.error)) &&
           (referee_watch(&testbed->referee, &run->shift.crew) ||
            channel_fail(&run->radio.channel, "%s", testbed->referee.breach));
}

static bool fail_starved(Run *run) {
    Buffer routes = {0};
    for (size_t i = 0; i < run->shift.crew.count; i++) {
        if (run->shift.duties[i].is_late) {
            buffer_add_text(&routes, "\n");
            buffer_add_value(&routes, run->shift.crew.agvs[i].route);
        }
    }
    channel_fail(&run->radio.channel, "%zu have starved:%.*s", run->shift.late_count, (int)routes.size, routes.data);
    buffer_free(&routes);
    return false;
}

static bool drive(Run *run) {
    Shift *shift = &run->shift;
    bool sound = true;
    while (sound && shift->now < FAULTY_STEPS) {
        sound = meddle(run) && step(run);
    }
    sound = sound && (!run->held || hold_vehicle(run, run->held, false)) && hold_site(run, false);
    run->radio.weather = (Weather){.single = run->radio.weather.single};
    for (const uint64_t end = shift_wind_down(shift); sound && shift->late_count && shift->now < end;) {
        sound = step(run);
    }
    return sound && (!shift->late_count || fail_starved(run));
}

static ShiftPlan draw_plan(const Layout *layout, Dice *dice) {
    ShiftPlan plan = {.crew = layout->crew, .stalls = 0.01, .breakdowns = 0.002, .deltas = 0.1, .repair_steps = 30};
    plan.seed = dice->state;
    plan.noise = dice_percent(dice, 50) ? 0.45 * CHART_TOLERANCE : 0;
    plan.speed = dice_percent(dice, 50) ? (layout->pitch > 0 ? layout->pitch * 0.55 : 1.3) : 0;
    return plan;
}

static bool begin(Run *run, const Layout *layout, uint64_t seed) {
    Dice *dice = &run->dice;
    Buffer upload = {0};
    REQUIRE(layout_write(layout, dice, &upload), "the files of %s cannot be read", layout->name);
    json_t *traffic = json_pack("{sisiso*}", "release_ahead", dice_roll(dice, 1, 5), "stall_after_s", STALL_AFTER_S,
                                "pitch", layout->pitch > 0 ? json_real(layout->pitch) : NULL);
    const bool opened = testbed_open(&run->testbed, text_in(&upload), traffic);
    run->testbed.is_traced = getenv("FLEETPATH_TEST_TRACE") != NULL;
    if (run->testbed.is_traced && layout->draw) {
        printf("%.*s\n", (int)upload.size, upload.data);
    }
    buffer_free(&upload);
    REQUIRE(opened, "%s: %s", layout->name, run->testbed.channel.error);
    run->radio = radio_new(&run->testbed.channel, WEATHERS[seed % COUNT_OF(WEATHERS)], ~dice->state);
    const ShiftPlan plan = draw_plan(layout, dice);
    return shift_begin(&run->shift, &run->radio.channel, &run->testbed.chart, &plan);
}

typedef struct {
    uint64_t vehicle_steps, steps_judged, goals, stops, silences, restarts, openings;
} Totals;

static void simulate(const Layout *layout, uint64_t seed, Totals *totals) {
    Run *run = must_allocate(1, sizeof *run);
    run->dice.state = seed * 1000 + strlen(layout->name);
    REQUIRE(begin(run, layout, seed) && drive(run),
            "FLEETPATH_TEST_SEED=%s:%" PRIu64 " CK_RUN_CASE=simulation replays this, in step %" PRIu64 ": %s",
            layout->name, seed, run->shift.now, run->radio.channel.error);
    totals->vehicle_steps += run->shift.score.steps * run->shift.crew.count;
    totals->steps_judged += run->testbed.referee.steps_judged;
    totals->goals += run->shift.score.goals;
    totals->stops += run->testbed.referee.stops;
    totals->silences += run->testbed.referee.silences;
    totals->restarts += run->restarts;
    totals->openings += run->shift.gatekeeper.openings;
    shift_free(&run->shift);
    radio_free(&run->radio);
    testbed_close(&run->testbed);
    REQUIRE(!host_bytes(&run->testbed.local.desk.host), "%s:%" PRIu64 " has kept memory", layout->name, seed);
    free(run);
}

/* Layouts begin at different seeds, so that even one run of each meets every weather. */
static void simulate_layout(const Layout *layouts, int index) {
    const Layout *layout = &layouts[index];
    const char *wanted = getenv("FLEETPATH_TEST_SEED");
    Totals totals = {0};
    if (wanted) {
        const size_t length = strlen(layout->name);
        if (strncmp(wanted, layout->name, length) == 0 && wanted[length] == ':') {
            simulate(layout, strtoull(wanted + length + 1, NULL, 10), &totals);
        }
        return;
    }
    const int seeds = seed_count(QUICK_SEEDS);
    if (layout->is_plain && seeds < QUICK_SEEDS) {
        return;
    }
    const int first = 1 + index % (int)COUNT_OF(WEATHERS);
    for (int seed = first; seed < first + seeds; seed++) {
        simulate(layout, (uint64_t)seed, &totals);
    }
    ck_assert_msg(totals.steps_judged && totals.stops, "%s has tested too little", layout->name);
    if (seeds > QUICK_SEEDS) {
        printf("%s: %" PRIu64 " vehicle steps with faults, %" PRIu64 " goals, %" PRIu64 " stops, %" PRIu64
               " silences, %" PRIu64 " restarts, %" PRIu64 " gates opened\n",
               layout->name, totals.vehicle_steps, totals.goals, totals.stops, totals.silences, totals.restarts,
               totals.openings);
        fflush(stdout);
    }
}

START_TEST(promises_hold_on_drawn_layouts) {
    simulate_layout(DRAWN_LAYOUTS, _i);
}

START_TEST(promises_hold_on_public_maps) {
    simulate_layout(PUBLIC_LAYOUTS, _i);
}

void add_simulation_tests(TCase *tests) {
    tcase_add_loop_test(tests, promises_hold_on_drawn_layouts, 0, (int)DRAWN_LAYOUT_COUNT);
    const char *folder = getenv("FLEETPATH_TEST_MAPS");
    if (folder && *folder) {
        tcase_add_loop_test(tests, promises_hold_on_public_maps, 0, (int)PUBLIC_LAYOUT_COUNT);
    } else {
        puts("skipped: traffic on public maps, since FLEETPATH_TEST_MAPS is not set");
        fflush(stdout);
    }
}
