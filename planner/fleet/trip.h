/* What a client can say to one session, and the sum of what it has said. */
#pragma once

#include "planner/fleet/errand.h"
#include "planner/fleet/release.h"
#include "planner/fleet/vehicle.h"
#include "planner/map/delta.h"
#include "planner/map/station.h"

/* What lasts until it is said otherwise. The last: it comes from a backup, and has not reported `stopped` since. */
typedef enum { FLAG_HOLD, FLAG_MAY_YIELD, FLAG_OPERATOR_HOLD, FLAG_UNCONFIRMED, TRIP_FLAGS } TripFlag;

/* Copy it with trip_assign. Zero is empty. */
typedef struct {
    Place position; /* never a station */
    Place goal;
    bool has_goal, has_seq;
    bool in_metres; /* otherwise every place stands for its cell */
    bool flags[TRIP_FLAGS];
    int64_t seq;
    Vehicle vehicle;
    Release *release; /* under traffic */
    uint32_t came_by; /* 1 more than the stance that its route last had it in, or 0; kept here only to be stored */
    Errand *errand;   /* optional */
    Id station;       /* the name of the goal, if it is a station or a node */
    Id node;          /* that of the position, or of its last node */
} Trip;

typedef enum {
    REPORT_OPEN,    /* creates the session or states it anew: what is absent takes its default */
    REPORT_UPDATE,  /* what is absent stays */
    REPORT_RESTORE, /* opens a session that the listener and the client know from before a restart */
    REPORT_READ,
    REPORT_CLOSE,
} ReportKind;

typedef enum { GOAL_KEEP, GOAL_SET, GOAL_NONE } GoalChange;

typedef struct {
    ReportKind kind;
    bool has_position, has_seq;
    bool is_stopped;
    bool in_metres; /* for REPORT_RESTORE, like the next two */
    uint32_t came_by;
    Release *release; /* owned */
    Switch flags[TRIP_FLAGS];
    GoalChange goal_change;
    uint32_t vehicle_keys; /* a bit for each that it names */
    Place position, goal;
    int64_t seq;
    Vehicle vehicle;
    Errand *errand; /* owned; with GOAL_SET */
    Id session, position_station, goal_station;
} Report;

/* Frees an array of them, with what they own. */
void reports_free(Report *reports, size_t count);

void trip_assign(Trip *trip, const Trip *model);
void trip_free(Trip *trip);
void trip_set_release(Trip *trip, Release *release);

static inline bool trip_is_held(const Trip *trip) {
    return trip->flags[FLAG_HOLD] || trip->flags[FLAG_OPERATOR_HOLD];
}

static inline bool report_opens(const Report *report) {
    return report->kind == REPORT_OPEN || report->kind == REPORT_RESTORE;
}

/* After a failure the trip is half changed, and `*at_goal` says which place it is about. */
Status trip_apply(Trip *trip, const Report *report, const Grid *grid, bool cells_meant, bool *at_goal);

/* Restates it for a map that takes the place of this one: cells in metres, and nodes and levels by their names. False
 * if it does not fit there. */
bool trip_carry(Trip *trip, const Frame *from, const Frame *to);

/* How a node offers its errand. NULL if it does not, or there is no errand. */
const Rule *trip_goal_action(const Trip *trip, const Graph *graph, uint32_t node);

/* On a graph, the nodes where it may end, whether or not they are open: those that offer its errand. Each has the yaw
 * that was asked for. Returns their number. */
size_t trip_goal_nodes(const Trip *trip, const Grid *grid, Place nodes[STATION_MAX_PLACES]);

bool trip_same_goal(const Trip *a, const Trip *b);

/* Where one of its places lies. */
static inline Point trip_point(const Trip *trip, const Frame *frame, const Place *place) {
    const Point point = frame_point(frame, place);
    return trip->in_metres || frame->graph || place->form == PLACE_CELL ? point : point_of(cell_at(point));
}

/* In cells. A cell is exact, so it has none. */
static inline double trip_tolerance(const Trip *trip, const Frame *frame) {
    return trip->in_metres ? vehicle_tolerance(&trip->vehicle, frame) : 0;
}
