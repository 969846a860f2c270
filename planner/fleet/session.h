/* One vehicle: takes its tasks in order, and publishes its routes. Private to the fleet and to traffic control. */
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
    struct Mover *mover;  /* under traffic, like the next */
    bool owes_store;      /* a report that is no routine one has taken effect */
    Fleet *fleet;
};

Session *session_find(const Fleet *fleet, const Id *id);

/* A place for a session that is not open yet. It goes again if its tasks leave it so. */
Status session_add(Fleet *fleet, const Id *id, Session **added);

/* The session that a task's report is for, which is added if that opens it. NULL, with the answer's status, if none. */
Session *session_for(Fleet *fleet, Task *task);

/* Adds an open twin of a session of another fleet on the same map. */
Status session_copy(Fleet *fleet, const Session *model);

void session_remove(Session *session);

/* Queues task->report, or else a change of the map with task->concern. May free the session. */
void session_submit(Session *session, Task *task);

/* The rest are for a session that traffic control directs, or is about to, which has no task in hand. */

/* Checks a report, and gives the task the trip and the kind that would follow. */
Status session_admit(const Session *session, Task *task);

/* Lets an admitted report take effect. The listener hears of that with the next session_direct, or at once if it closes
 * the session. */
void session_commit(Session *session, const Task *task);

typedef struct {
    const Way *way;
    Release *release;
    bool is_changed, has_reported;
    bool is_vital; /* what it holds is other than before */
    RouteStats stats;
} SessionNews;

void session_direct(Session *session, const SessionNews *news);

/* Drops its way, its search and its release. */
void session_forget_way(Session *session, bool stays_directed);
