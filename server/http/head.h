/* The headers of a request that matter to us. */
#pragma once

#include "server/exchange.h"

#include <microhttpd.h>

typedef struct {
    RequestHead request;
    bool chunked, expects_continue;
    const char *fault; /* why its framing cannot be trusted, or NULL */
} Head;

Head head_read(struct MHD_Connection *link, const char *method, const char *target);
