#include "scripts/simulator/channel.h"

#include "scripts/simulator/members.h"
#include "scripts/simulator/must.h"

#include <stdarg.h>

bool channel_fail(Channel *channel, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(channel->error, sizeof channel->error, format, arguments);
    va_end(arguments);
    return false;
}

json_t *channel_read_reply(Channel *channel, const Request *request, long status, Text reply) {
    json_t *json = reply.size ? json_loadb(reply.data, reply.size, 0, NULL) : json_null();
    if (json && status / 100 == 2) {
        return json;
    }
    const char *detail = member_text(json, "detail");
    channel_fail(channel, "%s of %s%.*s was answered with %ld: %s", request->method,
                 *request->path ? "the map's " : "the map", (int)strcspn(request->path, "?"), request->path, status,
                 *detail ? detail : "this does not seem to be fleetpathd.");
    json_decref(json);
    return NULL;
}

json_t *channel_call(Channel *channel, const char *method, json_t *body, const char *path_format, ...) {
    char path[512];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    char *text = body ? must_have(json_dumps(body, JSON_COMPACT)) : NULL;
    json_decref(body);
    json_t *reply = NULL;
    if (channel->interrupted && *channel->interrupted) {
        channel_fail(channel, "interrupted.");
    } else {
        reply = channel->send(channel, &(Request){method, path, {text ? text : "", text ? strlen(text) : 0}});
    }
    free(text);
    return reply;
}
