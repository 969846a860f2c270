#include "server/store/store.h"

#include "planner/array.h"
#include "server/log.h"

#include <utlist.h>

enum { WRITE_BEHIND_MS = 500, CLOCK_PERIOD_US = 1000000 };

bool store_open(Store *store, const char *directory, Budget *budget) {
    if (!database_open(&store->database, directory, budget) || !contents_load(&store->database, &store->contents)) {
        return false;
    }
    store->started_ns = uv_hrtime();
    store->clock_written_us = store->contents.clock_us;
    return true;
}

uint64_t store_clock_us(const Store *store) {
    return store->contents.clock_us + (uv_hrtime() - store->started_ns) / 1000;
}

uint64_t store_retired_version(const Store *store, const Id *map) {
    return store->contents.retired[retired_bucket(map)];
}

static void list_record(Store *store, Record *record) {
    if (!record->listed) {
        record->listed = true;
        DL_APPEND(store->listed, record);
    }
}

static void fail_record(Store *store, Record *record) {
    if (record->failed) {
        return;
    }
    record->failed = true;
    map_writes_free(&record->gathered);
    list_record(store, record);
    for (Waiter *waiter = store->waiters; waiter; waiter = waiter->next) {
        waiter->failed |= waiter->record == record || !waiter->record;
    }
    store->listener.failed(store->listener.context, record);
}

static void note_vital(Store *store, Record *record) {
    list_record(store, record);
    store->last_vital = store->finished + 1 + store->out;
    record->last_commit = store->last_vital;
}

static void note_map_write(Store *store, Record *record) {
    note_vital(store, record);
    record->map_commit = record->last_commit;
    store->wanted = true;
}

void store_put_map(Store *store, Record *record, const Map *map, const Grid *upload) {
    MapWrites *writes = &record->gathered;
    if (record->failed) {
        return;
    }
    for (const Staging *staging = store->stagings; upload && staging; staging = staging->next) {
        if (staging->upload == upload) {
            grid_release(writes->upload.grid);
            writes->upload = staging->stored;
            writes->upload.grid = grid_retain(staging->upload);
        }
    }
    grid_release(writes->grid);
    writes->grid = grid_retain(map->grid);
    writes->version = map->version;
    note_map_write(store, record);
    store_flush(store);
}

void store_delete_map(Store *store, Record *record, uint64_t version) {
    uint64_t *retired = &store->contents.retired[retired_bucket(&record->id)];
    *retired = version > *retired ? version : *retired;
    map_writes_free(&record->gathered);
    record->gathered.retired_version = version;
    note_map_write(store, record);
}

static SessionWrite *find_write(SessionWrite *writes, const Id *session) {
    SessionWrite *write = NULL;
    HASH_FIND_STR(writes, session->text, write);
    return write;
}

static SessionWrite *find_or_add_write(SessionWrite **writes, const Id *session) {
    SessionWrite *write = find_write(*writes, session);
    if (write) {
        return write;
    }
    write = calloc(1, sizeof *write);
    if (write) {
        write->id = *session;
        HASH_ADD_STR(*writes, id.text, write);
    }
    if (write && !write->hh.tbl) {
        free(write);
        return NULL;
    }
    return write;
}

void store_put_session(Store *store, Record *record, const Id *session, const Trip *trip, bool routine) {
    MapWrites *writes = &record->gathered;
    if (record->failed) {
        return;
    }
    SessionWrite *overtaken = routine ? NULL : find_write(writes->routine, session);
    if (overtaken) {
        HASH_DEL(writes->routine, overtaken);
        trip_free(&overtaken->trip);
        free(overtaken);
    }
    const bool vital = !routine || find_write(writes->vital, session);
    SessionWrite *write = find_or_add_write(vital ? &writes->vital : &writes->routine, session);
    if (!write) {
        log_write(LOG_ERROR, NULL, "no memory to store a session of map %s", record->id.text);
        fail_record(store, record);
        return;
    }
    write->deleted = !trip;
    if (trip) {
        trip_assign(&write->trip, trip);
    }
    if (vital) {
        note_vital(store, record);
    } else {
        list_record(store, record);
    }
}

uint64_t store_commit_for(const Store *store, const Record *record, const Id *session) {
    if (record->last_commit <= store->finished || find_write(record->gathered.vital, session)) {
        return record->last_commit;
    }
    const bool is_out = record->is_sent && find_write(record->sent.vital, session);
    return is_out && record->map_commit <= store->finished ? store->finished + 1 : record->map_commit;
}

void store_ask_for(Store *store, uint64_t commit) {
    store->wanted |= commit > store->finished + store->out;
}

bool store_wait(Store *store, Waiter *waiter) {
    waiter->failed = false;
    if (waiter->commit <= store->finished) {
        return false;
    }
    store_ask_for(store, waiter->commit);
    DL_APPEND(store->waiters, waiter);
    return true;
}

bool store_stage(Store *store, Staging *staging) {
    staging->stored = (StoredGrid){.id = ++store->contents.top_grid_id,
                                   .grid = grid_new(store->database.budget, staging->upload->frame)};
    if (staging->stored.grid) {
        DL_APPEND(store->stagings, staging);
        store->wanted = true;
    }
    return staging->stored.grid != NULL;
}

void store_unstage(Store *store, Staging *staging) {
    DL_DELETE(store->stagings, staging);
    grid_release(staging->stored.grid);
    staging->stored.grid = NULL;
    grid_ids_add(&store->contents.unused, staging->stored.id);
}

static void send_record(Store *store, Record *record) {
    MapWrites *gathered = &record->gathered;
    record->sent = *gathered;
    record->sent.reload = record->failed;
    record->sent.routine = store->overdue ? gathered->routine : NULL;
    *gathered = (MapWrites){.routine = store->overdue ? NULL : gathered->routine};
    if (map_writes_leave_grid(&record->sent) && record->stored.id) {
        grid_ids_add(&store->contents.unused, record->stored.id);
    }
    if (!gathered->routine) {
        record->listed = false;
        DL_DELETE(store->listed, record); // NOLINT(clang-analyzer-core.NullDereference): it is listed
    }
    record->is_sent = true;
    LL_PREPEND2(store->commit.records, record, next_sent);
}

static bool gather_commit(Store *store) {
    Commit *commit = &store->commit;
    *commit = (Commit){0};
    bool probing = false;
    Record *record = NULL;
    Record *following = NULL;
    DL_FOREACH_SAFE (store->listed, record, following) {
        if (store->overdue || (!record->failed && record->last_commit > store->finished)) {
            probing |= record->failed;
            send_record(store, record);
        }
    }
    for (Staging *staging = store->stagings; staging; staging = staging->next) {
        if (!staging->ended) {
            LL_PREPEND2(commit->stagings, staging, next_sent);
        }
    }
    GridIds *unused = &store->contents.unused;
    commit->unused_grid = unused->count && (store->overdue || !store->failing) ? unused->ids[--unused->count] : 0;
    const uint64_t now_us = store_clock_us(store);
    commit->clock_us = probing || now_us - store->clock_written_us > CLOCK_PERIOD_US ? now_us : 0;
    return commit->records || commit->stagings || commit->unused_grid || store->last_vital > store->finished;
}

void store_flush(Store *store) {
    if (store->out || !store->running || !(store->wanted || store->overdue)) {
        return;
    }
    store->out = gather_commit(store);
    store->wanted = false;
    store->overdue = false;
    if (store->out) {
        uv_sem_post(&store->go);
    }
}

static void write_commits(void *context) {
    Store *store = context;
    for (uv_sem_wait(&store->go); !store->quit; uv_sem_wait(&store->go)) {
        const uint64_t start_ns = uv_hrtime();
        commit_write(&store->commit, &store->database);
        store->commit_ns = uv_hrtime() - start_ns;
        atomic_store(&store->is_back, true);
        uv_async_send(&store->back);
    }
}

static bool reload_record(const Store *store, Record *record, LoadedMap *loaded) {
    if (record->reloaded && store->listener.reloaded(store->listener.context, record, loaded)) {
        return true;
    }
    if (!record->reload_is_reported) {
        record->reload_is_reported = true;
        log_write(LOG_ERROR, NULL, "cannot read map %s back from %s: %s; it answers 503 until that can be done",
                  record->id.text, store->database.path.text,
                  record->reloaded ? "it does not fit in memory_mb or max_sessions" : store->database.error);
    }
    return false;
}

static void receive_record(Store *store, Record *record, bool succeeded) {
    const StoreListener *listener = &store->listener;
    const bool reloading = record->sent.reload;
    LoadedMap loaded = record->loaded;
    record->loaded = (LoadedMap){0};
    record->is_sent = false;
    map_writes_free(&record->sent);
    if (reloading) {
        if (!succeeded || !reload_record(store, record, &loaded)) {
            list_record(store, record);
        }
    } else if (!succeeded) {
        fail_record(store, record);
    } else if (!record->listed) {
        listener->settled(listener->context, record);
    }
    loaded_map_free(&loaded);
}

static void receive_staging(Store *store, Staging *staging, bool succeeded) {
    staging->complete = succeeded && staging_is_written(staging);
    staging->ended = staging->complete || !succeeded;
    store->wanted |= !staging->ended;
    if (staging->ended) {
        staging->done(staging);
    }
}

static void note_outcome(Store *store, const Commit *commit) {
    store->counters.commits++;
    store->counters.failures += !commit->succeeded;
    store->counters.busy_ns += store->commit_ns;
    if (!commit->succeeded && !store->failing) {
        log_write(LOG_ERROR, NULL, "cannot write to %s: %s; the maps concerned answer 503 until it can",
                  store->database.path.text, store->database.error);
    }
    store->failing = !commit->succeeded;
    store->clock_written_us = commit->succeeded && commit->clock_us ? commit->clock_us : store->clock_written_us;
    if (commit->unused_grid && !(commit->succeeded && commit->unused_is_gone)) {
        grid_ids_add(&store->contents.unused, commit->unused_grid);
    }
    store->wanted |= store->contents.unused.count > 0 && commit->succeeded;
}

/* Those called may start new waits, which are for later commits. */
static void end_waits(Store *store) {
    Waiter *waiter = NULL;
    Waiter *following = NULL;
    DL_FOREACH_SAFE (store->waiters, waiter, following) {
        if (waiter->failed || waiter->commit <= store->finished) {
            DL_DELETE(store->waiters, waiter);
            waiter->done(waiter);
        }
    }
}

static void receive_commit(uv_async_t *back) {
    Store *store = CONTAINER_OF(back, Store, back);
    if (!atomic_exchange(&store->is_back, false)) {
        return;
    }
    const Commit commit = store->commit;
    note_outcome(store, &commit);
    for (Record *record = commit.records, *following = NULL; record; record = following) {
        following = record->next_sent;
        receive_record(store, record, commit.succeeded);
    }
    for (Staging *staging = commit.stagings, *following = NULL; staging; staging = following) {
        following = staging->next_sent;
        receive_staging(store, staging, commit.succeeded);
    }
    /* Only now, so that the listener's writes above could not send the next commit in the middle of this one. */
    store->finished++;
    store->out = false;
    store_flush(store);
    end_waits(store);
    store->listener.progressed(store->listener.context);
}

static void write_behind(uv_timer_t *timer) {
    Store *store = CONTAINER_OF(timer, Store, timer);
    store->overdue = store->listed || store->contents.unused.count;
    store_flush(store);
}

bool store_start(Store *store, uv_loop_t *loop, StoreListener listener) {
    store->listener = listener;
    store->running = uv_sem_init(&store->go, 0) == 0 && uv_async_init(loop, &store->back, receive_commit) == 0 &&
                     uv_thread_create(&store->thread, write_commits, store) == 0;
    if (!store->running) {
        log_write(LOG_ERROR, NULL, "cannot start the store's thread");
        return false;
    }
    uv_timer_init(loop, &store->timer);
    uv_timer_start(&store->timer, write_behind, WRITE_BEHIND_MS, WRITE_BEHIND_MS);
    return true;
}

bool store_drain(Store *store) {
    for (const Record *record = store->listed; record; record = record->next) {
        store->overdue |= !record->failed;
    }
    store_flush(store);
    return !store->out;
}

void store_stop(Store *store) {
    if (store->running) {
        store->running = false;
        store->quit = true;
        uv_sem_post(&store->go);
        uv_thread_join(&store->thread);
        uv_sem_destroy(&store->go);
        uv_close((uv_handle_t *)&store->back, NULL);
        uv_close((uv_handle_t *)&store->timer, NULL);
    }
}

void store_close(Store *store) {
    contents_free_maps(&store->contents);
    free(store->contents.unused.ids);
    database_close(&store->database);
}

void record_adopt(Record *record, LoadedMap *map) {
    grid_release(record->stored.grid);
    record->stored = map->stored;
    record->failed = false;
    record->reload_is_reported = false;
    record->map_commit = 0;
    record->last_commit = 0;
    map->stored = (StoredGrid){0};
}

void record_free(Record *record) {
    map_writes_free(&record->gathered);
    grid_release(record->stored.grid);
}
