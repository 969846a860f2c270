/* What a client can say to one session, and the answer. */
#pragma once

#include "planner/fleet/search_pool.h"
#include "planner/status.h"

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
    Id session;
    bool has_position, has_seq;
    GoalChange goal_change;
    Cell position, goal;
    Vehicle vehicle; /* a zero field is absent */
    int64_t seq;
} Report;

static inline bool report_opens(const Report *report) {
    return report->kind == REPORT_OPEN || report->kind == REPORT_RESTORE;
}

typedef struct {
    Status status;
    bool created;
    bool ignored; /* its seq was not above the last */
    bool news;    /* the route changed, or has not been handed out since it did */
    Route route;  /* as of this command's place in the order of all commands */
} Answer;

typedef struct Batch Batch;
typedef struct Session Session;

/* One session's part in one command. All but the answer is the fleet's own. */
typedef struct Task Task;
struct Task {
    Answer answer;
    const Report *report; /* NULL for a change of the map */
    Batch *batch;
    Session *session;
    Grid *grid; /* the version at which it took effect */
    uint64_t log_end;
    Concern concern;
    bool planned_ahead;
    Pilot *pilot; /* of the plan made ahead */
    Task *prev, *next;
};

/* The tasks of one command. */
struct Batch {
    Task *tasks;
    size_t count;
    size_t pending;
    uint64_t since; /* a read is news if the revision rose at this version or later */
    Batch *prev, *next;
};
