/* A command's work for each session, and the answers. */
#pragma once

#include "planner/fleet/search_pool.h"

typedef struct {
    Status status;
    bool at_goal; /* the place that the status is about */
    bool created;
    bool ignored;         /* its seq was not above the last */
    bool news;            /* the route changed, or has not been handed out since it did */
    Layer *sketch;        /* if it was wished for, and memory allowed */
    Recording *recording; /* of its own replan, or for a read of the latest */
    Route route;          /* as of this command's place in the order of all commands */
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
    Kind *kind;
    Atlas *atlas;
    Terrain *terrain; /* the version at which it took effect */
    uint64_t log_end;
    Concern concern;
    bool planned_ahead;
    Pilot *pilot; /* of the plan made ahead */
    Task *prev, *next;
};

/* What a command asks of all its tasks. */
typedef struct {
    uint64_t since;   /* a read is news if the revision rose at this version or later */
    bool cells_meant; /* on a ROS map, [x, y] is a cell */
    bool smooth;      /* its sessions keep a line from now on */
    bool records;     /* a plan is recorded, and so are the next replans of a session that is read */
    Id sketch;        /* the session whose search to sketch, if any */
    bool force;       /* what is released may be lost */
    bool with_others; /* under traffic, other sessions whose routes change are answered too */
} Wishes;

/* The tasks of one command. */
struct Batch {
    Task *tasks;
    size_t count;
    size_t pending;
    const Wishes *wishes;
    bool unheard; /* no client gets its answers */
    Batch *prev, *next;
};
