#pragma once

#include "planner/id.h"

/* Why a call did nothing. A call that fails leaves every object as it was. */
typedef enum {
    STATUS_OK,
    STATUS_NO_MEMORY,
    STATUS_CLOSED,
    STATUS_STALE_VERSION,
    STATUS_NO_SESSION,
    STATUS_NO_ENTRY, /* the zone or station to delete */

    /* About one place. */
    STATUS_OFF_MAP,
    STATUS_NEEDS_UNITS,
    STATUS_NEEDS_RESOLUTION,
    STATUS_NEEDS_FLOOR,
    STATUS_OTHER_FLOOR,
    STATUS_NO_STATION,
    STATUS_MANY_PLACES,
    STATUS_NEEDS_GRAPH,
    STATUS_NEEDS_METRES,
    STATUS_NO_NODE,
    STATUS_NO_EDGE,
    STATUS_NO_ACTION,

    /* About a vehicle. */
    STATUS_NEEDS_RADIUS,
    STATUS_TOO_WIDE,
    STATUS_NEEDS_TYPE,
    STATUS_NEEDS_LOAD,
    STATUS_NEEDS_LOAD_SET,

    /* About traffic. */
    STATUS_NEEDS_SEQ,
    STATUS_NEEDS_CENTRE,
    STATUS_NEEDS_TRAFFIC,
    STATUS_NEEDS_PITCH,
    STATUS_TOO_MANY_SPOTS,
    STATUS_IS_RELEASED, /* with the session, for a change of the map */
    STATUS_DOES_NOT_FIT,
    STATUS_NEEDS_STOP,

    /* About a question. */
    STATUS_NEEDS_GRID,
    STATUS_NEEDS_LIFT,
    STATUS_NO_LANDMARKS,

    STATUS_TOO_MANY_SESSIONS,
    STATUS_TOO_MANY_KINDS,
    STATUS_TOO_MANY_CELLS,
    STATUS_TOO_MANY_ENTRIES,

    /* With the part of the map that is in the way. */
    STATUS_STATION_IN_USE,
    STATUS_OTHER_FRAME,
    STATUS_WOULD_LOSE,
} Status;

typedef enum { PART_SESSION, PART_ZONE, PART_STATION, PART_BLOCK, PART_COST, PART_MASK } MapPart;

/* What a status is about. */
typedef struct {
    size_t change, place;
    MapPart part;
    Id name;
} Fault;
