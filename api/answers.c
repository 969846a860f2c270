/* Writes what sessions answered. */
#include "api/handlers.h"
#include "api/order/order.h"
#include "api/place_json.h"
#include "api/ros_path.h"

#include <inttypes.h>

enum { ERROR_BYTES = 4096 };

void explain_report(const Call *call, const Report *report, Status status, bool at_goal, const Field *object,
                    const Field *place) {
    const Field vehicle = field_member(object, "vehicle");
    const Field radius = field_member(&vehicle, "radius");
    const Field seq = field_member(object, "seq");
    const Frame *frame = call->effects.grid->frame;

    switch (status) {
    case STATUS_NEEDS_RADIUS:
        field_fail(&radius, PROBLEM_MISSING_KEY,
                   "is needed %s: the metres from the vehicle's centre to its furthest corner.",
                   frame->graph ? "under traffic on a graph" : "on a ROS map");
        break;
    case STATUS_NEEDS_SEQ:
        field_fail(&seq, PROBLEM_MISSING_KEY, "is needed under traffic: a number that rises with each report.");
        break;
    case STATUS_NEEDS_CENTRE:
        field_fail(place, PROBLEM_WRONG_UNITS,
                   "is between cells, but the session was opened on a cell. Under traffic report the cells that it is "
                   "centred on, or open it with a pose.");
        break;
    case STATUS_NEEDS_TRAFFIC:
        problem_set(object->problem, PROBLEM_TRAFFIC_CONFLICT,
                    "Nothing holds a vehicle while traffic is off. Switch it on with PUT /v1/maps/%s/traffic.",
                    call->map.text);
        break;
    case STATUS_IS_RELEASED:
        problem_set(object->problem, PROBLEM_RELEASED,
                    "Steps are released to session \"%s\". Have it report stopped, or add ?force=true once it is off "
                    "the floor.",
                    report->session.text);
        break;
    case STATUS_NEEDS_STOP:
        problem_set(object->problem, PROBLEM_RELEASED,
                    "Session \"%s\" has been put in too many places that are still reserved. Have it report stopped.",
                    report->session.text);
        break;
    case STATUS_DOES_NOT_FIT:
        field_fail(
            &vehicle, PROBLEM_TRAFFIC_CONFLICT,
            "would not fit what is released to it: another vehicle, an obstacle or a gate is too near. Report it "
            "with stopped, where there is room.");
        break;
    case STATUS_TOO_WIDE:
        field_fail(&radius, PROBLEM_BAD_VALUE, "and margin may come to %g together, which is %d cells. Are they in %s?",
                   PROFILE_MAX_REACH * frame_cell_size(frame), PROFILE_MAX_REACH,
                   frame->resolution > 0 ? "metres" : "cells");
        break;
    case STATUS_TOO_MANY_KINDS:
        problem_set(object->problem, PROBLEM_TOO_MANY,
                    "The map has %" PRIu64 " kinds of vehicle, which is the limit (max_kinds). Let vehicles share a "
                    "radius, margin, unknown, type, loaded and load_set.",
                    call->settings->limits.max_kinds);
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
    case STATUS_NEEDS_TYPE:
    case STATUS_NEEDS_LOAD:
    case STATUS_NEEDS_LOAD_SET:
        field_fail_place(&vehicle, status, &report->position, &report->position_station, frame);
        break;
    default:
        field_fail_place(place, status, at_goal ? &report->goal : &report->position,
                         at_goal ? &report->goal_station : &report->position_station, frame);
    }
}

/* `object` is where the report stood in the body. */
static void explain(const Call *call, const Task *task, const Field *object) {
    const Answer *answer = &task->answer;
    const Field place = field_member(object, answer->at_goal                     ? "goal"
                                             : task->report->kind == REPORT_OPEN ? "start"
                                                                                 : "position");
    explain_report(call, task->report, answer->status, answer->at_goal, object, &place);
}

void write_answer(Call *call) {
    const Task *task = &call->effects.batch.tasks[0];
    if (task->answer.status != STATUS_OK) {
        const Field root = field_root(NULL, &call->problem);
        explain(call, task, &root);
    } else if (task->report->kind == REPORT_CLOSE) {
        call->reply.status = 204;
        call->reply.content_type = NULL;
    } else if (call->query.format == AS_ORDER) {
        order_write(call, &task->answer.route);
    } else if (call->query.format == AS_ROS_PATH) {
        ros_path_write(&call->reply.body, &task->answer.route, call->query.style.form, &call->problem);
        buffer_add_text(&call->reply.body, "\n");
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

void write_version(Call *call) {
    Buffer *out = &call->reply.body;
    buffer_add_text(out, "{\"version\":");
    buffer_add_number(out, call->effects.version);
    buffer_add_text(out, ",");
}

void write_routes(Call *call) {
    write_version(call);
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
    for (size_t index = 0; index < call->command.report_count + call->refused_count; index++) {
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
        } else if (call->query.format == AS_ORDER) {
            size += order_size(&task->answer.route);
        } else if (call->query.format == AS_ROS_PATH) {
            size += ros_path_size(&task->answer.route);
        } else if (task->answer.news || call->command.kind == COMMAND_REPORT) {
            size += route_json_size(&task->answer.route, call->query.style);
        }
    }
    return size;
}
