/* The search state of one vehicle and goal, and one replan at a time on it. It is a cache: any answer can be had
 * without it. Between navigator_prepare and the end of navigator_run it shares nothing that changes. */
#pragma once

#include "planner/fleet/concern.h"
#include "planner/fleet/ends.h"
#include "planner/fleet/recording.h"
#include "planner/map/change_log.h"
#include "planner/search/aisle_space.h"
#include "planner/search/lens.h"
#include "planner/search/sprint.h"
#include "planner/search/terminals.h"

/* Follows searches node by node. Called on whichever thread runs them. */
typedef void SearchTracer(const char *session, const SearchStep *step);

typedef struct {
    Terrain *terrain; /* must outlive the replan */
    uint64_t log_end; /* the change log's end at that version */
    const Route *route;
    Concern concern;
    bool plans;     /* otherwise the way stands, and only what follows is wanted */
    bool smooths;   /* the way gets a line */
    Layer **sketch; /* optional: gets a layer that marks the cells which the search holds */
    SearchTracer *tracer;
    const Tactics *tactics; /* optional; the same for every replan of a navigator that keeps its searches */
    Atlas *atlas;           /* optional: landmarks that fit the terrain, surveyed or not; must outlive the replan */
    Recording *recording;   /* optional: gets the nodes that it expands */
} Replan;

typedef enum {
    NAVIGATOR_FINDING_GOALS,
    NAVIGATOR_FINDING_START,
    NAVIGATOR_CATCHING_UP,
    NAVIGATOR_SEARCHING,
    NAVIGATOR_JUMPING,
    NAVIGATOR_FINISHING,
    NAVIGATOR_DONE,
} NavigatorPhase;

typedef struct Course Course;

/* Zero is a navigator that has not searched. */
typedef struct {
    Race race;
    Sprint sprint;         /* in place of the race, where the floor and the vehicle suit it */
    uint64_t log_position; /* its searches know of every fall before this */
    uint64_t atlas_serial; /* of the landmarks that they were keyed with, or 0 */
    Ends ends;
    uint64_t goals_version;     /* of the map that the goals were found on, or 0 */
    TerminalList starts, roots; /* those of the race */
    const Course *course;
    Replan replan;
    Way way;     /* the best so far, and then the answer */
    Way divided; /* the old way, if a change may have moved the ends of its middle; it owns only its path */
    uint64_t expanded;
    SearchMethod method;
    unsigned failures; /* of the terrain, at the start */
    NavigatorPhase phase;
    bool deferred; /* it has paused once before its finish, which cannot pause */
    Rect *falls;   /* those from log_position to replan.log_end */
    size_t falls_told;
    const Space *space; /* one of the next three */
    GridSpace floor;
    AisleSpace lanes;
    Lens lens;
    Sighting sighting;
    RaceQuestion question;
    Tail tail; /* of the old way, for jumps */
} Navigator;

/* Sets up a replan of `replan->route`, which stays as it is meanwhile. False if the searches cannot catch up, and must
 * be dropped before it runs. */
bool navigator_prepare(Navigator *navigator, const Replan *replan, const ChangeLog *log);

/* The next replan has another goal, though the map is the same. */
static inline void navigator_forget_goal(Navigator *navigator) {
    navigator->goals_version = 0;
}

/* After a replan that found no way: whether its tactics may be why. `*nearest` then gets the place nearest to the goal
 * that it reached. */
bool navigator_was_cut_short(const Navigator *navigator, Place *nearest);

/* About how much navigator_run does before it can first pause. */
int64_t navigator_unsliced_work(const Navigator *navigator);

/* As a job's run. */
bool navigator_run(Navigator *navigator, int64_t *work);

/* Hands over the searches. A replan under way then starts afresh. */
Race navigator_take_searches(Navigator *navigator);

/* The same, but frees them. */
void navigator_drop_searches(Navigator *navigator);

/* Ends the replan and hands over its answer: WAY_UNPLANNED if it ran out of memory or was not `complete`. */
Way navigator_take_way(Navigator *navigator, bool complete);

size_t navigator_bytes(const Navigator *navigator);

/* With its searches, and any replan under way. */
void navigator_free(Navigator *navigator);
