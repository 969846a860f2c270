/* One vehicle: takes its tasks in order, and publishes its routes. Private to the fleet. */
#pragma once

#include "planner/fleet/fleet.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct Session {
    UT_hash_handle hh;
    Task *due;        /* in effect, and waiting for their routes; the first is in hand */
    bool open;        /* as of the last task that took effect */
    bool unannounced; /* its route is news to the next change of the map */
    bool replanning, planning_ahead;
    bool smooths;
    Concern marked;
    uint64_t planned_at_version;
    Way *superseded; /* the last that a reply held, if an expiry has changed it since */
    Route route;     /* as of the last task answered */
    Session *next_marked;
    Trip trip;  /* as of the last task that took effect */
    Kind *kind; /* likewise */
    Task *held; /* not yet in effect, behind a first plan */
    uint64_t changed_at_version;
    size_t reserved_bytes;
    Pilot *pilot;
    uint32_t replans_to_record;
    Recording *recording; /* of the latest of those that searched */
    Fleet *fleet;
};

Session *session_find(const Fleet *fleet, const Id *id);

/* A place for a session that is not open yet. It goes again if its tasks leave it so. */
Status session_add(Fleet *fleet, const Id *id, Session **added);

/* Adds an open twin of a session of another fleet on the same map. */
Status session_copy(Fleet *fleet, const Session *model);

void session_remove(Session *session);

/* Queues task->report, or else a change of the map with task->concern. May free the session. */
void session_submit(Session *session, Task *task);
