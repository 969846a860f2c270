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

typedef enum { RULE_ENABLED, RULE_HOLD, RULE_RELEASE_AHEAD, RULE_STALL_AFTER, RULE_PITCH, TRAFFIC_RULES } TrafficRule;

/* The rules that it does not name stay as they are. */
typedef struct {
    TrafficRules rules;
    bool names[TRAFFIC_RULES];
} TrafficChange;

static inline TrafficRules traffic_rules_or_defaults(const TrafficRules *rules) {
    return rules->is_given ? *rules : TRAFFIC_DEFAULTS;
}

static inline TrafficRules traffic_rules_after(const TrafficRules *before, const TrafficChange *change) {
    const TrafficRules old = traffic_rules_or_defaults(before);
    const TrafficRules *given = &change->rules;
    const bool *names = change->names;
    return (TrafficRules){true,
                          (names[RULE_ENABLED] ? given : &old)->enabled,
                          (names[RULE_HOLD] ? given : &old)->hold,
                          (names[RULE_RELEASE_AHEAD] ? given : &old)->release_ahead,
                          (names[RULE_STALL_AFTER] ? given : &old)->stall_after_ms,
                          (names[RULE_PITCH] ? given : &old)->pitch};
}

static inline bool traffic_rules_equal(const TrafficRules *a, const TrafficRules *b) {
    return a->is_given == b->is_given && a->enabled == b->enabled && a->hold == b->hold &&
           a->release_ahead == b->release_ahead && a->stall_after_ms == b->stall_after_ms && a->pitch == b->pitch;
}
