/* A map's gates: its zones that are gates, and those of its layout. */
#pragma once

#include "planner/traffic/swath.h"

typedef struct {
    const Zone *zone;
    uint32_t fixture; /* whose members it covers too, or STOP_NONE */
} GateZone;

/* Zero is none. */
typedef struct {
    const Network *network;
    Grid *grid;     /* holds the zones */
    Roster *source; /* the map's own, which they were read from */
    GateZone *items;
    size_t count;
} Gates;

/* Reads them again if the map's zones have changed. False without memory, and then they are as they were. */
bool gates_update(Gates *gates, const Network *network, const Grid *grid);
void gates_free(Gates *gates);

/* Moves `*index` to the first gate at or after it that binds such a vehicle there. */
bool gates_next(const Gates *gates, const Profile *profile, const Swath *swath, size_t *index);

/* The first gate there that is not open for the session, or NULL. */
const Zone *gates_find_shut(const Gates *gates, const Profile *profile, const Swath *swath, const Id *session);

/* Whether a release may end where a vehicle stands so: outside every gate, or in a lift's car. */
bool gates_let_rest(const Gates *gates, const Profile *profile, const Swath *standing);
