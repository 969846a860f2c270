/* The protocol and one site, with no server around them: a request goes in and its reply comes out. */
#pragma once

#include "api/call.h"
#include "tests/support/yard.h"

typedef struct {
    Settings settings;
    Host host;
    Site *site; /* whatever map the path names; NULL until one is uploaded */
    Call call;
    int64_t now_ms;
} Desk;

/* The desk must not move. */
void desk_open(Desk *desk);
void desk_close(Desk *desk);

/* `line` is a method, a space and a target. The reply is valid until the next call, and its body is terminated. */
const Reply *desk_send(Desk *desk, const char *line, Text body);

static inline const Reply *desk_call(Desk *desk, const char *line, const char *body) {
    return desk_send(desk, line, (Text){body, strlen(body)});
}
