#pragma once

#include "api/buffer.h"
#include "planner/fleet/trace.h"

/* Of lengths, speeds and angles that were worked out. */
enum { DECIMALS = 6 };

/* A segment's limits for a vehicle of that speed, as members, each after a comma. */
static inline void pace_write(Buffer *out, Pace pace, double speed) {
    const double limit = pace_max_speed(pace, speed);
    if (limit > 0) {
        buffer_add_text(out, ",\"max_speed\":");
        buffer_add_decimal(out, limit, DECIMALS);
    }
    if (pace.percent && speed == 0) {
        buffer_add_text(out, ",\"speed_percent\":");
        buffer_add_number(out, pace.percent);
    }
}
