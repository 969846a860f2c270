/* Holds the daemon to the four promises of traffic control, from its requests and replies alone.
 *
 * Each step is judged as it is first seen released, against all that the others hold. Since claims otherwise only
 * shrink, no two can then overlap unless a vehicle was put there. Read all routes before each change of the map, so
 * that a step is judged by the map that it was released on. */
#pragma once

#include "scripts/simulator/crew.h"
#include "tests/unit/simulation/claim.h"

typedef struct {
    char name[72];
    Claim claim;
    uint64_t groups;
    int64_t seq;
    bool may_yield;
    bool must_stop, may_stop; /* since its last `stopped` */
    json_t *route;            /* the last, or NULL */
    bool was_told_to_stop;    /* likewise since its last `stopped` */
} Account;

typedef struct {
    Ground ground;
    Account *accounts;
    size_t count, capacity;
    json_t *numbers;  /* of the accounts, by name */
    json_t *open_for; /* by gate */
    uint64_t steps_judged, stops, silences;
    char breach[1024]; /* the first, or empty */
} Referee;

Referee referee_new(const Chart *chart);
void referee_free(Referee *referee);

/* Each call that succeeded, in the daemon's order. Both are false once there is a breach. */
bool referee_hear(Referee *referee, const Request *request, json_t *reply);

/* Where the vehicles really are. */
bool referee_watch(Referee *referee, const Crew *crew);
