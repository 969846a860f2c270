/* One reader of a map's events. It holds a place in the log and one small buffer, however slowly it reads.
 *
 * A reader that is new, or whose place has left the log, is sent every route, and then a map event. Those before the
 * last have id 0, so a reader that is cut off among them starts over. */
#pragma once

#include "server/event_log.h"

/* `last_event_id` is the header, or NULL. NULL without memory. */
Stream *stream_open(EventLog *log, RouteStyle style, const char *last_event_id);

typedef void StreamWake(void *context);
enum { STREAM_END = -1 };

/* Fills `bytes`. After 0 it sleeps, until it calls `wake`; pump the scheduler meanwhile. */
ssize_t stream_read(Stream *stream, char *bytes, size_t capacity, StreamWake *wake, void *context);

/* Wakes a sleeping stream to send a comment, which keeps proxies from closing it. */
void stream_send_heartbeat(Stream *stream);

/* Wakes it to end. */
void stream_end(Stream *stream);

void stream_close(Stream *stream);

/* Call after events were added or a commit came back. */
void streams_wake(EventHub *hub);
