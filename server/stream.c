#include "server/stream.h"

#include "planner/array.h"

#include <utlist.h>

enum { BATCH_BYTES = 16384 };

/* Once unsent snapshots hold this part of the memory budget, a reader that needs another is ended, to try again. */
enum { SNAPSHOT_SHARE = 4 };

typedef enum { STREAM_FOLLOWING, STREAM_AWAITING_ROUTES, STREAM_SENDING_ROUTES } StreamPhase;

struct Stream {
    EventLog *log;
    RouteStyle style;
    StreamPhase phase;
    uint64_t next_id;
    bool had_place; /* so starting over is a resync */
    bool ended, closed;
    Buffer out;
    size_t out_sent;
    Effects reading;
    Batch routes; /* taken from the effects, so that a slow reader keeps no map or site alive */
    size_t routes_sent, routes_bytes;
    uint64_t routes_version, routes_commit;
    StreamWake *wake; /* set while it sleeps */
    void *context;
    Stream *prev, *next;
};

/* Routes carry a smooth line only while someone listens for one. */
static void count_smooth_readers(const Stream *stream, int change) {
    EventLog *log = stream->log;
    log->smooth_readers += stream->style.form == TRACE_SMOOTH ? change : 0;
    if (log->site && *log->site) {
        site_fleet(*log->site)->smooths = log->smooth_readers > 0;
    }
}

Stream *stream_open(EventLog *log, RouteStyle style, const char *last_event_id) {
    Stream *stream = malloc(sizeof *stream);
    if (!stream) {
        return NULL;
    }
    uint64_t last = 0;
    const Text given = text_trim((Text){last_event_id, last_event_id ? strlen(last_event_id) : 0});
    const bool resumes = text_to_number(given, &last) && last < log->next_id;
    *stream = (Stream){.log = log, .style = style, .next_id = resumes ? last + 1 : 0, .had_place = given.size > 0};
    buffer_add_text(&stream->out, "retry: 1000\n\n");
    count_smooth_readers(stream, 1);
    log->users++;
    log->hub->stream_count++;
    DL_APPEND(log->streams, stream);
    return stream;
}

static void set_routes_bytes(Stream *stream, size_t bytes) {
    EventHub *hub = stream->log->hub;
    search_pool_adjust(hub->memory, stream->routes_bytes, bytes);
    hub->snapshot_bytes += bytes - stream->routes_bytes;
    stream->routes_bytes = bytes;
}

static void free_routes(Stream *stream) {
    set_routes_bytes(stream, 0);
    batch_free(&stream->routes);
    stream->routes = (Batch){0};
}

static void stream_free(Stream *stream) {
    free_routes(stream);
    event_log_release(stream->log);
    buffer_free(&stream->out);
    free(stream);
}

void stream_close(Stream *stream) {
    DL_DELETE(stream->log->streams, stream);
    EventHub *hub = stream->log->hub;
    if (--hub->stream_count == 0) {
        free(hub->texts);
        hub->texts = NULL;
    }
    count_smooth_readers(stream, -1);
    stream->closed = true;
    if (stream->phase != STREAM_AWAITING_ROUTES) {
        stream_free(stream);
    }
}

static void take_routes(Effects *effects) {
    Stream *stream = CONTAINER_OF(effects, Stream, reading);
    EventLog *log = stream->log;
    stream->phase = STREAM_SENDING_ROUTES;
    stream->routes_sent = 0;
    stream->ended |= effects->status != STATUS_OK || log->state != EVENT_LOG_LIVE;
    stream->routes_commit = log->record ? log->record->last_commit : 0;
    stream->routes_version = effects->version;
    stream->routes = effects->batch;
    effects->batch = (Batch){0};
    effects_free(effects);
    if (stream->closed) {
        stream_free(stream);
    } else {
        event_log_stir(log);
    }
}

/* Events from now on are sent after the routes. Some may be older than those, but the last for each session is not. */
static void start_over(Stream *stream) {
    static const Command READ_ROUTES = {.kind = COMMAND_READ_ROUTES};
    const EventLog *log = stream->log;
    const bool has_room = log->hub->snapshot_bytes < log->hub->memory->budget.limit_bytes / SNAPSHOT_SHARE;
    if (log->state != EVENT_LOG_LIVE || !*log->site || !has_room) {
        stream->ended = true;
        return;
    }
    if (stream->had_place) {
        event_write(&stream->out, 0, EVENT_RESYNC, (Text){"{}", 2});
    }
    stream->had_place = true;
    stream->next_id = log->next_id;
    stream->phase = STREAM_AWAITING_ROUTES;
    site_apply(*log->site, &READ_ROUTES, &stream->reading, take_routes);
    set_routes_bytes(stream, stream->reading.batch.count * sizeof(Task));
}

static void send_next_route(Stream *stream) {
    const Batch *batch = &stream->routes;
    if (stream->routes_sent < batch->count) {
        event_write_route(&stream->out, 0, EVENT_ROUTE, &batch->tasks[stream->routes_sent++].answer.route,
                          stream->style);
        return;
    }
    Buffer data = {0};
    event_write_map_version(&data, stream->routes_version);
    stream->ended |= data.failed;
    if (!data.failed) {
        event_write(&stream->out, stream->next_id - 1, EVENT_MAP, (Text){data.data, data.size});
    }
    buffer_free(&data);
    free_routes(stream);
    stream->phase = STREAM_FOLLOWING;
}

static bool styles_equal(RouteStyle a, RouteStyle b) {
    return a.form == b.form && a.no_path == b.no_path && a.stats == b.stats && a.vehicle == b.vehicle;
}

/* NULL for a stream that is alone, or without memory. */
static RecentText *recent_text(const EventLog *log, uint64_t id) {
    EventHub *hub = log->hub;
    if (!log->streams->next) {
        return NULL;
    }
    hub->texts = hub->texts ? hub->texts : calloc(RECENT_TEXTS, sizeof(RecentText));
    return hub->texts ? &hub->texts[id % RECENT_TEXTS] : NULL;
}

static void send_route_event(Stream *stream, uint64_t id, const Event *event) {
    Buffer *out = &stream->out;
    RecentText *recent = recent_text(stream->log, id);
    if (recent && recent->log == stream->log && recent->id == id && styles_equal(recent->style, stream->style)) {
        buffer_add(out, recent->text, recent->size);
        return;
    }
    const size_t start = out->size;
    event_write_route(out, id, event->kind, &event->route, stream->style);
    if (recent && !out->failed && out->size - start <= sizeof recent->text) {
        recent->log = stream->log;
        recent->id = id;
        recent->style = stream->style;
        recent->size = out->size - start;
        memcpy(recent->text, out->data + start, recent->size);
    }
}

static void send_next_event(Stream *stream) {
    const uint64_t id = stream->next_id++;
    const Event *event = event_log_at(stream->log, id);
    if (event->data_size) {
        event_write(&stream->out, id, event->kind, (Text){event->data, event->data_size});
    } else {
        send_route_event(stream, id, event);
    }
    stream->ended |= event->kind == EVENT_MAP_REMOVED;
}

typedef enum { NEXT_NOTHING, NEXT_AFTER_COMMIT, NEXT_END, NEXT_START_OVER, NEXT_ROUTE, NEXT_EVENT } Next;

static Next next_for(const Stream *stream) {
    const EventLog *log = stream->log;
    const uint64_t on_disk = log->hub->store->finished;
    if (stream->ended || stream->out.failed || log->state == EVENT_LOG_BROKEN) {
        return NEXT_END;
    }
    if (stream->phase == STREAM_AWAITING_ROUTES) {
        return NEXT_NOTHING;
    }
    if (stream->phase == STREAM_SENDING_ROUTES) {
        return stream->routes_commit <= on_disk ? NEXT_ROUTE : NEXT_AFTER_COMMIT;
    }
    if (stream->next_id < log->first_id) {
        return NEXT_START_OVER;
    }
    if (stream->next_id == log->next_id) {
        return log->state == EVENT_LOG_LIVE ? NEXT_NOTHING : NEXT_END;
    }
    return event_log_at(log, stream->next_id)->commit <= on_disk ? NEXT_EVENT : NEXT_AFTER_COMMIT;
}

static Next fill(Stream *stream) {
    for (;;) {
        const Next next = next_for(stream);
        if (next < NEXT_START_OVER || stream->out.size >= BATCH_BYTES) {
            return next;
        }
        if (next == NEXT_START_OVER) {
            start_over(stream);
        } else if (next == NEXT_ROUTE) {
            send_next_route(stream);
        } else {
            send_next_event(stream);
        }
    }
}

ssize_t stream_read(Stream *stream, char *bytes, size_t capacity, StreamWake *wake, void *context) {
    Buffer *out = &stream->out;
    if (stream->out_sent >= out->size) {
        stream->out_sent = 0;
        out->size = 0;
    }
    const Next next = stream->out_sent ? NEXT_NOTHING : fill(stream);
    if (out->failed || (!out->size && next == NEXT_END)) {
        return STREAM_END;
    }
    if (!out->size) {
        stream->wake = wake;
        stream->context = context;
        if (next == NEXT_AFTER_COMMIT) {
            event_log_stir(stream->log);
        }
        return 0;
    }
    const size_t count = out->size - stream->out_sent < capacity ? out->size - stream->out_sent : capacity;
    memcpy(bytes, out->data + stream->out_sent, count);
    stream->out_sent += count;
    return (ssize_t)count;
}

static void rouse(Stream *stream) {
    StreamWake *wake = stream->wake;
    stream->wake = NULL;
    if (wake) {
        wake(stream->context);
    }
}

void stream_send_heartbeat(Stream *stream) {
    if (stream->wake) {
        buffer_add_text(&stream->out, ":\n\n");
        rouse(stream);
    }
}

void stream_end(Stream *stream) {
    stream->ended = true;
    rouse(stream);
}

void streams_wake(EventHub *hub) {
    EventLog *log = NULL;
    EventLog *following = NULL;
    DL_FOREACH_SAFE (hub->stirred, log, following) {
        bool awaits_commit = false;
        for (Stream *stream = log->streams; stream; stream = stream->next) {
            const Next next = stream->wake ? next_for(stream) : NEXT_NOTHING;
            awaits_commit |= next == NEXT_AFTER_COMMIT;
            if (next > NEXT_AFTER_COMMIT) {
                rouse(stream);
            }
        }
        if (!awaits_commit) {
            event_log_calm(log);
        }
    }
}
