#include "api/desk.h"

#include <stdio.h>

void desk_open(Desk *desk) {
    *desk = (Desk){.settings = settings_defaults()};
    host_init(&desk->host, desk->settings.limits.memory_mb << 20U, desk->settings.limits.max_sessions,
              desk->settings.limits.max_kinds);
}

void desk_close(Desk *desk) {
    call_free(&desk->call);
    if (desk->site) {
        site_close(desk->site);
    }
    job_queue_drain(&desk->host.jobs);
}

static void act(Desk *desk) {
    Call *call = &desk->call;
    const Action action = call->endpoint->action;
    if (action != ACTION_COMMAND && action != ACTION_PUT_MAP) {
        return;
    }
    if (!desk->site && action == ACTION_PUT_MAP && call->command.dry_run) {
        return;
    }
    if (!desk->site && action == ACTION_PUT_MAP) {
        const SiteOptions options = {.version = 1, .listener = desk->listener};
        desk->site = site_new(&desk->host, call->command.survey.grid, &options);
        call->created = true;
        call->command.kind = COMMAND_READ_MAP;
    }
    if (desk->site) {
        site_execute(desk->site, &call->command, &call->effects);
    } else if (action == ACTION_PUT_MAP) {
        problem_no_memory(&call->problem);
    } else {
        call_fail_no_map(call);
    }
}

const Reply *desk_send(Desk *desk, const char *line, Text body) {
    Call *call = &desk->call;
    call_free(call);
    *call = (Call){.settings = &desk->settings, .budget = &desk->host.searches.budget, .command.now_ms = desk->now_ms};
    char method[16];
    const size_t length = strcspn(line, " ");
    snprintf(method, sizeof method, "%.*s", (int)length, line);
    if (call_route(call, method, line + length + (line[length] == ' '), NULL) && call_admits_body(call, body.size)) {
        buffer_add(&call->body, body.data, body.size);
        if (call_weigh(call) && call_read(call)) {
            act(desk);
        }
    }
    call_write(call);
    if (call->reply.body.data) {
        call->reply.body.data[call->reply.body.size] = '\0';
    }
    return &call->reply;
}

void desk_wait(Desk *desk, int64_t duration_ms) {
    desk->now_ms += duration_ms;
    const int64_t due_ms = desk->site ? site_next_expiry(desk->site) : 0;
    if (due_ms && due_ms <= desk->now_ms) {
        const Command command = {.kind = COMMAND_EXPIRE, .now_ms = desk->now_ms};
        Effects effects;
        site_execute(desk->site, &command, &effects);
        effects_free(&effects);
    }
}
