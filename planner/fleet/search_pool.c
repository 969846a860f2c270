#include "planner/fleet/search_pool.h"

#include "planner/array.h"

#include <utlist.h>

/* A navigator, with its place in the pool. */
struct Pilot {
    Job job;
    Navigator navigator;
    ReplanOrder order;
    SearchPool *pool;
    Pilot **slot;
    size_t bytes; /* as last counted */
    bool complete, waiting, too_large;
    Pilot *prev, *next;
};

/* Freeing more than this takes long enough to be a job of its own. */
enum { LARGE_SEARCH_BYTES = 2 << 20 };

typedef struct {
    Job job;
    Race race;
} Disposal;

static bool run_disposal(Job *job, int64_t *work) {
    *work -= job->unsliced_work;
    race_clear(&CONTAINER_OF(job, Disposal, job)->race);
    return true;
}

static void finish_disposal(Job *job) {
    free(CONTAINER_OF(job, Disposal, job));
}

static void recount(Pilot *pilot) {
    const size_t bytes = sizeof *pilot + navigator_bytes(&pilot->navigator);
    pilot->pool->search_bytes += bytes - pilot->bytes;
    pilot->bytes = bytes;
}

static void drop_searches(Pilot *pilot) {
    Race race = navigator_take_searches(&pilot->navigator);
    Disposal *disposal = pilot->bytes > LARGE_SEARCH_BYTES ? malloc(sizeof *disposal) : NULL;
    if (disposal) {
        const int64_t work = (int64_t)(pilot->bytes / BYTES_FREED_PER_WORK);
        *disposal = (Disposal){{.run = run_disposal, .finish = finish_disposal, .unsliced_work = work}, race};
        job_queue_push(pilot->pool->jobs, &disposal->job);
    } else {
        race_clear(&race);
    }
    recount(pilot);
}

static void drop_idle(SearchPool *pool, Pilot *pilot) {
    DL_DELETE(pool->idle, pilot);
    drop_searches(pilot);
    pool->search_bytes -= pilot->bytes;
    *pilot->slot = NULL;
    navigator_free(&pilot->navigator);
    free(pilot);
}

void pilot_drop(Pilot **slot) {
    if (*slot) {
        drop_idle((*slot)->pool, *slot);
    }
}

void pilot_move(Pilot **to, Pilot **from) {
    pilot_drop(to);
    *to = *from;
    *from = NULL;
    if (*to) {
        (*to)->slot = to;
    }
}

size_t pilot_bytes(const Pilot *pilot) {
    return pilot ? pilot->bytes : 0;
}

size_t search_pool_cached_bytes(const SearchPool *pool) {
    return pool->search_bytes + budget_reserved(&pool->kinds.budget);
}

static bool over_limit(const SearchPool *pool) {
    return budget_reserved(&pool->budget) + search_pool_cached_bytes(pool) > pool->budget.limit_bytes;
}

void search_pool_trim(SearchPool *pool) {
    kind_pool_trim(&pool->kinds);
    while (over_limit(pool) && pool->idle) {
        pool->counters.evictions++;
        drop_idle(pool, pool->idle);
    }
}

bool search_pool_reserve(SearchPool *pool, size_t bytes) {
    const bool taken = budget_take(&pool->budget, bytes);
    search_pool_trim(pool);
    return taken;
}

void search_pool_adjust(SearchPool *pool, size_t old_bytes, size_t new_bytes) {
    budget_adjust(&pool->budget, old_bytes, new_bytes);
    search_pool_trim(pool);
}

bool search_pool_lend(SearchPool *pool, size_t *lent_bytes, size_t bytes) {
    pool->search_bytes += bytes - *lent_bytes;
    *lent_bytes = bytes;
    search_pool_trim(pool);
    return !over_limit(pool);
}

static bool run_pilot(Job *job, int64_t *work) {
    Pilot *pilot = CONTAINER_OF(job, Pilot, job);
    if (pilot->too_large || atomic_load_explicit(pilot->order.cancelled, memory_order_relaxed)) {
        return true;
    }
    pilot->complete = navigator_run(&pilot->navigator, work);
    return pilot->complete;
}

static bool pilot_may_resume(Job *job) {
    Pilot *pilot = CONTAINER_OF(job, Pilot, job);
    SearchPool *pool = pilot->pool;
    job->unsliced_work = 0;
    recount(pilot);
    search_pool_trim(pool);
    if (pilot != pool->busy) {
        pilot->waiting = over_limit(pool);
        pool->waiting_count += pilot->waiting;
        return !pilot->waiting;
    }
    for (Pilot *other = pilot->prev; over_limit(pool) && other != pilot; other = other->prev) {
        if (other->waiting && race_bytes(&other->navigator.race) + sprint_bytes(&other->navigator.sprint)) {
            pool->counters.evictions++;
            drop_searches(other);
        }
    }
    pilot->too_large = budget_reserved(&pool->budget) + pilot->bytes > pool->budget.limit_bytes;
    return true;
}

/* The oldest always runs, and the others as far as there is room. */
static void resume_waiting(SearchPool *pool) {
    Pilot *pilot = NULL;
    DL_FOREACH (pool->busy, pilot) {
        if (pilot->waiting) {
            pilot->waiting = false;
            pool->waiting_count--;
            job_queue_push(pool->jobs, &pilot->job);
        }
        if (over_limit(pool)) {
            return;
        }
    }
}

static void finish_pilot(Job *job) {
    Pilot *pilot = CONTAINER_OF(job, Pilot, job);
    SearchPool *pool = pilot->pool;
    const bool was_oldest = pilot == pool->busy;
    const Way way = navigator_take_way(&pilot->navigator, pilot->complete);
    if (!pilot->complete) {
        drop_searches(pilot);
    }
    recount(pilot);
    const RouteStats stats = {pilot->navigator.expanded, job->busy_ns, pilot->bytes, pilot->navigator.method};
    const ReplanOrder order = pilot->order;
    pool->counters.replans++;
    pool->counters.expanded += stats.expanded;
    DL_DELETE(pool->busy, pilot);
    DL_APPEND(pool->idle, pilot);
    search_pool_trim(pool);
    if (was_oldest && pool->waiting_count) {
        resume_waiting(pool);
    }
    order.done(order.context, way, stats);
}

bool search_pool_replan(SearchPool *pool, Pilot **slot, const ReplanOrder *order) {
    Pilot *pilot = *slot ? *slot : calloc(1, sizeof *pilot);
    if (!pilot) {
        return false;
    }
    if (*slot) {
        DL_DELETE(pool->idle, pilot);
    }
    DL_APPEND(pool->busy, pilot);
    *slot = pilot;
    pilot->slot = slot;
    pilot->pool = pool;
    pilot->order = *order;
    pilot->complete = false;
    pilot->too_large = false;
    if (!navigator_prepare(&pilot->navigator, &order->replan, order->log)) {
        drop_searches(pilot);
    }
    pilot->job = (Job){
        .run = run_pilot,
        .may_resume = pilot_may_resume,
        .finish = finish_pilot,
        .unsliced_work = navigator_unsliced_work(&pilot->navigator),
    };
    const Atlas *atlas = order->replan.atlas;
    const bool waits = order->replan.plans && atlas && atlas->state == SEARCH_PAUSED;
    job_queue_push(waits ? &pool->kinds.parked : pool->jobs, &pilot->job);
    return true;
}
