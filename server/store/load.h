/* Reads a map back from its rows, and checks it. A failure leaves its cause in the database's error. */
#pragma once

#include "server/store/rows.h"

/* Owns its grid and sessions. */
typedef struct {
    Id id;
    uint64_t version;
    StoredGrid stored;
    Report *sessions;
    size_t session_count;
} LoadedMap;

/* Leaves loaded->stored.grid NULL if there is no such map. Free `loaded` whatever the result. */
bool map_load(Database *database, const Id *map, LoadedMap *loaded);
void loaded_map_free(LoadedMap *loaded);
