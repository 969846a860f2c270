/* The protocol and one site, with no server around them: a request goes in and its reply comes out. */
#pragma once

#include "api/call.h"

typedef struct {
    Settings settings;
    Host host;
    SiteListener listener; /* of the site that an upload makes */
    Site *site;            /* whatever map the path names; NULL until one is uploaded */
    Call call;
    int64_t now_ms;
} Desk;

/* The desk must not move. */
void desk_open(Desk *desk);
void desk_close(Desk *desk);

/* `line` is a method, a space and a target. The reply is valid until the next call, and its body is terminated. */
const Reply *desk_send(Desk *desk, const char *line, Text body);

/* Moves the clock on, and ends what is then due. */
void desk_wait(Desk *desk, int64_t duration_ms);

static inline const Reply *desk_call(Desk *desk, const char *line, const char *body) {
    return desk_send(desk, line, (Text){body, strlen(body)});
}
