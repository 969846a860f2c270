/* A simulated vehicle that keeps its side of the promises, however its reports and replies are delayed or lost. */
#pragma once

#include "scripts/simulator/range.h"

typedef struct {
    char name[24];
    const Range *range;
    Location at, goal;
    Locations ahead; /* what it may drive through */
    double driven;   /* along a curve, since the last node */
    int64_t seq;
    int64_t news_seq;    /* of the first report with its present goal and hold */
    json_t *stop_report; /* repeated until it is answered */
    json_t *route;       /* the newest that it has heard */
    bool has_goal, holds, must_stop;
    bool is_parked; /* it gets no goals, and may yield */
    bool is_adrift; /* it stopped at a pose, and has reached no place since */
} Agv;

void agv_free(Agv *agv);

/* Takes any route of its own, at any time. */
void agv_hear(Agv *agv, const Chart *chart, json_t *route);

/* Towards the next released place, by at most `stride` metres unless that is 0. False if it has none. */
bool agv_drive(Agv *agv, const Chart *chart, double stride);

/* Its pose is off by up to `noise` metres. */
json_t *agv_report(Agv *agv, const Chart *chart, double noise, Chance *chance);

void agv_set_goal(Agv *agv, Location goal);
void agv_set_hold(Agv *agv, bool holds);

/* It stands still, and will hand back its release. */
void agv_stop(Agv *agv);

/* Whether its route takes account of its goal, its hold and its last stop. */
bool agv_is_understood(const Agv *agv);

bool agv_has_arrived(const Agv *agv);

static inline bool agv_status_is(const Agv *agv, const char *status) {
    return member_is(agv->route, "status", status);
}
