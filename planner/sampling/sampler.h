/* The sampling planners, on grids and in continuous coordinates. They know nothing of turn costs or of 4 moves, and
 * ride no lift that their guide does not: without one, a goal on another floor is never reached. */
#pragma once

#include "planner/fleet/recording.h"

typedef struct Sampler Sampler;

typedef enum { SAMPLING_RRT, SAMPLING_RRT_STAR, SAMPLING_RRT_THEN_A_STAR, SAMPLING_A_STAR_THEN_RRT_STAR } Sampling;

/* The pointers are borrowed for the sampler's life. Points are on the map. */
typedef struct {
    Sampling algorithm;
    Terrain *terrain;
    Point start;
    const Point *goals;
    size_t goal_count;
    const Way *guide;           /* an exact way with a path, for the last algorithm only */
    uint64_t seed, max_samples; /* 0 is no cap */
} SamplerQuestion;

typedef struct {
    WayStatus status; /* WAY_OK, WAY_START_BLOCKED, WAY_GOAL_BLOCKED, or WAY_UNPLANNED with no path yet */
    Line *line;       /* with WAY_OK, from the very start to the very goal; the caller releases it */
    Cost cost;
    Cost first_cost; /* of the first path, or of the guide without its turns */
    size_t goal;
    uint64_t samples, nodes;
} SamplerAnswer;

/* NULL without memory. */
Sampler *sampler_new(const SamplerQuestion *question);
void sampler_free(Sampler *sampler);

/* Works until `*work` is used up, or ends with SEARCH_FOUND when there is nothing more to do, with a path or without.
 * It stops at TREE_MOST_NODES, but a tree that is sealed in may never get there: only a cap on samples is sure to end
 * it. Where it pauses has no effect on the answer. */
SearchResult sampler_run(Sampler *sampler, int64_t *work);

/* The best so far, at any pause. False without memory. */
bool sampler_answer(const Sampler *sampler, SamplerAnswer *answer);

/* Gives it the legs of the tree, the oldest first, without rides. */
void sampler_record(const Sampler *sampler, Recording *recording);

size_t sampler_bytes(const Sampler *sampler);
