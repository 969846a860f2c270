/* Everything in the store, read and checked at start. */
#pragma once

#include "server/store/commit.h"

typedef struct {
    int64_t *ids;
    size_t count, capacity;
} GridIds;

typedef struct {
    bool is_new;
    uint64_t clock_us;                 /* above every number that an earlier run handed out */
    uint64_t retired[RETIRED_BUCKETS]; /* the highest version of the deleted maps in each bucket */
    LoadedMap *maps;
    size_t map_count;
    GridIds unused; /* left by uploads that never finished */
    int64_t top_grid_id;
} Contents;

/* Reads it all, and only then writes: the clock, and the new versions of a restored backup. Logs the cause of a
 * failure. Free the maps whatever the result. */
bool contents_load(Database *database, Contents *contents);
void contents_free_maps(Contents *contents);

/* Without memory the id is forgotten, and its tiles go at the next start. */
void grid_ids_add(GridIds *list, int64_t id);
