#include "api/formats/form.h"
#include "scripts/simulator/local_channel.h"
#include "scripts/simulator/map_files.h"
#include "scripts/simulator/options.h"
#include "scripts/simulator/progress.h"
#include "scripts/simulator/remote_channel.h"

#include <errno.h>
#include <poll.h>

enum { EXIT_USAGE = 2, EXIT_STARVED = 3, STARVED_SHOWN = 5 };

static volatile sig_atomic_t interrupted;

static void note_signal(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

/* A run that is cut short still deletes its map. */
static void catch_signals(void) {
    static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        signal(STOP_SIGNALS[i], note_signal);
    }
}

static bool measure(Shift *shift, const Options *options, Progress *progress) {
    while (!options->steps || shift->now < options->steps) {
        const double due_s = clock_seconds() + options->pace_s;
        if (interrupted || !shift_step(shift)) {
            return false;
        }
        progress_show(progress, "steps", shift->now, options->steps);
        const double left_s = due_s - clock_seconds();
        if (left_s > 0 && !interrupted) {
            poll(NULL, 0, (int)ceil(left_s * 1000));
        }
    }
    return true;
}

static bool wind_down(Shift *shift, Progress *progress) {
    const size_t working = shift->plan.crew.working;
    for (const uint64_t end = shift_wind_down(shift); shift->late_count && shift->now < end;) {
        if (!shift_step(shift)) {
            return false;
        }
        progress_show(progress, "last goals", working - shift->late_count, working);
    }
    return true;
}

static void print_starved(const Shift *shift) {
    printf("%-15s%zu\n", "Starved", shift->late_count);
    for (size_t i = 0, shown = 0; i < shift->crew.count && shown < STARVED_SHOWN; i++) {
        const Agv *agv = &shift->crew.agvs[i];
        if (shift->duties[i].is_late) {
            char *position = json_dumps(json_object_get(agv->route, "position"), JSON_ENCODE_ANY);
            const char *reason = member_text(agv->route, "reason");
            printf("%-15s%s at %s: %s%s%s\n", "", agv->name, (char *)must_have(position),
                   member_text(agv->route, "status"), *reason ? ", " : "", reason);
            free(position);
            shown++;
        }
    }
}

static int work(Shift *shift, const Options *options) {
    Progress progress = progress_begin();
    const bool finished = measure(shift, options, &progress) && wind_down(shift, &progress);
    progress_clear(&progress);
    if (!finished && !interrupted) {
        return EXIT_FAILURE;
    }
    printf("%-15s%zu working, %zu parked\n", "Vehicles", options->plan.crew.working, options->plan.crew.parked);
    score_print(&shift->score, stdout);
    if (finished) {
        print_starved(shift);
    }
    score_print_bottlenecks(&shift->score, stdout);
    return finished && shift->late_count ? EXIT_STARVED : EXIT_SUCCESS;
}

/* `remote` is the channel's own, or NULL. */
static int simulate(Channel *channel, const RemoteChannel *remote, const Options *options, Text upload) {
    Chart chart;
    Shift shift = {0};
    int status = EXIT_FAILURE;
    channel->interrupted = &interrupted;
    if (chart_open(&chart, channel, upload, json_incref(options->traffic)) &&
        shift_begin(&shift, channel, &chart, &options->plan)) {
        for (size_t i = 0; i < member_count(chart.summary, "warnings"); i++) {
            complain("warning: %s", text_or_empty(json_array_get(json_object_get(chart.summary, "warnings"), i)));
        }
        if (remote) {
            printf("Watch the fleet at %s/#/maps/%s\n", remote->root.data, remote->map);
            fflush(stdout);
        }
        status = work(&shift, options);
    }
    if (status == EXIT_FAILURE) {
        complain("%s", channel->error);
    }
    shift_free(&shift);
    chart_free(&chart);
    return status;
}

static int simulate_here(const Options *options, Text upload) {
    static LocalChannel local;
    local_channel_open(&local);
    const int status = simulate(&local.channel, NULL, options, upload);
    local_channel_close(&local);
    return status;
}

static int simulate_on_daemon(const Options *options, Text upload) {
    RemoteChannel remote;
    int status = EXIT_FAILURE;
    if (remote_channel_open(&remote, options->url, options->token)) {
        status = simulate(&remote.channel, &remote, options, upload);
    } else {
        complain("%s", remote.channel.error);
    }
    if (!remote_channel_close(&remote)) {
        complain("map %s may be left on the daemon: %s", remote.map, remote.channel.error);
        status = EXIT_FAILURE;
    }
    return status;
}

static int run(const Options *options) {
    Buffer upload = {0};
    const char *unreadable = map_files_read(options->files, options->file_count, &upload);
    int status = EXIT_FAILURE;
    if (unreadable) {
        complain("%s cannot be read: %s.", unreadable, strerror(errno));
    } else {
        catch_signals();
        status = (options->url ? simulate_on_daemon : simulate_here)(options, text_in(&upload));
    }
    buffer_free(&upload);
    return status;
}

int main(int argc, char **argv) {
    Options options;
    const OptionsResult result = options_read(&options, argc, argv);
    int status = result == OPTIONS_WRONG ? EXIT_USAGE : EXIT_SUCCESS;
    if (result == OPTIONS_RUN) {
        status = run(&options);
    }
    options_free(&options);
    return status;
}
