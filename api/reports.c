/* Reads what clients say to sessions. */
#include "api/handlers.h"
#include "api/trip_json.h"
#include "planner/array.h"

#include <inttypes.h>

bool begin_report(Call *call, ReportKind kind) {
    call->command.reports = malloc(sizeof(Report));
    if (!call->command.reports) {
        return problem_no_memory(&call->problem);
    }
    call->command.report_count = 1;
    call->command.reports[0] = (Report){.kind = kind, .session = call->member};
    return true;
}

bool read_open(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    return begin_report(call, REPORT_OPEN) && report_read_opening(&root, call->command.reports);
}

bool read_position(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    return begin_report(call, REPORT_UPDATE) && report_read(&root, REPORT_KEYS, "position", call->command.reports);
}

bool read_goal(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    const Field goal = field_member(&root, "goal");
    return begin_report(call, REPORT_UPDATE) && report_read(&root, "goal", NULL, call->command.reports) &&
           (goal.value || field_fail(&goal, PROBLEM_MISSING_KEY, "is missing. It must be a place, or null to park."));
}

bool read_hold(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    const Field hold = field_member(&root, "hold");
    const Field position = field_member(&root, "position");
    const bool has_position = field_is_given(&position);
    bool is_held = false;
    if (!begin_report(call, REPORT_UPDATE) ||
        !report_read(&root, "hold, stopped, position", has_position ? "position" : NULL, call->command.reports) ||
        !field_boolean(&hold, &is_held)) {
        return false;
    }
    Report *report = call->command.reports;
    report->flags[FLAG_HOLD] = SWITCH_KEEP;
    report->flags[FLAG_OPERATOR_HOLD] = is_held ? SWITCH_ON : SWITCH_OFF;
    return has_position || !report->is_stopped ||
           field_fail(&position, PROBLEM_MISSING_KEY,
                      "is missing. With stopped, it must say where the vehicle stands.");
}

bool read_look(Call *call, json_t *body) {
    (void)body;
    return begin_report(call, REPORT_READ);
}

bool read_close(Call *call, json_t *body) {
    (void)body;
    return begin_report(call, REPORT_CLOSE);
}

/* A bad report fails alone, so its problem is its own. */
static bool read_batched(Call *call, const Field *reports, size_t index, size_t *refused_capacity) {
    static const char KEYS[] = "session, " REPORT_KEYS;
    Problem problem;
    Field item = field_item(reports, index);
    item.problem = &problem;
    const Field session = field_member(&item, "session");
    Report *report = &call->command.reports[call->command.report_count];
    *report = (Report){.kind = REPORT_UPDATE};
    const bool named = field_id(&session, &report->session);
    if (report_read(&item, KEYS, "position", report) && named) {
        call->command.report_count++;
        return true;
    }
    errand_release(report->errand);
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
    if (!field_object(&root, "reports") || !field_array(&reports, &count)) {
        return false;
    }
    if (count > most) {
        return field_fail(&reports, PROBLEM_TOO_LARGE,
                          "holds %zu, over the limit of %" PRIu64 " (max_reports). Send them in parts.", count, most);
    }
    call->command.wishes.with_others = true;
    call->command.reports = malloc((count + 1) * sizeof(Report));
    bool read = call->command.reports || problem_no_memory(&call->problem);
    size_t refused_capacity = 0;
    for (size_t i = 0; read && i < count; i++) {
        read = read_batched(call, &reports, i, &refused_capacity);
    }
    return read;
}
