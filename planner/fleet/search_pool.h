/* Runs navigators as jobs, within one memory budget for all sites. Home thread only.
 *
 * Terrains take at most a quarter, and searches whatever is left. When that is too little, idle navigators go, least
 * recently used first. If those under way still do not fit, the oldest goes on while the others wait, and then start
 * afresh if need be. */
#pragma once

#include "planner/fleet/kind.h"
#include "planner/fleet/navigator.h"
#include "planner/job.h"

typedef struct Pilot Pilot;

enum { BYTES_FREED_PER_WORK = 64 };

typedef struct {
    uint64_t replans, expanded, evictions;
} SearchCounters;

typedef struct {
    JobQueue *jobs;
    Budget budget;
    KindPool kinds;
    size_t search_bytes;
    SearchCounters counters;
    Pilot *idle, *busy; /* oldest first */
    size_t waiting_count;
} SearchPool;

/* Of searches and terrains. */
size_t search_pool_cached_bytes(const SearchPool *pool);

/* Takes memory for something that cannot be dropped. False, and nothing taken, if that would pass the limit. */
bool search_pool_reserve(SearchPool *pool, size_t bytes);

/* Changes a reservation for memory that is already in use, or is given back. */
void search_pool_adjust(SearchPool *pool, size_t old_bytes, size_t new_bytes);

/* Counts a search that is no session's at `bytes`, in place of `*lent_bytes`, and makes room for it. False if there is
 * none. */
bool search_pool_lend(SearchPool *pool, size_t *lent_bytes, size_t bytes);

/* Drops idle searches to make up for what other threads have taken from the budget. */
void search_pool_trim(SearchPool *pool);

/* Given the answer and what it took. It is WAY_UNPLANNED when memory ran out or the replan was cancelled. */
typedef void ReplanDone(void *context, Way way, RouteStats stats);

typedef struct {
    Replan replan;
    const ChangeLog *log;
    const atomic_bool *cancelled;
    ReplanDone *done;
    void *context;
} ReplanOrder;

/* Queues a replan on the pilot in `*slot`, which is made if need be. The pool empties the slot whenever it drops the
 * pilot, so the slot must not move. False without memory, and then `done` is not called. */
bool search_pool_replan(SearchPool *pool, Pilot **slot, const ReplanOrder *order);

/* These take slots that are empty, or whose pilot is idle. */
void pilot_drop(Pilot **slot);
void pilot_move(Pilot **to, Pilot **from);
size_t pilot_bytes(const Pilot *pilot);
