/* The vehicles of one fleet that see the map alike, and so share a terrain. Home thread only. */
#pragma once

#include "planner/job.h"
#include "planner/search/atlas.h"

typedef struct Kind Kind;

/* The kinds of all fleets. Their tiles are a cache, which is counted apart from the memory that cannot be dropped. */
typedef struct {
    Budget budget;
    const Budget *whole; /* for its limit */
    size_t atlas_bytes;
    uint64_t atlases_made;
    JobQueue *jobs;
    JobQueue parked; /* go back to the jobs when a survey ends */
    Kind *all;
} KindPool;

/* Those of one fleet. */
typedef struct {
    KindPool *pool;
    Kind *list;
    Kind *spare;  /* the last that lost its vehicles, kept for the next of its kind */
    size_t count; /* without that */
} Kinds;

/* Finds or makes the kind. `grid` is the map as it is now. */
Status kinds_acquire(Kinds *kinds, Grid *grid, const Profile *profile, size_t most, Kind **kind);
Kind *kind_retain(Kind *kind);
void kind_release(Kind *kind);
void kinds_drop_spare(Kinds *kinds);

/* Of the map as it is now. */
Terrain *kind_terrain(const Kind *kind);

/* Landmarks for that terrain, whose survey may be under way. NULL until the kind has searched enough to need them. */
Atlas *kind_atlas(const Kind *kind);
void kind_count_search(Kind *kind, bool is_first_plan);

/* NULL if it has no such kind. */
Kind *kinds_find(const Kinds *kinds, const Profile *profile);

double kinds_widest_radius(const Kinds *kinds);

/* Makes each kind's next terrain. False without memory. Whatever the result, follow it with kinds_conclude. */
bool kinds_prepare(Kinds *kinds, const GridUpdate *update);
void kinds_conclude(Kinds *kinds, bool takes_effect);

/* Drops derived tiles, oldest kinds first, until they fit or none is left to drop. */
void kind_pool_trim(KindPool *pool);
