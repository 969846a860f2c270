#include "server/daemon.h"

#include "planner/array.h"
#include "server/log.h"
#include "server/stream.h"

#include <math.h>

static double as_cells(Cost cost) {
    return cost >= COST_INFINITE ? INFINITY : (double)cost / (double)COST_UNIT;
}

static void trace_search(const char *session, const SearchStep *step) {
    log_write(LOG_TRACE, NULL, "%s expands [%d, %d] g=%.6g rhs=%.6g key=[%.6g, %.6g]", session, step->place.x,
              step->place.y, as_cells(step->g), as_cells(step->rhs), as_cells(step->key),
              as_cells(cost_min(step->g, step->rhs)));
}

static void sweep(uv_timer_t *timer) {
    Daemon *daemon = CONTAINER_OF(timer, Daemon, sweeper);
    daemon->sweep_ms = 0;
    sites_sweep(&daemon->sites);
    scheduler_pump(&daemon->scheduler);
}

static void set_sweeper(Daemon *daemon) {
    const int64_t due_ms = daemon->sites.next_sweep_ms;
    if (due_ms && due_ms != daemon->sweep_ms && !daemon->stopping) {
        const int64_t wait_ms = due_ms - store_clock_ms(&daemon->store);
        daemon->sweep_ms = due_ms;
        uv_timer_start(&daemon->sweeper, sweep, wait_ms > 0 ? (uint64_t)wait_ms : 0, 0);
    }
}

static void after_pump(void *context) {
    Daemon *daemon = context;
    set_sweeper(daemon);
    store_flush(&daemon->store);
    streams_wake(&daemon->sites.hub);
}

static void after_commit(void *context) {
    scheduler_pump(&CONTAINER_OF(context, Daemon, sites)->scheduler);
}

bool daemon_start(Daemon *daemon, uv_loop_t *loop, const Settings *settings, bool on_loopback) {
    daemon->settings = settings;
    host_init(&daemon->host, settings->limits.memory_mb << 20U, settings->limits.max_sessions,
              settings->limits.max_kinds);
    uv_timer_init(loop, &daemon->sweeper);
    daemon->host.tracer = log_enabled(LOG_TRACE) ? trace_search : NULL;
    if (!store_open(&daemon->store, settings->data_dir, &daemon->host.searches.budget) ||
        !guard_init(&daemon->guard, settings, on_loopback)) {
        return false;
    }
    if (!scheduler_init(&daemon->scheduler, loop, &daemon->host, settings->threads) ||
        !metrics_init(&daemon->metrics)) {
        log_write(LOG_ERROR, NULL, "there is no memory to start");
        return false;
    }
    daemon->scheduler.after_pump = after_pump;
    daemon->scheduler.context = daemon;
    daemon->next_request = store_clock_us(&daemon->store);
    sites_init(&daemon->sites, &daemon->host, &daemon->store);
    StoreListener listener = sites_store_listener(&daemon->sites);
    listener.progressed = after_commit;
    if (!sites_restore(&daemon->sites) || !store_start(&daemon->store, loop, listener)) {
        return false;
    }
    scheduler_pump(&daemon->scheduler);
    return true;
}

bool daemon_drain(Daemon *daemon) {
    return store_drain(&daemon->store);
}

void daemon_stop(Daemon *daemon) {
    daemon->stopping = true;
    uv_close((uv_handle_t *)&daemon->sweeper, NULL);
    store_stop(&daemon->store);
    sites_close(&daemon->sites);
}

void daemon_free(Daemon *daemon) {
    do {
        job_queue_drain(&daemon->host.jobs);
    } while (host_deliver(&daemon->host));
    scheduler_free(&daemon->scheduler);
    metrics_free(&daemon->metrics);
    store_close(&daemon->store);
}
