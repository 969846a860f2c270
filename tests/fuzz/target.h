#pragma once

#include "api/desk.h"
#include "tests/support/yard.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Small maps keep each run short. */
static inline void desk_open_small(Desk *desk) {
    desk_open(desk);
    desk->settings.limits.max_map_cells = 20000;
    desk->settings.limits.max_delta_cells = 20000;
}

static inline void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static inline void require_well_formed(const Reply *reply) {
    if (reply->content_type && strstr(reply->content_type, "json")) {
        json_t *body = json_loadb(reply->body.data, reply->body.size, JSON_REJECT_DUPLICATES, NULL);
        require(json_is_object(body));
        json_decref(body);
    }
}
