/* How a trip's start and goals join the clear cells, which are all that its search sees. */
#pragma once

#include "planner/fleet/way.h"

typedef enum { END_JOINED, END_SHUT_IN, END_BLOCKED } EndState;

typedef struct {
    Place place;
    Point point;
    EndState state;
    Cell cell;  /* the clear cell where it joins */
    Path *lead; /* NULL if that is its own, and straight from the point */
    Cost lead_cost;
    LeadEnd approach; /* of a goal that needed a lead */
} End;

/* Zero is empty. */
typedef struct {
    End start;
    End *goals;
    size_t goal_count, goals_found;
    Rect watched[2];
    const End *direct; /* the goal that the start's lead runs straight to, if it does */
    Lead *lead;        /* in hand */
    const End *aim;    /* the goal that it is looking for */
} Ends;

/* Forgets the goals, which must then be found again. False without memory. */
bool ends_set_goals(Ends *ends, const Trip *trip, const Terrain *terrain);

/* These two are as search_run, and end with SEARCH_FOUND whatever state the ends are in. */
SearchResult ends_find_goals(Ends *ends, Terrain *terrain, uint32_t moves, int64_t *work);
SearchResult ends_find_start(Ends *ends, Terrain *terrain, uint32_t moves, int64_t *work);

/* Before ends_find_start, or in place of it if `cell` is known to join. */
void ends_set_start(Ends *ends, Point point, Cell cell);

/* WAY_UNPLANNED if it takes a search to tell. */
WayStatus ends_status(const Ends *ends);

/* Covers the last cells of the goals that join. */
Rect ends_goal_area(const Ends *ends);

size_t ends_bytes(const Ends *ends);
void ends_free(Ends *ends);
