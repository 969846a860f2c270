#include "api/formats/upload.h"
#include "tests/bench/network.h"
#include "tests/bench/samples.h"
#include "tests/bench/transcript.h"
#include "tests/bench/workloads.h"

#include <inttypes.h>
#include <stdio.h>

enum { VEHICLES = 1000, DELTAS = 600, STANDING_CLOSURES = 10, BASELINE_EVERY = 200 };

#define NO_WAY (-1.0)

typedef struct {
    uint32_t start, goal;
} Journey;

typedef struct {
    Lane *lane;
    bool closes;
} Toggle;

/* All that happens, drawn before anything is timed. */
typedef struct {
    Network network;
    Journey journeys[VEHICLES];
    Toggle toggles[DELTAS];
    uint32_t *nodes; /* room for one route */
} Script;

static void require(bool holds, const char *name, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "%s: %s\n", name, complaint);
        exit(EXIT_FAILURE);
    }
}

static uint32_t random_below(size_t count, Dice *dice) {
    return (uint32_t)dice_roll(dice, 0, (int32_t)count - 1);
}

static Lane *random_open_lane(const Network *network, Dice *dice) {
    for (;;) {
        Lane *lane = &network->lanes[random_below(network->lane_count, dice)];
        if (!lane->closed) {
            return lane;
        }
    }
}

/* Any open lane, if no vehicle has a route left. */
static Lane *lane_on_a_route(const Script *script, Dice *dice) {
    void *planner = LANE_A_STAR.open(&script->network);
    const uint32_t first = random_below(VEHICLES, dice);
    size_t count = 0;
    for (size_t i = 0; count < 2 && i < VEHICLES; i++) {
        const Journey journey = script->journeys[(first + i) % VEHICLES];
        count = LANE_A_STAR.plan(planner, journey.start, journey.goal, script->nodes);
    }
    LANE_A_STAR.close(planner);
    if (count < 2) {
        return random_open_lane(&script->network, dice);
    }
    const uint32_t leg = random_below(count - 1, dice);
    return network_lane(&script->network, script->nodes[leg], script->nodes[leg + 1]);
}

/* Every other closure is on a route. Once enough stand, the oldest is reopened before the next. */
static void draw_toggles(Script *script, Dice *dice) {
    Lane *closed[DELTAS];
    size_t closed_count = 0;
    size_t reopened_count = 0;
    for (size_t i = 0; i < DELTAS; i++) {
        const bool closes = closed_count - reopened_count < STANDING_CLOSURES;
        if (closes) {
            closed[closed_count] =
                closed_count % 2 ? random_open_lane(&script->network, dice) : lane_on_a_route(script, dice);
        }
        Lane *lane = closed[closes ? closed_count++ : reopened_count++];
        lane->closed = closes;
        script->toggles[i] = (Toggle){lane, closes};
    }
    while (reopened_count < closed_count) {
        closed[reopened_count++]->closed = false;
    }
}

static void draw_script(Script *script, uint32_t node_count, Dice *dice) {
    script->network = network_warehouse(node_count, dice);
    script->nodes = must_allocate(script->network.node_count, sizeof *script->nodes);
    for (size_t i = 0; i < VEHICLES; i++) {
        script->journeys[i].start = random_below(script->network.node_count, dice);
        script->journeys[i].goal = random_below(script->network.node_count, dice);
    }
    draw_toggles(script, dice);
}

static void upload(Yard *yard, const Network *network) {
    Buffer json = network_json(network);
    const Settings settings = settings_defaults();
    Problem problem = {0};
    Buffer warnings = {0};
    const Reader reader = {
        .limits = &settings.limits, .budget = yard_begin(yard), .problem = &problem, .warnings = &warnings};
    Survey survey = {0};
    const double start_us = now_us();
    require(upload_read((Text){json.data, json.size}, &reader, &survey), FLEETPATH.name, problem.detail);
    yard_take_grid(yard, survey.grid);
    const double taken_us = now_us() - start_us;
    require(yard->site && !warnings.size, FLEETPATH.name, "the upload failed, or warned");
    printf("  reading and building %.1f MB of JSON takes %.0f ms, and the map holds %.1f MB\n", (double)json.size / 1e6,
           taken_us / 1000, (double)host_bytes(&yard->host) / 1e6);
    transcribe("[\"upload\",\"PUT\",\"\",%s]\n", json.data);
    buffer_free(&json);
}

static Id node_name(uint32_t node) {
    Id name;
    snprintf(name.text, sizeof name.text, "n%" PRIu32, node);
    return name;
}

static void open_fleet(Yard *yard, const Journey *journeys, Samples *first_plans) {
    for (size_t i = 0; i < VEHICLES; i++) {
        const Report report = {.kind = REPORT_OPEN,
                               .session = vehicle_id(i),
                               .has_position = true,
                               .position = {.form = PLACE_STATION},
                               .position_station = node_name(journeys[i].start),
                               .goal_change = GOAL_SET,
                               .goal = {.form = PLACE_STATION},
                               .goal_station = node_name(journeys[i].goal)};
        const double start_us = now_us();
        const Answer *answer = yard_report(yard, report);
        samples_add(first_plans, now_us() - start_us);
        require(answer && answer->status == STATUS_OK && way_is_found(&answer->route.way), FLEETPATH.name,
                "a vehicle has no first route");
        transcribe("[\"setup\",\"PUT\",\"/sessions/%zu\",{\"start\":\"%s\",\"goal\":\"%s\"}]\n", i,
                   report.position_station.text, report.goal_station.text);
    }
}

/* Returns how many sessions it woke. */
static size_t apply_toggle(Yard *yard, Toggle toggle, Samples *times) {
    Place ends[] = {{.form = PLACE_STATION}, {.form = PLACE_STATION}};
    Id names[] = {node_name(toggle.lane->from), node_name(toggle.lane->to)};
    Change change = {{ends, names, 2, SHAPE_EDGE}, .blocked = toggle.closes ? SWITCH_ON : SWITCH_OFF};
    const double start_us = now_us();
    const Effects *effects = yard_change(yard, &change, 1);
    samples_add(times, now_us() - start_us);
    yard->command.delta = (Delta){0};
    require(effects->status == STATUS_OK && effects->changed == 1, FLEETPATH.name, "a delta did not change one edge");
    toggle.lane->closed = toggle.closes;
    transcribe("[\"timed\",\"POST\",\"/deltas\",{\"changes\":[{\"edge\":[\"%s\",\"%s\"],\"blocked\":%s}]}]\n",
               names[0].text, names[1].text, toggle.closes ? "true" : "false");
    return effects->batch.count;
}

/* Of the route that a baseline has just written. */
static double checked_length(const Script *script, const char *name, Journey journey, size_t count) {
    const uint32_t *nodes = script->nodes;
    require(!count || (nodes[0] == journey.start && nodes[count - 1] == journey.goal), name, "a route has wrong ends");
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        const Lane *lane = network_lane(&script->network, nodes[i - 1], nodes[i]);
        require(lane && !lane->closed, name, "a route leaves the open lanes");
        length += lane->length;
    }
    return count ? length : NO_WAY;
}

/* As plan_all_afresh. The planner rounds each edge to a micrometre, and the costs may differ by that much. */
static double plan_all_on_lanes(Yard *yard, const Script *script, const LaneContender *baseline) {
    const Batch *routes = &yard_execute(yard, (Command){.kind = COMMAND_READ_ROUTES})->batch;
    require(routes->count == VEHICLES, FLEETPATH.name, "a session is missing");
    void *planner = baseline->open(&script->network);
    double total_us = 0;
    for (size_t i = 0; i < routes->count; i++) {
        const Route *route = &routes->tasks[i].answer.route;
        const Journey journey = script->journeys[strtoul(route->session.text, NULL, 10)];
        const double start_us = now_us();
        const size_t count = baseline->plan(planner, journey.start, journey.goal, script->nodes);
        total_us += now_us() - start_us;
        const double known = checked_length(script, baseline->name, journey, count);
        const double ours = way_is_found(&route->way) ? (double)route->way.cost / GRAPH_COST_UNIT : NO_WAY;
        if (fabs(ours - known) > (double)count / GRAPH_MICROMETRES) {
            fprintf(stderr, "session %s, from n%" PRIu32 " to n%" PRIu32 ", costs %.6f, but %.6f with %s\n",
                    route->session.text, journey.start, journey.goal, ours, known, baseline->name);
            exit(EXIT_FAILURE);
        }
    }
    baseline->close(planner);
    return total_us;
}

void bench_lane_delta(const LaneMatch *match, uint64_t seed) {
    Script script;
    draw_script(&script, match->node_count, &(Dice){seed});
    printf("A generated network, %" PRIu32 " nodes and %" PRIu32 " edges\n", script.network.node_count,
           script.network.lane_count);
    Yard yard;
    Samples first_plans = {0};
    upload(&yard, &script.network);
    open_fleet(&yard, script.journeys, &first_plans);
    size_t woken = 0;
    Samples ours = {0};
    Samples baselines[MOST_CONTENDERS] = {0};
    for (size_t i = 1; i <= DELTAS; i++) {
        woken += apply_toggle(&yard, script.toggles[i - 1], &ours);
        for (size_t k = 0; i % BASELINE_EVERY == 0 && k < match->baseline_count; k++) {
            samples_add(&baselines[k], plan_all_on_lanes(&yard, &script, match->baselines[k]));
        }
    }
    printf("  lane delta, %d vehicles: mean %.3f ms, median %.3f ms, p99 %.3f ms, %.1f woken;\n"
           "    a first plan takes %.3f ms, and each holds %zu KB of search\n",
           VEHICLES, samples_mean(&ours) / 1000, samples_percentile(&ours, 50) / 1000,
           samples_percentile(&ours, 99) / 1000, (double)woken / DELTAS, samples_mean(&first_plans) / 1000,
           yard.host.searches.search_bytes / VEHICLES / 1000);
    for (size_t k = 0; k < match->baseline_count; k++) {
        const double mean_us = samples_mean(&baselines[k]);
        printf("    %s for all takes %.0f ms, which is %.0f times as long as a delta\n", match->baselines[k]->name,
               mean_us / 1000, mean_us / samples_mean(&ours));
        transcribe_baseline(match->baselines[k]->name, mean_us);
        samples_free(&baselines[k]);
    }
    transcribe_costs(&yard, 1 / GRAPH_COST_UNIT);
    samples_free(&first_plans);
    samples_free(&ours);
    yard_close(&yard);
    free(script.nodes);
    network_discard(&script.network);
}
