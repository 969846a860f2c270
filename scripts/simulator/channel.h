/* The way to one map, through the JSON API. */
#pragma once

#include "api/buffer.h"

#include <signal.h>

typedef struct {
    const char *method;
    const char *path; /* after /v1/maps/{map} */
    Text body;
} Request;

typedef struct Channel Channel;
struct Channel {
    /* The reply, which is JSON's null if it is empty. NULL after channel_fail. */
    json_t *(*send)(Channel *channel, const Request *request);
    /* Optional: lets simulated time pass. */
    void (*wait)(Channel *channel, int64_t duration_ms);
    const volatile sig_atomic_t *interrupted; /* optional; once it is set, channel_call fails */
    char error[1024];                         /* why the run cannot go on */
};

/* Returns false. */
__attribute__((format(printf, 2, 3))) bool channel_fail(Channel *channel, const char *format, ...);

/* For `send`: a reply as it returns it. */
json_t *channel_read_reply(Channel *channel, const Request *request, long status, Text reply);

/* Takes over `body`, which may be NULL. Returns what `send` does. */
__attribute__((format(printf, 4, 5))) json_t *channel_call(Channel *channel, const char *method, json_t *body,
                                                           const char *path_format, ...);

/* For a reply that says nothing but whether the call succeeded. */
static inline bool reply_discard(json_t *reply) {
    const bool came = reply != NULL;
    json_decref(reply);
    return came;
}
