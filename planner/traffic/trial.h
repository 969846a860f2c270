/* Moves vehicles on paper, one at a time, from the far ends of their releases. */
#pragma once

#include "planner/traffic/mover.h"

typedef struct {
    Mover *mover;
    Stop from, to;
    bool is_first; /* of that vehicle */
} TrialMove;

typedef struct {
    Stop stop;
    uint32_t parent;
    bool leads_back;
} Reached;

/* Start with the first two, and zeros. */
typedef struct {
    Traffic *traffic;
    int64_t work;
    bool failed;                     /* memory ran out */
    bool passes_gates, has_met_gate; /* that are shut */
    TrialMove *moves;
    size_t move_count, move_capacity;
    Stop *ways; /* a stack of those that are being cleared, each without its start */
    size_t way_count, way_capacity;
    Reached *reached; /* by the last trial_seek */
    size_t reached_count, reached_capacity;
    Chain avoided;
    uint32_t depth;
} Trial;

typedef bool StopTest(Trial *trial, Mover *mover, const Stop *stop, void *context);

/* Whether only vehicles that can be moved are on a step. */
bool trial_can_pass(Trial *trial, Mover *mover, const Stop *from, const Stop *to);

/* Adds the shortest such way to a stop that passes the test. With no test it only fills `reached`. */
bool trial_seek(Trial *trial, Mover *mover, StopTest *test, void *context);

void trial_add_stop(Trial *trial, const Stop *stop);

/* Clears the way from `first` on, drives it, and takes it off the stack. If it cannot be cleared, nobody has moved. */
bool trial_drive(Trial *trial, Mover *mover, size_t first);

/* Takes back all but so many moves. */
void trial_undo(Trial *trial, size_t move_count);

void trial_free(Trial *trial);
