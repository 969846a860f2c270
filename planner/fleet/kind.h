/* The vehicles of one fleet that see the map alike, and so share a terrain. Home thread only. */
#pragma once

#include "planner/map/terrain.h"

typedef struct Kind Kind;

/* The kinds of all fleets. Their tiles are a cache, which is counted apart from the memory that cannot be dropped. */
typedef struct {
    Budget budget;
    Kind *all;
} KindPool;

/* Those of one fleet. */
typedef struct {
    KindPool *pool;
    Kind *list;
    size_t count;
} Kinds;

/* Finds or makes the kind. `grid` is the map as it is now. */
Status kinds_acquire(Kinds *kinds, Grid *grid, const Profile *profile, size_t most, Kind **kind);
Kind *kind_retain(Kind *kind);
void kind_release(Kind *kind);

/* Of the map as it is now. */
Terrain *kind_terrain(const Kind *kind);

/* NULL if no vehicle is of that kind. */
Kind *kinds_find(const Kinds *kinds, const Profile *profile);

double kinds_widest_radius(const Kinds *kinds);

/* Makes each kind's next terrain. False without memory. Whatever the result, follow it with kinds_conclude. */
bool kinds_prepare(Kinds *kinds, const GridUpdate *update);
void kinds_conclude(Kinds *kinds, bool takes_effect);

/* Drops derived tiles, oldest kinds first, until they fit or none is left to drop. */
void kind_pool_trim(KindPool *pool, size_t most_bytes);
