/* Answers one trip again and again on a changing space, without the two bad cases of a lone D* Lite: flooding the map
 * when one end is sealed in, and a repair that costs more than starting afresh.
 *
 * The kept search does most of the work. A fresh search from the goals and one from the starts get a small share beside
 * it. The first with an answer wins, and one that ran dry is kept as the proof that there is no way. */
#pragma once

#include "planner/search/search.h"

typedef enum { RACE_KEPT, RACE_FROM_GOALS, RACE_FROM_STARTS, RACE_LANES } RaceLane;

/* Zero is a race that has not run. */
typedef struct {
    Search *searches[RACE_LANES];
    int64_t fresh_work; /* what the kept search took to grow */
    int64_t spent;      /* by the kept search, on this question */
    uint64_t expanded;  /* by all, on this question */
    bool repairing, checking_proof, known_reachable;
} Race;

/* Starts and goals are borrowed until the answer. The goals are the same for every question of one race. */
typedef struct {
    const Terminal *starts, *goals;
    size_t start_count, goal_count;
    SearchOptions options;
    bool mirrored;     /* every search runs the other way, so the starts and goals given are swapped too */
    bool observes_all; /* and not only the kept search */
    bool alone;        /* only the kept search runs */
} RaceQuestion;

/* Every search in `searches` must have been told of all falls. False without memory. */
bool race_begin(Race *race, const Space *space, const RaceQuestion *question);

/* As search_run, but may overdraw `*work` by one turn. After SEARCH_FOUND the way is in the kept search. */
SearchResult race_run(Race *race, const Space *space, const RaceQuestion *question, int64_t *work);

/* Frees the searches. */
void race_clear(Race *race);

size_t race_bytes(const Race *race);
