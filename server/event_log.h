/* One map's latest events, kept as values and written out by each stream in its own style. Loop only. */
#pragma once

#include "api/event_json.h"
#include "server/store/store.h"

enum { EVENT_LOG_CAPACITY = 16384 };

typedef struct {
    EventKind kind;
    uint64_t commit; /* it may be seen once this is on disk */
    size_t bytes;
    Route route; /* for the kinds about a session */
    size_t data_size;
    char data[]; /* for the others */
} Event;

typedef struct Stream Stream;
typedef struct EventLog EventLog;

enum { RECENT_TEXTS = 512, RECENT_TEXT_BYTES = 2000 };

/* An event as one stream wrote it, for the others that are about to. */
typedef struct {
    const EventLog *log;
    uint64_t id;
    RouteStyle style;
    size_t size;
    char text[RECENT_TEXT_BYTES];
} RecentText;

/* What all logs share. */
typedef struct {
    const Store *store;
    SearchPool *memory;
    EventLog *stirred; /* those whose sleeping streams may have something to send */
    size_t stream_count;
    size_t snapshot_bytes; /* of the routes that streams have yet to send */
    RecentText *texts;     /* RECENT_TEXTS of them, by id; NULL until streams share a log */
} EventHub;

typedef enum {
    EVENT_LOG_LIVE,
    EVENT_LOG_ENDED,  /* streams end once they have sent it all */
    EVENT_LOG_BROKEN, /* streams end at once */
} EventLogState;

struct EventLog {
    EventHub *hub;
    EventLogState state;
    Site *const *site; /* these two while it is live; the site may be NULL */
    const Record *record;
    Stream *streams;
    size_t users;
    int smooth_readers;
    uint64_t first_id, next_id;
    size_t bytes;
    bool is_stirred;
    EventLog *prev, *next;
    Event *ring[EVENT_LOG_CAPACITY];
};

/* Its ids begin at the store's clock, so they are above those of every earlier log. NULL without memory. */
EventLog *event_log_new(EventHub *hub, Site *const *site, const Record *record);

/* The owner's last call. */
void event_log_close(EventLog *log, EventLogState state);
void event_log_release(EventLog *log);

/* An event that cannot be kept empties the log, so that every stream starts over. */
void event_log_add_route(EventLog *log, EventKind kind, const Route *route);

/* Frees `data`. */
void event_log_add(EventLog *log, EventKind kind, Buffer *data);

void event_log_stir(EventLog *log);
void event_log_calm(EventLog *log);

static inline const Event *event_log_at(const EventLog *log, uint64_t id) {
    return log->ring[id % EVENT_LOG_CAPACITY];
}
