/* Runs the host's jobs: short ones on the loop, where they cost no thread switch, and the rest on libuv's pool.
 *
 * The pool is handed no more than it has threads, so the order is ours. Jobs that cannot pause go first, since a
 * request is waiting to be read or written, but the lengthy among them leave one thread free. Searches take turns. */
#pragma once

#include "planner/site/site.h"

#include <uv.h>

typedef struct Worker Worker;

typedef struct {
    uv_loop_t *loop;
    Host *host;
    void (*after_pump)(void *context);
    void *context;
    JobQueue brief, lengthy, sliced; /* waiting for the pool */
    Worker *workers, *idle_workers;
    size_t threads, cores, lengthy_running;
    atomic_size_t running;
    bool pumping;
} Scheduler;

/* Must come before any other use of libuv's pool. 0 threads is one more than there are cores. False without memory. */
bool scheduler_init(Scheduler *scheduler, uv_loop_t *loop, Host *host, size_t threads);

/* Call after anything that may have queued a job or finished a command. */
void scheduler_pump(Scheduler *scheduler);

void scheduler_free(Scheduler *scheduler);
