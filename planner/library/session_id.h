/* The planner knows a session by its number in decimal. */
#pragma once

#include "planner/fleetpath.h"
#include "planner/id.h"

#include <inttypes.h>
#include <stdio.h>

static inline Id id_of_session(FleetpathSession session) {
    Id id = {""};
    snprintf(id.text, sizeof id.text, "%" PRIu64, session);
    return id;
}

static inline FleetpathSession session_of_id(const Id *id) {
    return strtoumax(id->text, NULL, 10);
}
