#pragma once

#include "api/delta_json.h"

/* Into a new zone. Its end is counted from `now_ms`. */
bool zone_read(const Field *object, int64_t now_ms, Zone *zone);

/* The same for what a delta's shape left on a graph. */
bool area_read(const Field *object, int64_t now_ms, Zone *area);

/* Its members, each after a comma. */
void zone_write(Buffer *out, const Zone *zone, const Frame *frame, int64_t now_ms);
