/* Keeps maps and sessions on disk. These calls are for the loop; a thread of its own does the writing.
 *
 * Commits are numbered, and one is out at a time: what arrives meanwhile is gathered for the next. Whatever reveals a
 * write waits for its commit. A session's write is sent only once something does, so that a batch of new goals is one
 * commit however slowly its plans come in. Routine position reports are written behind, and nothing waits for them. */
#pragma once

#include "planner/map/map.h"
#include "server/store/contents.h"

#include <uv.h>

typedef struct Waiter Waiter;
struct Waiter {
    uint64_t commit;
    const Record *record; /* whose failure fails the wait too; may be NULL */
    void (*done)(Waiter *waiter);
    bool failed;
    Waiter *prev, *next;
};

typedef struct {
    /* The map in memory may be ahead of the disk, and must not be served. */
    void (*failed)(void *context, Record *record);
    /* The map as the disk has it; no grid if it has none. Returns whether it is served again. May free the record. */
    bool (*reloaded)(void *context, Record *record, LoadedMap *map);
    /* Nothing of this record waits to be written. May free it. */
    void (*settled)(void *context, Record *record);
    /* After a commit, or anything else that may have ended a wait. */
    void (*progressed)(void *context);
    void *context;
} StoreListener;

typedef struct {
    uint64_t commits, failures, busy_ns;
} StoreCounters;

typedef struct {
    Database database;
    Contents contents;
    StoreListener listener;
    StoreCounters counters;
    uint64_t started_ns, clock_written_us;
    uint64_t finished;   /* the last commit that came back */
    uint64_t last_vital; /* the commit that holds the last vital write to any map */
    Record *listed;      /* those with something gathered, or waiting for a reload */
    Staging *stagings;
    Waiter *waiters;
    bool wanted;  /* something gathered is needed on disk */
    bool overdue; /* it is time for the rest too */
    bool out, failing, running, quit;
    Commit commit;
    uint64_t commit_ns;
    uv_thread_t thread;
    uv_sem_t go;
    uv_async_t back;
    atomic_bool is_back;
    uv_timer_t timer;
} Store;

/* Leaves the maps in store->contents. Logs the cause of a failure. Call store_close whatever the result. */
bool store_open(Store *store, const char *directory, Budget *budget);
bool store_start(Store *store, uv_loop_t *loop, StoreListener listener);

/* Sends what is gathered, if that is wanted and no commit is out. Call it after each round of writes. */
void store_flush(Store *store);

/* Sends routine writes as well, and says whether all are on disk or given up. */
bool store_drain(Store *store);

/* Ends the thread and closes the handles; then run the loop, and call store_close. */
void store_stop(Store *store);
void store_close(Store *store);

/* Microseconds, never going back, in this run or from one to the next. */
uint64_t store_clock_us(const Store *store);

static inline int64_t store_clock_ms(const Store *store) {
    return (int64_t)(store_clock_us(store) / 1000);
}

/* The highest version that a deleted map of this id may have had. */
uint64_t store_retired_version(const Store *store, const Id *map);

/* Starts writing staging->upload, and calls staging->done with `complete` set or not. False without memory. */
bool store_stage(Store *store, Staging *staging);

/* Follows every store_stage that was done, once the upload has been used or refused. */
void store_unstage(Store *store, Staging *staging);

/* `upload` is the staged grid that this version came from, or NULL after a delta. */
void store_put_map(Store *store, Record *record, const Map *map, const Grid *upload);
void store_delete_map(Store *store, Record *record, uint64_t version);
void store_put_session(Store *store, Record *record, const Id *session, const Trip *trip, bool routine);

/* The commit that an answer about this session must wait for. */
uint64_t store_commit_for(const Store *store, const Record *record, const Id *session);

/* For one that waits for a commit without a Waiter. */
void store_ask_for(Store *store, uint64_t commit);

/* Returns false, and calls nothing, if waiter->commit has already come back. */
bool store_wait(Store *store, Waiter *waiter);

/* Takes over the map's stored tiles, and lets the record be written again. */
void record_adopt(Record *record, LoadedMap *map);
void record_free(Record *record);
