/* POST .../plan */
#include "api/delta_json.h"
#include "api/handlers.h"
#include "api/pace_json.h"
#include "api/recording_json.h"
#include "api/trip_json.h"

#include <time.h>

#define ALGORITHM_WORDS "astar, dijkstra, dstar_lite, lpa_star, rrt, rrt_star, rrt_then_astar, astar_then_rrt_star"
#define HEURISTIC_WORDS "zero, manhattan, euclidean, octile, chebyshev, blend, landmarks"
#define MOST_BUDGET_MS 60000.0
#define SAMPLING_BUDGET_MS 500.0
#define MOST_WEIGHT 100.0

enum { MOST_QUEUE_CAP = 10000 };

static uint64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Gives the word's place in the list, from 1, or 0 for a field that is not given. */
static bool read_choice(const Field *field, const char *words, uint32_t *choice) {
    const bool read = !field_is_given(field) || field_word(field, words, choice);
    *choice += field_is_given(field);
    return read;
}

static bool read_number(const Field *root, const char *key, double least, double most, double *number) {
    const Field field = field_member(root, key);
    return !field_is_given(&field) || field_number(&field, least, most, number);
}

static bool read_count(const Field *root, const char *key, int64_t least, int64_t most, uint64_t *count) {
    const Field field = field_member(root, key);
    int64_t whole = 0;
    const bool read = !field_is_given(&field) || field_whole(&field, least, most, &whole);
    *count = (uint64_t)whole;
    return read;
}

/* A key that the algorithm would ignore is refused. */
static bool check_keys(const Field *root, const Question *question, const Vehicle *vehicle) {
    const Algorithm algorithm = question->algorithm;
    const bool samples = algorithm_samples(algorithm);
    const bool repairs = algorithm_repairs(algorithm);
    const bool estimates = !samples && algorithm != ALGORITHM_DIJKSTRA;
    const Field vehicle_field = field_member(root, "vehicle");
    const struct {
        Field field;
        bool applies;
        const char *users;
    } keys[] = {
        {field_member(root, "heuristic"), estimates || question->tactics.heuristic == HEURISTIC_ZERO,
         "astar, dstar_lite and lpa_star"},
        {field_member(root, "weight"), estimates || question->tactics.weight == 1, "astar, dstar_lite and lpa_star"},
        {field_member(root, "window"), !samples && !repairs, "astar and dijkstra"},
        {field_member(root, "queue_cap"), !samples && !repairs, "astar and dijkstra"},
        {field_member(root, "max_samples"), samples, "the planners that sample"},
        {field_member(&vehicle_field, "moves"), !samples || vehicle_moves(vehicle) == HEADING_COUNT,
         "the planners that do not sample"},
        {field_member(&vehicle_field, "turn_cost"), !samples || vehicle->numbers[VEHICLE_TURN_COST] == 0,
         "the planners that do not sample"},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (field_is_given(&keys[i].field) && !keys[i].applies) {
            return field_fail(&keys[i].field, PROBLEM_BAD_VALUE, "is only for %s. Leave it out.", keys[i].users);
        }
    }
    return true;
}

static bool read_question(const Field *root, Question *question) {
    const Field algorithm = field_member(root, "algorithm");
    const Field heuristic = field_member(root, "heuristic");
    Tactics *tactics = &question->tactics;
    uint32_t choices[2] = {0};
    uint64_t cap = 0;
    double budget_ms = -1;
    const bool read = read_choice(&algorithm, ALGORITHM_WORDS, &choices[0]) &&
                      read_choice(&heuristic, HEURISTIC_WORDS, &choices[1]) &&
                      read_number(root, "weight", 1, MOST_WEIGHT, &tactics->weight) &&
                      read_number(root, "window", 1e-3, MOST_COORDINATE, &tactics->window) &&
                      read_count(root, "queue_cap", 1, MOST_QUEUE_CAP, &cap) &&
                      read_number(root, "budget_ms", 0, MOST_BUDGET_MS, &budget_ms) &&
                      read_count(root, "seed", 0, INT64_MAX, &question->seed) &&
                      read_count(root, "max_samples", 1, INT64_MAX, &question->max_samples);
    question->algorithm = (Algorithm)choices[0];
    tactics->heuristic = (Heuristic)choices[1];
    tactics->queue_cap = cap;
    if (budget_ms < 0 && algorithm_samples(question->algorithm)) {
        budget_ms = question->max_samples ? MOST_BUDGET_MS : SAMPLING_BUDGET_MS;
    }
    question->clock_ns = clock_ns;
    question->deadline_ns = budget_ms < 0 ? 0 : clock_ns() + (uint64_t)(budget_ms * 1e6);
    return read;
}

bool read_plan(Call *call, json_t *body) {
    static const char KEYS[] =
        "start, goal, vehicle, algorithm, heuristic, weight, changes, source, budget_ms, window, "
        "queue_cap, seed, max_samples";
    Command *command = &call->command;
    const Field root = field_root(body, &call->problem);
    const Field goal = field_member(&root, "goal");
    const Field changes = field_member(&root, "changes");
    const Field source = field_member(&root, "source");
    command->delta.max_cells = call->settings->limits.max_delta_cells;
    return begin_report(call, REPORT_OPEN) && report_read(&root, KEYS, "start", command->reports) &&
           (field_is_given(&goal) || field_fail(&goal, PROBLEM_MISSING_KEY, "is missing. It must be a place.")) &&
           read_question(&root, &command->question) &&
           check_keys(&root, &command->question, &command->reports->vehicle) &&
           (!field_is_given(&changes) || delta_read_changes(&changes, &command->delta)) &&
           delta_read_source(&source, &command->delta);
}

static void explain(Call *call) {
    const Findings *findings = call->effects.findings;
    const Field root = field_root(NULL, &call->problem);
    const Field algorithm = field_member(&root, "algorithm");
    const Field heuristic = field_member(&root, "heuristic");
    const Field place = field_member(&root, findings->at_goal ? "goal" : "start");
    if (findings->at_delta) {
        delta_explain(&call->command.delta, findings->status, &findings->fault, call->effects.grid->frame,
                      &call->problem);
    } else if (findings->status == STATUS_NEEDS_GRID) {
        field_fail(&algorithm, PROBLEM_BAD_VALUE,
                   "samples open floor, but this map is a graph. Choose astar, or none.");
    } else if (findings->status == STATUS_NEEDS_LIFT) {
        field_fail(&algorithm, PROBLEM_BAD_VALUE,
                   "keeps to one floor, but the goal is on another. Choose astar_then_rrt_star, or none.");
    } else if (findings->status == STATUS_NO_LANDMARKS) {
        field_fail(&heuristic, PROBLEM_TOO_LARGE, "landmarks is for grids of up to %d cells. Choose octile, or none.",
                   ATLAS_MAX_CELLS);
    } else {
        explain_report(call, call->command.reports, findings->status, findings->at_goal, &root, &place);
    }
}

static void write_part(Buffer *out, const char *opening, const RouteStats *stats) {
    buffer_add_text(out, opening);
    effort_write(out, stats);
    buffer_add_text(out, "}");
}

static void write_stats(Buffer *out, const Call *call) {
    const Findings *findings = call->effects.findings;
    const RouteStats *all = &findings->route.stats;
    stats_write(out, all);
    if (findings->was_repaired) {
        const RouteStats first = {findings->first.expanded, cost_min(findings->first.time_ns, all->time_ns), 0,
                                  METHOD_FRESH};
        write_part(out, ",\"first\":{", &first);
        write_part(out, ",\"repair\":{",
                   &(RouteStats){all->expanded - first.expanded, all->time_ns - first.time_ns, 0, METHOD_REPAIR});
    }
    if (algorithm_samples(call->command.question.algorithm)) {
        buffer_add_text(out, ",\"samples\":");
        buffer_add_number(out, findings->samples);
    }
    if (findings->first_cost && way_is_found(&findings->route.way)) {
        buffer_add_text(out, ",\"first_cost\":");
        buffer_add_decimal(out, (double)findings->first_cost / frame_cost_unit(findings->route.way.frame), DECIMALS);
    }
    buffer_add_text(out, "}");
}

void write_plan(Call *call) {
    const Findings *findings = call->effects.findings;
    Buffer *out = &call->reply.body;
    if (findings->status != STATUS_OK) {
        explain(call);
        return;
    }
    buffer_add_text(out, "{\"map_version\":");
    buffer_add_number(out, findings->route.map_version);
    route_write_way(out, &findings->route, call->query.style,
                    findings->route.way.status == WAY_PARTIAL ? &findings->aim : NULL);
    buffer_add_text(out, findings->is_optimal ? ",\"optimal\":true" : ",\"optimal\":false");
    write_stats(out, call);
    if (findings->recording) {
        buffer_add_text(out, ",\"trace\":");
        recording_write(out, findings->recording);
    }
    buffer_add_text(out, "}\n");
}

size_t size_of_plan(const Call *call) {
    const Findings *findings = call->effects.findings;
    return route_json_size(&findings->route, call->query.style) + recording_json_size(findings->recording);
}
