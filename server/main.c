#include "config/load.h"
#include "planner/array.h"
#include "server/http/listener.h"
#include "server/http/server.h"
#include "server/log.h"

#include <signal.h>

enum { EXIT_USAGE = 2 };
static const int STOP_SIGNALS[] = {SIGTERM, SIGINT};

typedef struct {
    Daemon daemon;
    HttpServer http;
    uv_signal_t signals[COUNT_OF(STOP_SIGNALS)];
} Process;

static void release_signals(Process *process) {
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_close((uv_handle_t *)&process->signals[i], NULL);
    }
}

/* With the handlers gone, a second signal ends the process at once. */
static void stop(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    Process *process = handle->data;
    release_signals(process);
    process->daemon.host.hurries = true;
    http_stop(&process->http);
    log_write(LOG_INFO, NULL, "stopping, once the requests in hand are answered");
}

/* A signal that comes while the store is being read waits for the loop. */
static bool start(Process *process, uv_loop_t *loop, const Settings *settings, const Listener *listener) {
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_signal_init(loop, &process->signals[i]);
        process->signals[i].data = process;
        uv_signal_start(&process->signals[i], stop, STOP_SIGNALS[i]);
    }
    if (!daemon_start(&process->daemon, loop, settings, listener->on_loopback) ||
        !http_start(&process->http, loop, &process->daemon, listener->socket)) {
        return false;
    }
    log_write(LOG_INFO, NULL, "fleetpathd %s listening on %s, with its store in %s", FLEETPATH_VERSION,
              listener->address, sqlite3_db_filename(process->daemon.store.database.connection, "main"));
    return true;
}

static bool serve(const Settings *settings) {
    static Process process;
    Listener listener;
    uv_loop_t *loop = uv_default_loop();
    /* A closed socket, or a file at its size limit, is then an error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_object_seed(0);
    if (!loop || !listener_open(&listener, settings->listen)) {
        return false;
    }
    const bool started = start(&process, loop, settings, &listener);
    if (!started) {
        release_signals(&process);
        daemon_stop(&process.daemon);
    }
    uv_run(loop, UV_RUN_DEFAULT);
    daemon_free(&process.daemon);
    uv_loop_close(loop);
    return started;
}

int main(int argc, char **argv) {
    static Settings settings;
    SettingError error;
    switch (settings_load(&settings, argc, argv, &error)) {
    case LOAD_HELP:
        settings_print_help(stdout);
        return EXIT_SUCCESS;
    case LOAD_VERSION:
        puts("fleetpathd " FLEETPATH_VERSION);
        return EXIT_SUCCESS;
    case LOAD_FAILED:
        log_write(LOG_ERROR, NULL, "%s", error.text);
        return EXIT_USAGE;
    case LOAD_RUN:
        break;
    }
    log_configure((LogLevel)settings.log_level, (LogFormat)settings.log_format);
    if (*settings.backup) {
        return database_back_up(settings.data_dir, settings.backup) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (!listener_check_address(settings.listen) || !tokens_load(&settings)) {
        return EXIT_USAGE;
    }
    return serve(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
}
