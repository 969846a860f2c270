/* A fleet at work, with endless goals. In a step of one second each vehicle drives to its next released place and
 * reports, unless it is stalled or broken down. */
#pragma once

#include "scripts/simulator/gatekeeper.h"
#include "scripts/simulator/score.h"

enum { SHIFT_STEP_MS = 1000 };

typedef struct {
    CrewPlan crew;
    double speed;      /* metres a step; 0 is one place a step */
    double noise;      /* the most that a reported pose is off, in metres */
    double stalls;     /* a vehicle's chance in each step of 5 to 30 silent steps */
    double breakdowns; /* likewise, of stopping and holding */
    double deltas;     /* the chance in each step that a released place gets blocked for 20 to 60 steps */
    uint64_t repair_steps;
    uint64_t seed;
} ShiftPlan;

typedef struct {
    uint64_t resumes_at;
    bool is_late; /* it has reached no goal since the faults ended */
} Duty;

typedef struct {
    Location place;
    uint64_t ends_at;
} Obstacle;

typedef struct {
    ShiftPlan plan;
    Chance chance;
    Crew crew;
    Duty *duties; /* one for each of the crew */
    Gatekeeper gatekeeper;
    Obstacle obstacles[64];
    size_t obstacle_count;
    uint64_t now;
    uint64_t clear_since; /* the step since which no obstacle has stood */
    bool is_winding_down;
    size_t late_count;
    Score score; /* of the steps before it wound down */
} Shift;

/* After a failure here or in a step, the channel says why. Free the shift even then. */
bool shift_begin(Shift *shift, Channel *channel, const Chart *chart, const ShiftPlan *plan);
void shift_free(Shift *shift);

bool shift_step(Shift *shift);

/* Ends the faults. Returns the step by which no vehicle should be late any more; one that is has starved. */
uint64_t shift_wind_down(Shift *shift);
