/* libmicrohttpd inside the libuv loop, with no thread of its own. */
#pragma once

#include "server/http/connection.h"

typedef struct {
    struct MHD_Daemon *library;
    Connections connections;
    uv_poll_t poll;
    uv_idle_t again;
    uv_timer_t sweep;
} HttpServer;

/* Takes over the listening socket. Logs the cause of a failure. */
bool http_start(HttpServer *server, uv_loop_t *loop, Daemon *daemon, int socket);

/* Takes no more connections. Once the requests in hand are answered and on disk, it stops itself and the daemon, and
 * the loop runs out. */
void http_stop(HttpServer *server);
