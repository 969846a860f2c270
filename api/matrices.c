/* POST .../matrix */
#include "api/handlers.h"
#include "api/pace_json.h"
#include "api/trip_json.h"

enum { MOST_PLACES = 2000, MOST_COSTS = 1000000, COST_BYTES = 16 };

static bool count_places(const Field *list, size_t *count) {
    return field_array(list, count) &&
           (*count <= MOST_PLACES ||
            field_fail(list, PROBLEM_TOO_LARGE, "holds %zu, over the limit of %d. Ask in parts.", *count, MOST_PLACES));
}

bool read_matrix(Call *call, json_t *body) {
    Command *command = &call->command;
    const Field root = field_root(body, &call->problem);
    const Field sources = field_member(&root, "sources");
    const Field targets = field_member(&root, "targets");
    const Field vehicle = field_member(&root, "vehicle");
    Report model = {.kind = REPORT_OPEN};
    size_t rows = 0;
    size_t columns = 0;
    if (!field_object(&root, "sources, targets, vehicle") || !count_places(&sources, &rows) ||
        !count_places(&targets, &columns) || !report_read_vehicle(&vehicle, &model)) {
        return false;
    }
    if (rows * columns > MOST_COSTS) {
        return field_fail(&targets, PROBLEM_TOO_LARGE,
                          "and the sources make %zu costs, over the limit of %d. Ask in parts.", rows * columns,
                          MOST_COSTS);
    }
    command->question.source_count = rows;
    command->reports = malloc((rows + columns + 1) * sizeof(Report));
    bool read = command->reports || problem_no_memory(&call->problem);
    for (size_t i = 0; read && i < rows + columns; i++) {
        const Field place = i < rows ? field_item(&sources, i) : field_item(&targets, i - rows);
        Report *report = &command->reports[command->report_count++];
        *report = model;
        report->has_position = i < rows;
        read = i < rows ? field_position(&place, &report->position, &report->position_station)
                        : field_expect(&place, field_is_given(&place), "a place") && report_read_goal(&place, report);
    }
    return read;
}

static void explain(Call *call) {
    const Findings *findings = call->effects.findings;
    const size_t rows = call->command.question.source_count;
    const Field root = field_root(NULL, &call->problem);
    const Field list = field_member(&root, findings->report < rows ? "sources" : "targets");
    const Field place = field_item(&list, findings->report - (findings->report < rows ? 0 : rows));
    explain_report(call, &call->command.reports[findings->report], findings->status, findings->at_goal, &root, &place);
}

void write_matrix(Call *call) {
    const Findings *findings = call->effects.findings;
    const size_t rows = call->command.question.source_count;
    const size_t columns = call->command.report_count - rows;
    const double unit = frame_cost_unit(call->effects.grid->frame);
    Buffer *out = &call->reply.body;
    if (findings->status != STATUS_OK) {
        explain(call);
        return;
    }
    write_version(call);
    buffer_add_text(out, "\"costs\":[");
    for (size_t row = 0; row < rows; row++) {
        buffer_add_text(out, row ? ",[" : "[");
        for (size_t column = 0; column < columns; column++) {
            const Cost cost = findings->costs[row * columns + column];
            buffer_add(out, ",", column > 0);
            if (cost < COST_INFINITE) {
                buffer_add_decimal(out, (double)cost / unit, DECIMALS);
            } else {
                buffer_add_text(out, "null");
            }
        }
        buffer_add_text(out, "]");
    }
    buffer_add_text(out, "]}\n");
}

size_t size_of_matrix(const Call *call) {
    const size_t rows = call->command.question.source_count;
    return rows * (1 + call->command.report_count - rows) * COST_BYTES;
}
