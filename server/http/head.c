#include "server/http/head.h"

#include "planner/array.h"

#include <strings.h>

typedef struct {
    RequestHead request;
    const char *content_length, *transfer_encoding, *expect;
    bool repeated, spaced;
} Headers;

#define HEADER(name, field, once)                                                                                      \
    { name, sizeof(name) - 1, offsetof(Headers, field), once }
static const struct {
    const char *name;
    size_t length, offset;
    bool once; /* a proxy might have believed the other */
} KNOWN[] = {
    HEADER("Host", request.credentials.host, true),
    HEADER("Content-Length", content_length, true),
    HEADER("Authorization", request.credentials.authorization, true),
    HEADER("Origin", request.credentials.origin, true),
    HEADER("Transfer-Encoding", transfer_encoding, true),
    HEADER("Content-Encoding", request.content_encoding, true),
    HEADER("Expect", expect, false),
    HEADER("If-Match", request.if_match, false),
    HEADER("If-None-Match", request.if_none_match, false),
    HEADER("Last-Event-ID", request.last_event_id, false),
    HEADER("X-Request-Id", request.request_id, false),
};

static enum MHD_Result take_header(void *context, enum MHD_ValueKind kind, const char *name, size_t length,
                                   const char *value, size_t value_length) {
    (void)kind;
    (void)value_length;
    Headers *headers = context;
    headers->spaced |= strpbrk(name, " \t") != NULL;
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        if (length == KNOWN[i].length && strcasecmp(name, KNOWN[i].name) == 0) {
            const char **field = (const char **)(void *)((char *)headers + KNOWN[i].offset);
            headers->repeated |= KNOWN[i].once && *field;
            *field = value;
            break;
        }
    }
    return MHD_YES;
}

Head head_read(struct MHD_Connection *link, const char *method, const char *target) {
    Headers headers = {.request = {.method = method, .target = target}};
    MHD_get_connection_values_n(link, MHD_HEADER_KIND, take_header, &headers);
    Head head = {.request = headers.request,
                 .chunked = headers.transfer_encoding != NULL,
                 .expects_continue = headers.expect != NULL};
    const char *length = headers.content_length;
    if (headers.repeated) {
        head.fault = "A header that may come once, such as Content-Length, Host or Authorization, came twice.";
    } else if (headers.spaced) {
        head.fault = "A header's name holds a space. Put the colon straight after the name.";
    } else if (head.chunked && (length || strcasecmp(headers.transfer_encoding, "chunked") != 0)) {
        head.fault = "Send either Content-Length or Transfer-Encoding: chunked.";
    } else if (length && !text_to_number(text_trim((Text){length, strlen(length)}), &head.request.content_length)) {
        head.fault = "Content-Length must be a number of bytes.";
    }
    return head;
}
