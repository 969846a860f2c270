#include "server/scheduler.h"

#include "planner/array.h"

#include <sched.h>
#include <stdio.h>
#include <utlist.h>

/* In units of work, of which about 25 take a microsecond. */
enum {
    TRIVIAL_WORK = 512,     /* never worth a trip to the pool */
    LOOP_SLICE = 6144,      /* for one job on the loop */
    LOOP_BUDGET = 24576,    /* for all the jobs of one pump */
    POOL_SLICE = 32768,     /* for one trip to the pool */
    POOL_TURN = 2048,       /* between offers of the core to other threads */
    LENGTHY_WORK = 1000000, /* would keep a thread from others for too long */
};

/* Short jobs share a trip to the pool. */
enum { BUNDLE = 32 };

struct Worker {
    uv_work_t request;
    Scheduler *scheduler;
    Job *jobs[BUNDLE];
    bool done[BUNDLE];
    size_t count, started;
    bool lengthy;
    Worker *next;
};

bool scheduler_init(Scheduler *scheduler, uv_loop_t *loop, Host *host, size_t threads) {
    const size_t cores = uv_available_parallelism();
    threads = threads ? threads : cores + 1;
    char count[24];
    snprintf(count, sizeof count, "%zu", threads);
    *scheduler = (Scheduler){
        .loop = loop, .host = host, .threads = threads, .cores = cores, .workers = calloc(threads, sizeof(Worker))};
    for (size_t i = 0; scheduler->workers && i < threads; i++) {
        scheduler->workers[i].scheduler = scheduler;
        LL_PREPEND(scheduler->idle_workers, &scheduler->workers[i]);
    }
    return scheduler->workers && setenv("UV_THREADPOOL_SIZE", count, 1) == 0;
}

static bool run_timed(Job *job, int64_t *work) {
    const uint64_t start_ns = uv_hrtime();
    const bool done = job->run(job, work);
    job->busy_ns += uv_hrtime() - start_ns;
    return done;
}

/* When every core is searching, a woken loop would wait for the kernel's next tick, however nice the pool is. */
static bool run_in_turns(const Scheduler *scheduler, Job *job, int64_t *work) {
    bool done = false;
    while (!done && *work > 0) {
        int64_t turn = POOL_TURN;
        done = run_timed(job, &turn);
        *work -= POOL_TURN - turn;
        if (!done && atomic_load_explicit(&scheduler->running, memory_order_relaxed) >= scheduler->cores) {
            sched_yield();
        }
    }
    return done;
}

static void work_on_pool(uv_work_t *request) {
    Worker *worker = CONTAINER_OF(request, Worker, request);
    int64_t work = POOL_SLICE;
    for (worker->started = 0; worker->started < worker->count && work > 0; worker->started++) {
        worker->done[worker->started] = run_in_turns(worker->scheduler, worker->jobs[worker->started], &work);
    }
}

static void back_on_loop(uv_work_t *request, int status) {
    (void)status;
    Worker *worker = CONTAINER_OF(request, Worker, request);
    Scheduler *scheduler = worker->scheduler;
    for (size_t i = worker->count; i-- > worker->started;) {
        DL_PREPEND(scheduler->sliced.head, worker->jobs[i]);
    }
    for (size_t i = 0; i < worker->started; i++) {
        job_after_run(&scheduler->sliced, worker->jobs[i], worker->done[i]);
    }
    scheduler->running--;
    scheduler->lengthy_running -= worker->lengthy;
    LL_PREPEND(scheduler->idle_workers, worker);
    scheduler_pump(scheduler);
}

/* Takes a share of the searches that leaves some for the other threads. */
static void take_searches(Scheduler *scheduler, Worker *worker) {
    size_t waiting = 0;
    for (const Job *job = scheduler->sliced.head; job && waiting < BUNDLE * scheduler->threads; job = job->next) {
        waiting++;
    }
    while (worker->count * scheduler->threads < waiting) {
        worker->jobs[worker->count++] = job_queue_pop(&scheduler->sliced);
    }
}

static void dispatch(Scheduler *scheduler) {
    for (Worker *worker = scheduler->idle_workers; worker; worker = scheduler->idle_workers) {
        const bool lengthy_may_run = !scheduler->lengthy_running || scheduler->lengthy_running + 1 < scheduler->threads;
        worker->lengthy = !scheduler->brief.head && scheduler->lengthy.head && lengthy_may_run;
        worker->jobs[0] = job_queue_pop(worker->lengthy ? &scheduler->lengthy : &scheduler->brief);
        worker->count = worker->jobs[0] != NULL;
        if (!worker->count) {
            take_searches(scheduler, worker);
        }
        if (!worker->count) {
            return;
        }
        scheduler->idle_workers = worker->next;
        scheduler->running++;
        scheduler->lengthy_running += worker->lengthy;
        uv_queue_work(scheduler->loop, &worker->request, work_on_pool, back_on_loop);
    }
}

static void place(Scheduler *scheduler, Job *job, int64_t *budget) {
    const bool can_pause = job->may_resume != NULL;
    const int64_t slice = *budget < LOOP_SLICE ? *budget : LOOP_SLICE;
    if (job->unsliced_work < slice || (!can_pause && job->unsliced_work < TRIVIAL_WORK)) {
        int64_t work = slice;
        const bool done = can_pause ? run_timed(job, &work) : job->run(job, &work);
        *budget -= slice - work;
        job_after_run(&scheduler->sliced, job, done);
    } else if (can_pause) {
        job_queue_push(&scheduler->sliced, job);
    } else {
        job_queue_push(job->unsliced_work < LENGTHY_WORK ? &scheduler->brief : &scheduler->lengthy, job);
    }
}

void scheduler_pump(Scheduler *scheduler) {
    if (scheduler->pumping) {
        return;
    }
    scheduler->pumping = true;
    search_pool_trim(&scheduler->host->searches);
    int64_t budget = LOOP_BUDGET;
    do {
        while (scheduler->host->jobs.head) {
            place(scheduler, job_queue_pop(&scheduler->host->jobs), &budget);
        }
    } while (host_deliver(scheduler->host));
    dispatch(scheduler);
    scheduler->pumping = false;
    scheduler->after_pump(scheduler->context);
}

void scheduler_free(Scheduler *scheduler) {
    free(scheduler->workers);
}
