#include "tests/unit/simulation/testbed.h"

#include "api/trip_json.h"

static void store_trip(void *context, const Id *session, const Trip *trip, bool routine) {
    (void)routine;
    Testbed *testbed = context;
    if (!trip) {
        json_object_del(testbed->stored, session->text);
        return;
    }
    Buffer text = {0};
    trip_write(&text, trip);
    json_object_set_new(testbed->stored, session->text,
                        json_pack("{ss%sb}", "text", text.data, text.size, "in_metres", trip->in_metres));
    buffer_free(&text);
}

static void trace(const Request *request, const json_t *reply) {
    printf("> %s %s %.*s\n< ", request->method, request->path, (int)request->body.size, request->body.data);
    json_dumpf(reply, stdout, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    putchar('\n');
    fflush(stdout);
}

static json_t *send_past_referee(Testbed *testbed, const Request *request) {
    Channel *daemon = &testbed->local.channel;
    json_t *reply = daemon->send(daemon, request);
    if (testbed->is_traced) {
        trace(request, reply);
    }
    if (reply && referee_hear(&testbed->referee, request, reply)) {
        return reply;
    }
    channel_fail(&testbed->channel, "%s", reply ? testbed->referee.breach : daemon->error);
    json_decref(reply);
    return NULL;
}

bool testbed_inspect(Testbed *testbed) {
    return reply_discard(send_past_referee(testbed, &(Request){"GET", "/sessions?path=none", {"", 0}}));
}

static json_t *send_to_daemon(Channel *channel, const Request *request) {
    Testbed *testbed = CONTAINER_OF(channel, Testbed, channel);
    const bool changes_map = strstr(request->path, "/deltas") || strstr(request->path, "/zones/");
    return !changes_map || testbed_inspect(testbed) ? send_past_referee(testbed, request) : NULL;
}

static void pass_time(Channel *channel, int64_t duration_ms) {
    desk_wait(&CONTAINER_OF(channel, Testbed, channel)->local.desk, duration_ms);
}

bool testbed_open(Testbed *testbed, Text upload, json_t *traffic) {
    *testbed = (Testbed){.channel = {.send = send_to_daemon, .wait = pass_time}, .stored = json_object()};
    local_channel_open(&testbed->local);
    testbed->local.desk.listener.fleet = (FleetListener){.trip_changed = store_trip, .context = testbed};
    testbed->referee = referee_new(&testbed->chart);
    return chart_open(&testbed->chart, &testbed->local.channel, upload, traffic) ||
           channel_fail(&testbed->channel, "%s", testbed->local.channel.error);
}

void testbed_close(Testbed *testbed) {
    local_channel_close(&testbed->local);
    referee_free(&testbed->referee);
    chart_free(&testbed->chart);
    json_decref(testbed->stored);
}

static bool read_stored(Testbed *testbed, Command *command) {
    command->reports = must_allocate(json_object_size(testbed->stored), sizeof(Report));
    const char *name = NULL;
    const json_t *row = NULL;
    json_object_foreach (testbed->stored, name, row) {
        Report *report = &command->reports[command->report_count++];
        *report = (Report){.kind = REPORT_RESTORE, .in_metres = member_flag(row, "in_metres")};
        Problem problem = {0};
        const Field root = field_root(json_loads(member_text(row, "text"), 0, NULL), &problem);
        const bool read =
            id_from_text((Text){name, strlen(name)}, &report->session) && report_read_stored(&root, report);
        json_decref(root.value);
        if (!read) {
            return channel_fail(&testbed->channel, "%s does not load: %s", member_text(row, "text"), problem.detail);
        }
    }
    return true;
}

static void replace_site(Desk *desk) {
    Site *old = desk->site;
    const SiteOptions options = {site_map(old)->version, fleet_top_revision(site_fleet(old)), desk->listener};
    desk->site = must_have(site_new(&desk->host, site_map(old)->grid, &options));
    site_close(old);
}

bool testbed_restart(Testbed *testbed) {
    Desk *desk = &testbed->local.desk;
    Command command = {.kind = COMMAND_REPORT, .now_ms = desk->now_ms};
    const bool read = read_stored(testbed, &command);
    if (read) {
        Effects effects;
        replace_site(desk);
        site_execute(desk->site, &command, &effects);
        effects_free(&effects);
    }
    const bool restored = read && (site_fleet(desk->site)->open_count == command.report_count ||
                                   channel_fail(&testbed->channel, "a restart has lost sessions"));
    command_free(&command);
    if (testbed->is_traced) {
        puts("restarted");
    }
    return restored && testbed_inspect(testbed);
}
