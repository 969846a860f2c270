/* The sessions on one map. Home thread only.
 *
 * Commands take effect at once and in order; the routes that follow from them are worked out afterwards, in that order
 * for each session, on the version of the map that each command saw. So every answer is the one that a single thread
 * would give, and a slow replan delays only what is said to its own session. */
#pragma once

#include "planner/fleet/report.h"
#include "planner/map/delta.h"
#include "planner/map/map.h"

typedef struct {
    uint64_t waiting, stuck, silent; /* vehicles, now */
    uint64_t goals_reached, knots, replans;
} TrafficCounters;

/* What all fleets of one process share. */
typedef struct {
    JobQueue jobs;
    SearchPool searches;
    Batch *finished; /* whose answers are all in */
    size_t session_count, max_sessions;
    size_t max_kinds; /* on each map */
    TrafficCounters traffic;
    SearchTracer *tracer;
    atomic_bool hurries; /* plans that would go on improving end now */
} Host;

void host_init(Host *host, size_t memory_bytes, size_t max_sessions, size_t max_kinds);

typedef enum { ROUTE_CHANGED, ROUTE_DRIVEN, ROUTE_REMOVED } RouteNews;

/* Hears of every change, in order. Either call may be NULL. */
typedef struct {
    /* As a report takes effect. `trip` is NULL for a deletion. `routine` means a position or seq, and nothing else. */
    void (*trip_changed)(void *context, const Id *session, const Trip *trip, bool routine);
    /* As its route is ready, which may be later. */
    void (*route_published)(void *context, const Route *route, RouteNews news);
    void *context;
} FleetListener;

typedef struct {
    Host *host;
    const Map *map;
    FleetListener listener;
    Session *sessions;
    Kinds kinds;
    size_t open_count;
    bool smooths;            /* every session keeps a line */
    uint64_t revision_floor; /* a new session's revisions begin above this */
    atomic_bool closed;      /* every task then ends with STATUS_CLOSED */
} Fleet;

/* Whether traffic control gives its sessions their routes, and they plan none of their own. */
static inline bool fleet_is_directed(const Fleet *fleet) {
    return fleet->map->grid->traffic.enabled;
}

/* Whether a change of the map leaves its releases with no meaning. */
static inline bool releases_end(const Grid *before, const Grid *after) {
    return before->traffic.enabled && (!after->traffic.enabled || before->frame != after->frame);
}

/* Adds blank tasks, while no session has any of the others. False without memory. */
bool batch_extend(Batch *batch, size_t count);

/* A batch is held open while tasks are added, and goes to the host's finished list once released and answered. */
void batch_hold(Batch *batch);
void batch_release(Host *host, Batch *batch);
void batch_free(Batch *batch);

/* Each of these fills an empty batch, or returns false without memory and does nothing. Reports are borrowed until the
 * batch is finished. */
bool fleet_report(Fleet *fleet, const Report *reports, size_t count, Batch *batch);
bool fleet_read_all(Fleet *fleet, Batch *batch);

/* Whether the sessions can go on in an update's grid. If it `carries` them, its cells may be others. */
Status fleet_check(const Fleet *fleet, const Grid *grid, bool carries, Fault *fault);

/* Picks the sessions that an update concerns, and moves the fleet on to its grid. Once that is on the map, and before
 * anything else, call fleet_wake. */
bool fleet_mark(Fleet *fleet, const GridUpdate *update, Batch *batch);
void fleet_wake(Batch *batch);

/* The bodies of the open sessions, if `source` is one of them. False without memory. */
bool fleet_bodies(const Fleet *fleet, const Id *source, Body **bodies, size_t *count);

/* Gives an empty fleet on the same map a twin of each open session, with its route. */
Status fleet_copy(Fleet *copy, const Fleet *fleet);

/* No route of this fleet has had a revision above this, nor will have if it is closed now. */
uint64_t fleet_top_revision(const Fleet *fleet);

/* Needs all its batches to be finished. */
void fleet_free(Fleet *fleet);
