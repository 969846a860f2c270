/* All that serves requests, below the HTTP transport. */
#pragma once

#include "server/access.h"
#include "server/metrics.h"
#include "server/scheduler.h"
#include "server/sites.h"

typedef struct {
    const Settings *settings;
    Host host;
    Scheduler scheduler;
    Store store;
    Sites sites;
    Guard guard;
    Metrics metrics;
    uv_timer_t sweeper;
    int64_t sweep_ms; /* what it is set for, or 0 */
    uint64_t next_request;
    bool stopping;
} Daemon;

/* `daemon` is zeros. Logs the cause of a failure. Whatever the result: daemon_stop, run the loop, daemon_free. */
bool daemon_start(Daemon *daemon, uv_loop_t *loop, const Settings *settings, bool on_loopback);

/* With no request in hand: whether everything is on disk. */
bool daemon_drain(Daemon *daemon);

void daemon_stop(Daemon *daemon);
void daemon_free(Daemon *daemon);
