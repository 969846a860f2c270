/* Maps and sessions as rows of the database, with checksums: SQLite notices a broken structure, but not a wrong byte
 * or a missing row. Every failure leaves its cause in the database's error. */
#pragma once

#include "planner/fleet/report.h"
#include "server/store/database.h"

/* The tiles stored under one id. The sum of their checksums is kept up as they change. */
typedef struct {
    int64_t id;
    Grid *grid; /* retained: what they hold */
    uint32_t checksum;
} StoredGrid;

/* A map as read back. Owns its grid and sessions. */
typedef struct {
    Id id;
    uint64_t version;
    StoredGrid stored;
    Report *sessions;
    size_t session_count;
} LoadedMap;

/* Writes the tiles in which `grid` differs from stored->grid, from `*cursor` on, and stops after about `most`. */
bool rows_put_tiles(Database *database, StoredGrid *stored, const Grid *grid, TileIndex *cursor, size_t most);

bool rows_put_map(Database *database, const Id *map, uint64_t version, const StoredGrid *stored);

/* With its sessions. Its tiles stay. */
bool rows_delete_map(Database *database, const Id *map);

/* Maps that are created in this bucket from now on begin above `version`. */
bool rows_retire(Database *database, uint32_t bucket, uint64_t version);

/* Deletes the session if `trip` is NULL. */
bool rows_put_session(Database *database, const Id *map, const Id *session, const Trip *trip);

/* Leaves loaded->stored.grid NULL if there is no such map. Free `loaded` whatever the result. */
bool rows_load_map(Database *database, const Id *map, LoadedMap *loaded);
void loaded_map_free(LoadedMap *loaded);
