/* One client's connection: libmicrohttpd's callbacks for it, and the exchange that it is carrying. */
#pragma once

#include "server/exchange.h"
#include "server/http/linger.h"

#include <microhttpd.h>

typedef struct Connection Connection;

/* The argument of every callback. */
typedef struct {
    Daemon *daemon;
    uv_loop_t *loop;
    Connection *open;
    size_t accepted; /* since the start */
    size_t admitted; /* of those that are open */
    size_t requests; /* in hand, not counting streams */
    Lingerers lingerers;
    void (*run_soon)(void *context); /* libmicrohttpd does nothing about a resume or a free slot until it next runs */
    void *context;
} Connections;

void connection_notify(void *connections, struct MHD_Connection *link, void **context,
                       enum MHD_ConnectionNotificationCode code);
void *connection_take_target(void *connections, const char *target, struct MHD_Connection *link);
enum MHD_Result connection_handle(void *connections, struct MHD_Connection *link, const char *path, const char *method,
                                  const char *version, const char *bytes, size_t *count, void **context);
void connection_complete(void *connections, struct MHD_Connection *link, void **context,
                         enum MHD_RequestTerminationCode code);

/* Closes those that are past their deadline, and keeps quiet streams alive. */
void connections_sweep(Connections *connections);

/* Gives slow clients a few more seconds at most. */
void connections_hurry(Connections *connections);

/* Ends every stream. Returns whether no connection is suspended any more. */
bool connections_end_streams(Connections *connections);
