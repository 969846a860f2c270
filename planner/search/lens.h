/* Another space, seen with a chosen heuristic and perhaps only near the start. */
#pragma once

#include "planner/search/grid_space.h"

typedef enum {
    HEURISTIC_OWN, /* the space's */
    HEURISTIC_ZERO,
    HEURISTIC_MANHATTAN,
    HEURISTIC_EUCLIDEAN,
    HEURISTIC_OCTILE,
    HEURISTIC_CHEBYSHEV,
    HEURISTIC_BLEND,
    HEURISTIC_LANDMARKS,
} Heuristic;

/* How to search. Zero is as a session does. */
typedef struct {
    bool on_cells; /* it never jumps; `forwards` needs this */
    bool forwards;
    bool alone; /* with no other search racing it */
    Heuristic heuristic;
    double weight;    /* 0 is 1 */
    double window;    /* how far from the start it may go along each axis, in the map's unit; 0 is anywhere */
    size_t queue_cap; /* 0 is none. This and a window need `forwards` and `alone`. */
} Tactics;

/* What a search that may be cut short has met. */
typedef struct {
    bool met_window;
    Node nearest;  /* to the aim, of those expanded */
    Cost distance; /* COST_INFINITE while there is none */
} Sighting;

typedef struct {
    Space space;
    const Space *ground;
    const Frame *frame;
    const Tactics *tactics;
    Point start; /* as frame_point gives it */
    Beacon aim;
    Sighting *sighting;
} Lens;

/* Whether the heuristic may overestimate, for a vehicle with so many moves. */
bool tactics_overestimate(const Tactics *tactics, const Frame *frame, uint32_t moves);

/* Sets `lens->space`, from all the rest but the aim. */
void lens_focus(Lens *lens, uint32_t moves);

static inline bool tactics_cut_short(const Tactics *tactics) {
    return tactics->window > 0 || tactics->queue_cap;
}

static inline bool tactics_need_lens(const Tactics *tactics) {
    return tactics->heuristic != HEURISTIC_OWN || tactics->weight > 0 || tactics_cut_short(tactics);
}
