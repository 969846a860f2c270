/* Answers one trip afresh by jumps. A search from the goals gets a small share of the work beside the one from the
 * starts, so that a sealed goal needs no flood. */
#pragma once

#include "planner/search/jumper.h"
#include "planner/search/race.h"

/* Zero is a sprint that has not run. */
typedef struct {
    Jumper *jumpers; /* from the starts and from the goals, while it runs */
    Edge *legs;      /* after SEARCH_FOUND, as search_legs has them */
    size_t leg_count;
    Cell *visited; /* by the last question */
    size_t visited_count;
    uint64_t expanded; /* likewise */
    uint32_t dense_in_a_row;
    bool known_reachable, goal_was_sealed;
    bool is_outdone; /* a search on cells that is kept and repaired would be quicker */
} Sprint;

/* All is borrowed until the answer. False without memory. */
bool sprint_begin(Sprint *sprint, const GridSpace *space, const RaceQuestion *question, Tail tail);

/* As search_run, and it pauses too when a tile has been derived. It is given up if it pauses and `is_outdone`. */
SearchResult sprint_run(Sprint *sprint, int64_t *work);

/* Frees what it holds, and keeps what it has learnt of the floor. */
void sprint_clear(Sprint *sprint);

size_t sprint_bytes(const Sprint *sprint);
