#include "server/http/server.h"

#include "planner/array.h"
#include "server/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* Connections over the limit are accepted, to be told so. */
enum { REFUSED_CONNECTIONS = 64, OTHER_DESCRIPTORS = 64 };
enum { SWEEP_MS = 250, STOPPING_SWEEP_MS = 5 };

static void run_again(uv_idle_t *idle);

/* Not a timer of 0 ms, which would starve the loop's other work. */
static void run_soon(void *context) {
    HttpServer *server = context;
    if (server->library) {
        uv_idle_start(&server->again, run_again);
    }
}

static void run(HttpServer *server) {
    uv_idle_stop(&server->again);
    MHD_run(server->library);
    scheduler_pump(&server->connections.daemon->scheduler);
    /* Connections have no timeout of the library's, so any that it names is 0. */
    MHD_UNSIGNED_LONG_LONG timeout_ms = 0;
    if (MHD_get_timeout(server->library, &timeout_ms) == MHD_YES) {
        run_soon(server);
    }
}

static void run_again(uv_idle_t *idle) {
    run(CONTAINER_OF(idle, HttpServer, again));
}

static void run_when_ready(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    run(CONTAINER_OF(poll, HttpServer, poll));
}

/* The library aborts if it is stopped with a connection suspended. While it has work, a stream may be sending its end.
 */
static void finish_stopping(HttpServer *server) {
    Connections *connections = &server->connections;
    if (connections->requests || !daemon_drain(connections->daemon) || !connections_end_streams(connections) ||
        uv_is_active((uv_handle_t *)&server->again)) {
        return;
    }
    struct MHD_Daemon *library = server->library;
    server->library = NULL;
    uv_close((uv_handle_t *)&server->poll, NULL);
    uv_close((uv_handle_t *)&server->again, NULL);
    uv_close((uv_handle_t *)&server->sweep, NULL);
    MHD_stop_daemon(library);
    lingerers_sweep(&connections->lingerers, UINT64_MAX);
    daemon_stop(connections->daemon);
}

static void sweep(uv_timer_t *timer) {
    HttpServer *server = CONTAINER_OF(timer, HttpServer, sweep);
    connections_sweep(&server->connections);
    scheduler_pump(&server->connections.daemon->scheduler);
    if (server->connections.daemon->stopping) {
        finish_stopping(server);
    }
}

__attribute__((format(printf, 2, 0))) static void log_library(void *context, const char *format, va_list arguments) {
    (void)context;
    (void)arguments;
    /* Without the arguments, which can be a client's headers. */
    log_write(LOG_DEBUG, NULL, "libmicrohttpd: %.*s", (int)strcspn(format, "\n"), format);
}

/* Raises the descriptor limit, and returns how many connections fit under it. */
static unsigned connection_room(uint64_t wanted) {
    const rlim_t others = OTHER_DESCRIPTORS + MOST_LINGERERS;
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur >= wanted + others) {
        return (unsigned)wanted;
    }
    const rlim_t room = limit.rlim_cur > 2 * others ? limit.rlim_cur - others : limit.rlim_cur / 2;
    log_write(LOG_WARN, NULL, "the limit on open files allows only %" PRIu64 " connections, fewer than max_connections",
              (uint64_t)room);
    return (unsigned)room;
}

bool http_start(HttpServer *server, uv_loop_t *loop, Daemon *daemon, int socket) {
    Connections *connections = &server->connections;
    *connections =
        (Connections){.daemon = daemon, .loop = loop, .lingerers.loop = loop, .run_soon = run_soon, .context = server};
    const unsigned room = connection_room(daemon->settings->limits.max_connections + REFUSED_CONNECTIONS);
    // clang-format off
    server->library = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG, 0, NULL, NULL,
                                       connection_handle, connections,
                                       MHD_OPTION_EXTERNAL_LOGGER, log_library, NULL,
                                       MHD_OPTION_LISTEN_SOCKET, socket,
                                       MHD_OPTION_CONNECTION_LIMIT, room,
                                       MHD_OPTION_NOTIFY_CONNECTION, connection_notify, connections,
                                       MHD_OPTION_URI_LOG_CALLBACK, connection_take_target, connections,
                                       MHD_OPTION_NOTIFY_COMPLETED, connection_complete, connections,
                                       MHD_OPTION_END);
    // clang-format on
    if (!server->library ||
        uv_poll_init(loop, &server->poll, MHD_get_daemon_info(server->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd) !=
            0) {
        log_write(LOG_ERROR, NULL, "cannot start libmicrohttpd");
        return false;
    }
    uv_poll_start(&server->poll, UV_READABLE, run_when_ready);
    uv_idle_init(loop, &server->again);
    uv_timer_init(loop, &server->sweep);
    uv_timer_start(&server->sweep, sweep, SWEEP_MS, SWEEP_MS);
    run_soon(server);
    return true;
}

void http_stop(HttpServer *server) {
    /* A run accepts a few of the clients that have connected, and the next reads what they sent. */
    const size_t *accepted = &server->connections.accepted;
    const size_t most = *accepted + server->connections.daemon->settings->limits.max_connections;
    size_t before = 0;
    do {
        before = *accepted;
        run(server);
    } while (*accepted != before && before < most);
    server->connections.daemon->stopping = true;
    close(MHD_quiesce_daemon(server->library));
    connections_hurry(&server->connections);
    uv_timer_start(&server->sweep, sweep, STOPPING_SWEEP_MS, STOPPING_SWEEP_MS);
}
