/* What a client can say to one session, and the sum of what it has said. */
#pragma once

#include "planner/fleet/vehicle.h"

typedef struct {
    Place position; /* never a station */
    Place goal;
    bool has_goal, has_seq;
    bool in_metres; /* otherwise every place stands for its cell */
    int64_t seq;
    Vehicle vehicle;
    Id station; /* if the goal is one */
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
    bool in_metres; /* for REPORT_RESTORE */
    GoalChange goal_change;
    uint32_t vehicle_keys; /* a bit for each that it names */
    Place position, goal;
    int64_t seq;
    Vehicle vehicle;
    Id session, position_station, goal_station;
} Report;

static inline bool report_opens(const Report *report) {
    return report->kind == REPORT_OPEN || report->kind == REPORT_RESTORE;
}

/* After a failure the trip is half changed, and `*at_goal` says which place it is about. */
Status trip_apply(Trip *trip, const Report *report, const Grid *grid, bool cells_meant, bool *at_goal);

/* Restates its cells in metres. Returns whether it had any. */
bool trip_pin(Trip *trip, const Frame *frame);

bool trip_same_goal(const Trip *a, const Trip *b);

/* Where one of its places lies. */
static inline Point trip_point(const Trip *trip, const Frame *frame, const Place *place) {
    const Point point = frame_point(frame, place);
    return trip->in_metres || place->form == PLACE_CELL ? point : point_of(cell_at(point));
}

/* In cells. A cell is exact, so it has none. */
static inline double trip_tolerance(const Trip *trip, const Frame *frame) {
    return trip->in_metres ? vehicle_tolerance(&trip->vehicle, frame) : 0;
}
