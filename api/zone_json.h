#pragma once

#include "api/delta_json.h"

/* Into a new zone. Its end is counted from `now_ms`. */
bool zone_read(const Field *object, int64_t now_ms, Zone *zone);

/* Its members, each after a comma. */
void zone_write(Buffer *out, const Zone *zone, int64_t now_ms);
