/* The search state of one vehicle and goal, and one replan at a time on it. It is a cache: any answer can be had
 * without it. Between navigator_prepare and the end of navigator_run it shares nothing that changes. */
#pragma once

#include "planner/fleet/concern.h"
#include "planner/map/change_log.h"
#include "planner/search/race.h"

/* Follows searches node by node. Called on whichever thread runs them. */
typedef void SearchTracer(const char *session, const SearchStep *step);

typedef struct {
    const Grid *grid; /* must outlive the replan */
    uint64_t log_end; /* the change log's end at that version */
    const Route *route;
    Concern concern;
    SearchTracer *tracer;
} Replan;

typedef enum { NAVIGATOR_CHECKING, NAVIGATOR_CATCHING_UP, NAVIGATOR_SEARCHING } NavigatorPhase;

/* Zero is a navigator that has not searched. */
typedef struct {
    Race race;
    uint64_t log_position; /* its searches know of every fall before this */
    Replan replan;
    Way way; /* the way so far, and then the answer */
    uint64_t expanded;
    NavigatorPhase phase;
    Rect *falls; /* those from log_position to replan.log_end */
    size_t falls_told;
    GridSpace space;
    Terminal start, goal;
    RaceQuestion question;
} Navigator;

/* Sets up a replan of `replan->route`, which has a goal, is open at both ends and stays as it is meanwhile. False if
 * the searches cannot catch up, and must be dropped before it runs. */
bool navigator_prepare(Navigator *navigator, const Replan *replan, const ChangeLog *log);

/* About how much navigator_run does before it can first pause. */
int64_t navigator_unsliced_work(const Navigator *navigator);

/* As a job's run. */
bool navigator_run(Navigator *navigator, int64_t *work);

/* Hands over the searches. A replan under way then starts afresh. */
Race navigator_take_searches(Navigator *navigator);

/* Ends the replan and hands over its answer: WAY_UNPLANNED if it ran out of memory or was not `complete`. */
Way navigator_take_way(Navigator *navigator, bool complete);
