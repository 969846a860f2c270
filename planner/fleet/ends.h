/* How a trip's start and goals join the clear cells, which are all that its search sees. */
#pragma once

#include "planner/fleet/way.h"

typedef enum { END_JOINED, END_SHUT_IN, END_BLOCKED } EndState;

typedef struct End End;

/* A clear cell where an end joins. */
typedef struct {
    const End *end;
    Cell cell;
    Path *lead; /* NULL if the cell is the end's own, and straight from its point */
    Cost lead_cost;
} Gate;

struct End {
    Place place;
    Point point;
    EndState state;
    size_t gate_count; /* all are equally near */
    Gate gates[LEAD_MOST_EXITS];
    LeadEnd approach; /* of a goal that needed a lead */
};

/* Zero is empty. */
typedef struct {
    End start;
    End *goals;
    size_t goal_count, goals_found;
    Rect watched[2];
    const End *direct;   /* the goal that the lead of the start's only gate runs straight to, if it does */
    Lead *lead;          /* in hand */
    bool resumes;        /* it tries the former way's lead first */
    const Gate *resumed; /* the start's gate that has that lead */
    const End *aim;      /* the goal that it is looking for */
} Ends;

/* Forgets the goals, which must then be found again. False without memory. */
bool ends_set_goals(Ends *ends, const Trip *trip, const Terrain *terrain);

/* Likewise, for goals that are only points. */
bool ends_set_goal_points(Ends *ends, const Point *points, size_t count);

/* What a lead is looked for on. Of equally good leads, that of the former way is kept. */
typedef struct {
    Terrain *terrain;
    uint32_t moves;
    const Way *former;
} EndsQuestion;

/* These two are as search_run, and end with SEARCH_FOUND whatever state the ends are in. */
SearchResult ends_find_goals(Ends *ends, const EndsQuestion *question, int64_t *work);
SearchResult ends_find_start(Ends *ends, const EndsQuestion *question, int64_t *work);

/* Before ends_find_start, or in place of it if `cell` is known to join. With `resumes`, the point can reach `cell`,
 * which is on a lead of the former way. */
void ends_set_start(Ends *ends, Point point, Cell cell, bool resumes);

/* Whether a point is on a clear cell, with nothing between it and the centre, so that it needs no lead. */
bool point_joins_at_once(Point point, Cell cell, Terrain *terrain, LeadKind kind);

/* Gives the goals' gates in turn. Start with NULL, which also ends them. */
const Gate *ends_next_gate(const Ends *ends, const Gate *gate);

/* WAY_UNPLANNED if it takes a search to tell. */
WayStatus ends_status(const Ends *ends);

/* Covers the cells where a way to any goal may end. */
Rect ends_goal_area(const Ends *ends);

size_t ends_bytes(const Ends *ends);
void ends_free(Ends *ends);
