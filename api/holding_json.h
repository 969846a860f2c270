/* What a vehicle holds under traffic, as the store has it. */
#pragma once

#include "api/field.h"
#include "planner/fleet/release.h"

/* NULL with a problem. */
Release *holding_read(const Field *object);

void holding_write(Buffer *out, const Holding *holding);
