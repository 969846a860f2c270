/* One request, from its headers until its reply is ready, whatever carries it. Loop only.
 *
 * It is admitted, received, weighed, read, acted on, made durable and written. Reading and writing are jobs, so large
 * ones leave the loop. Once running it always ends in `ready`, whether or not the client is still there. */
#pragma once

#include "server/daemon.h"
#include "server/stream.h"

/* Absent headers are NULL. The text lives as long as the exchange. */
typedef struct {
    const char *method, *target;
    Credentials credentials;
    const char *if_match, *if_none_match, *last_event_id, *request_id, *content_encoding;
    uint64_t content_length; /* 0 if it is not known */
} RequestHead;

typedef struct Exchange Exchange;
struct Exchange {
    Call call;
    RequestHead head;
    Daemon *daemon;
    void (*ready)(Exchange *exchange);
    Stream *stream; /* the reply's body, if set */
    Id id;
    uint64_t started_ns, failures_before;
    size_t reserved_bytes;
    Job job;
    Waiter waiter;
    Staging staging;
};

/* A refusal is left in call.problem, here and by exchange_receive. */
void exchange_begin(Exchange *exchange, Daemon *daemon, const RequestHead *head);
void exchange_receive(Exchange *exchange, const char *bytes, size_t count);

/* Writes the reply of an exchange with a problem, at once. */
void exchange_refuse(Exchange *exchange);

/* `ready` is called later, or before this returns. */
void exchange_run(Exchange *exchange, void (*ready)(Exchange *exchange));

/* Not between exchange_run and `ready`. */
void exchange_end(Exchange *exchange);
