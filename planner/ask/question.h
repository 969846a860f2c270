/* Questions that reserve nothing, and their answers. */
#pragma once

#include "planner/fleet/fleet.h"

typedef enum {
    ALGORITHM_FASTEST,
    ALGORITHM_A_STAR,
    ALGORITHM_DIJKSTRA,
    ALGORITHM_D_STAR_LITE,
    ALGORITHM_LPA_STAR,
    ALGORITHM_RRT, /* the rest sample */
    ALGORITHM_RRT_STAR,
    ALGORITHM_RRT_THEN_A_STAR,
    ALGORITHM_A_STAR_THEN_RRT_STAR,
} Algorithm;

typedef struct {
    /* For one plan. */
    Algorithm algorithm;
    Tactics tactics; /* its heuristic, weight, window and cap */
    uint64_t seed, max_samples;
    uint64_t (*clock_ns)(void); /* for any thread */
    uint64_t deadline_ns;       /* or 0 */

    /* For a matrix: its first reports give the sources as positions, and the others the targets as goals. */
    size_t source_count;
} Question;

typedef struct {
    Status status;
    Fault fault;   /* of its changes */
    bool at_delta; /* otherwise the status is about this report, or its goal */
    bool at_goal;
    size_t report;

    Route route;
    Place aim; /* the goal of a partial way, which ends short of it */
    bool is_optimal;
    bool was_repaired;
    RouteStats first; /* of the plan that was repaired */
    uint64_t samples;
    Cost first_cost;      /* of a sampling planner's first path */
    Recording *recording; /* if it was wished for */

    Cost *costs; /* row by row; COST_INFINITE where there is no way */
} Findings;

/* What questions on one map leave for the next. Zero is empty. */
typedef struct {
    Terrain *terrain;
    Atlas *atlas;
} Leftovers;

/* All that a question is answered from. It stays until `batch` is released, which its answer does. */
typedef struct {
    const Question *question;
    const Report *reports;
    size_t report_count;
    const Delta *changes;
    int64_t now_ms;
    Fleet *fleet;
    Leftovers *leftovers;
    Batch *batch;
    Findings *findings;
} Inquiry;

/* Of the map as it is now, retained. NULL without memory. Home thread only. */
Terrain *inquiry_terrain(const Inquiry *inquiry, const Vehicle *vehicle);

/* That of the fleet's vehicles of this kind, or else one that is left over, retained. May be NULL. Home thread only. */
Atlas *inquiry_atlas(const Inquiry *inquiry, const Profile *profile, bool only_of_fleet);

/* Keeps a terrain or an atlas for later questions, if it is still of use. Either may be NULL. Home thread only. */
void inquiry_leave(const Inquiry *inquiry, Terrain *terrain, Atlas *atlas);

/* Lets go of what does not fit that grid; with NULL, of all. */
void leftovers_tidy(Leftovers *leftovers, const Grid *grid);

void findings_free(Findings *findings);

static inline bool algorithm_samples(Algorithm algorithm) {
    return algorithm >= ALGORITHM_RRT;
}

/* It samples with no exact way to follow, and so keeps to one floor. */
static inline bool algorithm_is_unguided(Algorithm algorithm) {
    return algorithm_samples(algorithm) && algorithm != ALGORITHM_A_STAR_THEN_RRT_STAR;
}

static inline bool algorithm_repairs(Algorithm algorithm) {
    return algorithm == ALGORITHM_D_STAR_LITE || algorithm == ALGORITHM_LPA_STAR;
}

static inline SearchPool *inquiry_pool(const Inquiry *inquiry) {
    return &inquiry->fleet->host->searches;
}

static inline bool inquiry_is_cancelled(const Inquiry *inquiry) {
    return atomic_load_explicit(&inquiry->fleet->closed, memory_order_relaxed);
}
