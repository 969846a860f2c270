#include "api/traffic_json.h"

#include "api/delta_json.h"
#include "planner/traffic/network.h"

#define MOST_PITCH 1e4

bool traffic_read(const Field *object, TrafficChange *change) {
    static const char *const KEYS[TRAFFIC_RULES] = {"enabled", "hold", "release_ahead", "stall_after_s", "pitch"};
    Field fields[TRAFFIC_RULES];
    bool given[TRAFFIC_RULES];
    for (size_t i = 0; i < TRAFFIC_RULES; i++) {
        fields[i] = field_member(object, KEYS[i]);
        given[i] = field_is_given(&fields[i]);
        change->names[i] = given[i] || (fields[i].value && i >= RULE_RELEASE_AHEAD);
    }
    TrafficRules *rules = &change->rules;
    *rules = TRAFFIC_DEFAULTS;
    int64_t ahead = rules->release_ahead;
    const bool read =
        field_object(object, "enabled, hold, release_ahead, stall_after_s, pitch") &&
        (!given[RULE_ENABLED] || field_boolean(&fields[RULE_ENABLED], &rules->enabled)) &&
        (!given[RULE_HOLD] || field_boolean(&fields[RULE_HOLD], &rules->hold)) &&
        (!given[RULE_RELEASE_AHEAD] || field_whole(&fields[RULE_RELEASE_AHEAD], 1, RELEASE_MOST_AHEAD, &ahead)) &&
        (!given[RULE_STALL_AFTER] || field_life(&fields[RULE_STALL_AFTER], &rules->stall_after_ms)) &&
        (!given[RULE_PITCH] || field_number(&fields[RULE_PITCH], 1e-3, MOST_PITCH, &rules->pitch));
    rules->release_ahead = (uint32_t)ahead;
    return read;
}

bool traffic_load(const Field *object, Grid *grid) {
    TrafficChange change;
    if (!traffic_read(object, &change)) {
        return false;
    }
    grid->traffic = traffic_rules_after(&grid->traffic, &change);
    return !traffic_explain(network_check(grid), grid->frame, object->problem) || field_blame(object);
}

bool traffic_explain(Status status, const Frame *frame, Problem *problem) {
    if (status == STATUS_NEEDS_PITCH && frame->resolution > 0) {
        problem_set(problem, PROBLEM_MISSING_KEY,
                    "Traffic on a ROS map needs a pitch: the metres between the points of the lattice that vehicles "
                    "drive on. A little over the width of a vehicle with its tolerance suits most sites.");
    } else if (status == STATUS_NEEDS_PITCH) {
        problem_set(
            problem, PROBLEM_WRONG_UNITS,
            "A pitch is in metres, but the map has no resolution. Set it to null, and vehicles drive on cells.");
    } else if (status == STATUS_TOO_MANY_SPOTS) {
        problem_set(problem, PROBLEM_TOO_LARGE, "The lattice would have over %d points. Give it a larger pitch.",
                    NETWORK_MOST_SPOTS);
    } else {
        return false;
    }
    return true;
}

void traffic_write(Buffer *out, const TrafficRules *given) {
    const TrafficRules rules = traffic_rules_or_defaults(given);
    buffer_add_format(out, "\"enabled\":%s,\"hold\":%s,\"release_ahead\":%u,\"stall_after_s\":",
                      rules.enabled ? "true" : "false", rules.hold ? "true" : "false", rules.release_ahead);
    life_write(out, rules.stall_after_ms);
    buffer_add_text(out, rules.pitch > 0 ? ",\"pitch\":" : ",\"pitch\":null");
    if (rules.pitch > 0) {
        buffer_add_real(out, rules.pitch);
    }
}
