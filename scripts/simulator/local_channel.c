#include "scripts/simulator/local_channel.h"

#include "planner/array.h"

#include <stdio.h>

static json_t *send_to_desk(Channel *channel, const Request *request) {
    char line[600];
    snprintf(line, sizeof line, "%s /v1/maps/simulation%s", request->method, request->path);
    const Reply *reply = desk_send(&CONTAINER_OF(channel, LocalChannel, channel)->desk, line, request->body);
    return channel_read_reply(channel, request, reply->status, (Text){reply->body.data, reply->body.size});
}

static void wait_at_desk(Channel *channel, int64_t duration_ms) {
    desk_wait(&CONTAINER_OF(channel, LocalChannel, channel)->desk, duration_ms);
}

void local_channel_open(LocalChannel *local) {
    local->channel = (Channel){.send = send_to_desk, .wait = wait_at_desk};
    desk_open(&local->desk);
    /* A time of 0 means never. */
    local->desk.now_ms = 1;
}

void local_channel_close(LocalChannel *local) {
    desk_close(&local->desk);
}
