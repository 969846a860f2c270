/* Reads what clients say to sessions. */
#include "api/field.h"
#include "api/handlers.h"
#include "planner/array.h"

#include <inttypes.h>

#define TRAFFIC_KEYS "stopped, hold, may_yield"

static bool read_vehicle(const Field *object, Vehicle *vehicle) {
    static const Keys KEYS = {"moves", "radius, margin, tolerance, turn_cost, unknown, speed, type, loaded, load_set, "
                                       "braking_distance, switch_margin"};
    const Field moves = field_member(object, "moves");
    const double count = json_number_value(moves.value);
    if (!field_object(object, KEYS)) {
        return false;
    }
    if (moves.value && count != HEADING_STRAIGHT_COUNT && count != HEADING_COUNT) {
        return field_fail(&moves, PROBLEM_BAD_VALUE, "must be 4 or 8.");
    }
    vehicle->moves = (uint32_t)count;
    return true;
}

/* Optional keys may be null, as many clients write what they lack. For the goal, null is a value: parked. */
static bool is_given(const Field *field) {
    return field->value && !json_is_null(field->value);
}

/* `position_key` is NULL for a call that takes no position. */
static bool read_report(const Field *object, Keys keys, const char *position_key, Report *report) {
    const Field goal = field_member(object, "goal");
    const Field vehicle = field_member(object, "vehicle");
    const Field seq = field_member(object, "seq");
    if (!field_object(object, keys)) {
        return false;
    }
    if (position_key) {
        const Field position = field_member(object, position_key);
        report->has_position = true;
        if (!field_cell(&position, &report->position)) {
            return false;
        }
    }
    report->goal_change = is_given(&goal) ? GOAL_SET : goal.value ? GOAL_NONE : GOAL_KEEP;
    report->has_seq = is_given(&seq);
    return (!is_given(&goal) || field_cell(&goal, &report->goal)) &&
           (!is_given(&vehicle) || read_vehicle(&vehicle, &report->vehicle)) &&
           (!report->has_seq || field_whole(&seq, 0, INT64_MAX, &report->seq));
}

static bool begin_report(Call *call, ReportKind kind) {
    call->command.reports = malloc(sizeof(Report));
    if (!call->command.reports) {
        return problem_no_memory(&call->problem);
    }
    call->command.report_count = 1;
    call->command.reports[0] = (Report){.kind = kind, .session = call->session};
    return true;
}

bool read_open(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    return begin_report(call, REPORT_OPEN) &&
           read_report(&root, (Keys){"start, goal, vehicle, seq", TRAFFIC_KEYS}, "start", call->command.reports);
}

bool read_position(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    return begin_report(call, REPORT_UPDATE) &&
           read_report(&root, (Keys){"position, seq, goal, vehicle", TRAFFIC_KEYS}, "position", call->command.reports);
}

bool read_goal(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    const Field goal = field_member(&root, "goal");
    return begin_report(call, REPORT_UPDATE) && read_report(&root, (Keys){"goal", ""}, NULL, call->command.reports) &&
           (goal.value ||
            field_fail(&goal, PROBLEM_MISSING_KEY, "is missing. It must be a cell, [x, y], or null to park."));
}

bool read_look(Call *call, json_t *body) {
    (void)body;
    return begin_report(call, REPORT_READ);
}

bool read_close(Call *call, json_t *body) {
    (void)body;
    return begin_report(call, REPORT_CLOSE);
}

bool read_since(Call *call, json_t *body) {
    (void)body;
    call->command.since = call->query.since;
    return true;
}

/* A bad report fails alone, so its problem is its own. */
static bool read_batched(Call *call, const Field *reports, size_t index, size_t *refused_capacity) {
    static const Keys KEYS = {"session, position, seq, goal, vehicle", TRAFFIC_KEYS};
    Problem problem;
    Field item = field_item(reports, index);
    item.problem = &problem;
    const Field session = field_member(&item, "session");
    Report *report = &call->command.reports[call->command.report_count];
    *report = (Report){.kind = REPORT_UPDATE};
    const bool named = field_id(&session, &report->session);
    if (read_report(&item, KEYS, "position", report) && named) {
        call->command.report_count++;
        return true;
    }
    RefusedReport *refused = array_grow(call->refused, call->refused_count, refused_capacity, sizeof *refused);
    if (!refused) {
        return problem_no_memory(&call->problem);
    }
    call->refused = refused;
    refused[call->refused_count++] = (RefusedReport){index, report->session, problem};
    return true;
}

bool read_batch(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    const Field reports = field_member(&root, "reports");
    const uint64_t most = call->settings->limits.max_reports;
    size_t count = 0;
    if (!field_object(&root, (Keys){"reports", ""}) || !field_array(&reports, &count)) {
        return false;
    }
    if (count > most) {
        return field_fail(&reports, PROBLEM_TOO_LARGE,
                          "holds %zu, over the limit of %" PRIu64 " (max_reports). Send them in parts.", count, most);
    }
    call->command.reports = malloc((count + 1) * sizeof(Report));
    bool read = call->command.reports || problem_no_memory(&call->problem);
    size_t refused_capacity = 0;
    for (size_t i = 0; read && i < count; i++) {
        read = read_batched(call, &reports, i, &refused_capacity);
    }
    return read;
}
