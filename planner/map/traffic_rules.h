/* How a map's vehicles keep out of each other's way. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { RELEASE_MOST_AHEAD = 64 };

/* Zero is a map of which nothing was said. */
typedef struct {
    bool is_given, enabled, hold;
    uint32_t release_ahead;
    int64_t stall_after_ms;
    double pitch; /* in metres; 0 is a cell */
} TrafficRules;

static const TrafficRules TRAFFIC_DEFAULTS = {.release_ahead = 3, .stall_after_ms = 35000};

static inline bool traffic_rules_equal(const TrafficRules *a, const TrafficRules *b) {
    return a->is_given == b->is_given && a->enabled == b->enabled && a->hold == b->hold &&
           a->release_ahead == b->release_ahead && a->stall_after_ms == b->stall_after_ms && a->pitch == b->pitch;
}
