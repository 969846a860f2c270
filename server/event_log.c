#include "server/event_log.h"

#include <utlist.h>

/* Old events go once their paths and texts are over these bytes, but never the latest ALWAYS_KEPT. Positions have
 * neither, so the largest batch of reports never costs a reader its place. */
enum { LOG_BYTES = 8 << 20, ALWAYS_KEPT = 1024 };

static void set_bytes(EventLog *log, size_t bytes) {
    search_pool_adjust(log->hub->memory, log->bytes, bytes);
    log->bytes = bytes;
}

EventLog *event_log_new(EventHub *hub, Site *const *site, const Record *record) {
    EventLog *log = calloc(1, sizeof *log);
    if (log) {
        log->hub = hub;
        log->site = site;
        log->record = record;
        log->users = 1;
        log->first_id = store_clock_us(hub->store) + 1;
        log->next_id = log->first_id;
        set_bytes(log, sizeof *log);
    }
    return log;
}

static void drop_oldest(EventLog *log) {
    Event *event = log->ring[log->first_id++ % EVENT_LOG_CAPACITY];
    set_bytes(log, log->bytes - event->bytes);
    route_free(&event->route);
    free(event);
}

static void drop_all(EventLog *log) {
    while (log->first_id < log->next_id) {
        drop_oldest(log);
    }
}

void event_log_stir(EventLog *log) {
    if (!log->is_stirred && log->streams) {
        log->is_stirred = true;
        DL_APPEND(log->hub->stirred, log);
    }
}

void event_log_calm(EventLog *log) {
    if (log->is_stirred) {
        log->is_stirred = false;
        DL_DELETE(log->hub->stirred, log); // NOLINT(clang-analyzer-core.NullDereference): a stirred log is listed
    }
}

void event_log_release(EventLog *log) {
    if (--log->users == 0) {
        event_log_calm(log);
        drop_all(log);
        set_bytes(log, 0);
        free(log);
    }
}

void event_log_close(EventLog *log, EventLogState state) {
    log->state = state;
    log->site = NULL;
    log->record = NULL;
    event_log_stir(log);
    event_log_release(log);
}

static size_t most_kept(const EventLog *log) {
    return log->bytes - (log->next_id - log->first_id) * sizeof(Event) > LOG_BYTES ? ALWAYS_KEPT : EVENT_LOG_CAPACITY;
}

static void append(EventLog *log, Event *event) {
    event_log_stir(log);
    if (!event) {
        drop_all(log);
        log->first_id = ++log->next_id;
        return;
    }
    while (log->next_id - log->first_id >= most_kept(log)) {
        drop_oldest(log);
    }
    log->ring[log->next_id++ % EVENT_LOG_CAPACITY] = event;
    set_bytes(log, log->bytes + event->bytes);
}

void event_log_add_route(EventLog *log, EventKind kind, const Route *route) {
    Event *event = malloc(sizeof *event);
    if (event) {
        *event = (Event){
            .kind = kind,
            .commit = store_commit_for(log->hub->store, log->record, &route->session),
            .bytes = sizeof *event + (kind == EVENT_ROUTE ? way_bytes(&route->way) : 0),
            .route = route_copy(route),
        };
    }
    append(log, event);
}

void event_log_add(EventLog *log, EventKind kind, Buffer *data) {
    Event *event = data->failed ? NULL : malloc(sizeof *event + data->size);
    if (event) {
        *event = (Event){.kind = kind,
                         .commit = log->record->map_commit,
                         .bytes = sizeof *event + data->size,
                         .data_size = data->size};
        memcpy(event->data, data->data, data->size);
    }
    buffer_free(data);
    append(log, event);
}
