/* Writes what sessions answered. */
#include "api/field.h"
#include "api/handlers.h"

#include <inttypes.h>

enum { ERROR_BYTES = 4096 };

/* `object` is where the report stood in the body. */
static void explain(const Call *call, const Task *task, const Field *object) {
    const Report *report = task->report;
    const Field position = field_member(object, report->kind == REPORT_OPEN ? "start" : "position");
    const Field goal = field_member(object, "goal");
    switch (task->answer.status) {
    case STATUS_OFF_MAP:
        field_fail_off_map(&position, report->position, call->effects.grid);
        break;
    case STATUS_GOAL_OFF_MAP:
        field_fail_off_map(&goal, report->goal, call->effects.grid);
        break;
    case STATUS_NO_SESSION:
        problem_set(object->problem, PROBLEM_NO_SESSION,
                    "There is no session \"%s\" on map \"%s\". Open it with PUT /v1/maps/%s/sessions/%s.",
                    report->session.text, call->map.text, call->map.text, report->session.text);
        if (object->parent) {
            problem_point_at(object->problem, "/reports/%zu/session", object->index);
        }
        break;
    case STATUS_TOO_MANY_SESSIONS:
        problem_set(object->problem, PROBLEM_TOO_MANY,
                    "There are %" PRIu64
                    " sessions, which is the limit (max_sessions). Delete those that are not in use.",
                    call->settings->limits.max_sessions);
        break;
    default:
        problem_no_memory(object->problem);
    }
}

void write_answer(Call *call) {
    const Task *task = &call->effects.batch.tasks[0];
    if (task->answer.status != STATUS_OK) {
        const Field root = field_root(NULL, &call->problem);
        explain(call, task, &root);
    } else if (task->report->kind == REPORT_CLOSE) {
        call->reply.status = 204;
        call->reply.content_type = NULL;
    } else {
        call->reply.status = task->answer.created ? 201 : 200;
        route_write(&call->reply.body, &task->answer.route, call->query.style, task->answer.ignored);
        buffer_add_text(&call->reply.body, "\n");
    }
}

static void add_routes(Call *call, bool only_news) {
    Buffer *out = &call->reply.body;
    const Batch *batch = &call->effects.batch;
    size_t written = 0;
    buffer_add_text(out, "\"routes\":[");
    for (size_t i = 0; i < batch->count; i++) {
        const Answer *answer = &batch->tasks[i].answer;
        if (answer->status == STATUS_OK && (answer->news || !only_news)) {
            buffer_add(out, ",", written++ > 0);
            route_write(out, &answer->route, call->query.style, answer->ignored);
        }
    }
    buffer_add_text(out, "]");
}

void write_news(Call *call) {
    add_routes(call, true);
    buffer_add_text(&call->reply.body, "}\n");
}

void write_routes(Call *call) {
    Buffer *out = &call->reply.body;
    buffer_add_text(out, "{\"version\":");
    buffer_add_number(out, call->effects.version);
    buffer_add_text(out, ",");
    write_news(call);
}

static void add_error(Buffer *out, const RefusedReport *refused, size_t *written) {
    json_t *error = json_pack("{s:I, s:s?}", "index", (json_int_t)refused->index, "session",
                              *refused->session.text ? refused->session.text : NULL);
    if (json_object_update_new(error, problem_to_json(&refused->problem)) != 0) {
        json_decref(error);
        error = NULL;
    }
    buffer_add(out, ",", (*written)++ > 0);
    buffer_add_json(out, error);
}

void write_batch(Call *call) {
    Buffer *out = &call->reply.body;
    const Batch *batch = &call->effects.batch;
    buffer_add_text(out, "{");
    add_routes(call, false);
    buffer_add_text(out, ",\"errors\":[");
    size_t written = 0;
    size_t unread = 0;
    for (size_t index = 0; index < batch->count + call->refused_count; index++) {
        if (unread < call->refused_count && call->refused[unread].index == index) {
            add_error(out, &call->refused[unread++], &written);
        } else if (batch->tasks[index - unread].answer.status != STATUS_OK) {
            const Task *task = &batch->tasks[index - unread];
            RefusedReport refused = {.index = index, .session = task->report->session};
            const Field root = field_root(NULL, &refused.problem);
            const Field reports = field_member(&root, "reports");
            const Field item = field_item(&reports, index);
            explain(call, task, &item);
            add_error(out, &refused, &written);
        }
    }
    buffer_add_text(out, "]}\n");
}

size_t size_of_routes(const Call *call) {
    const Batch *batch = &call->effects.batch;
    size_t size = call->refused_count * ERROR_BYTES;
    for (size_t i = 0; i < batch->count; i++) {
        const Task *task = &batch->tasks[i];
        if (task->answer.status != STATUS_OK) {
            size += ERROR_BYTES;
        } else if (task->answer.news || call->command.kind == COMMAND_REPORT) {
            size += route_json_size(&task->answer.route, call->query.style);
        }
    }
    return size;
}
