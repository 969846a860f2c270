/* Writes maps and sessions as rows of the database, with checksums: SQLite notices a broken structure, but not a wrong
 * byte or a missing row. Every failure leaves its cause in the database's error. */
#pragma once

#include "api/buffer.h"
#include "planner/fleet/trip.h"
#include "server/store/database.h"

/* The tiles stored under one id. The sum of their checksums is kept up as they change. */
typedef struct {
    int64_t id;
    Grid *grid; /* retained: what they hold */
    uint32_t checksum;
} StoredGrid;

enum { TILE_BYTES = TILE_CELLS * sizeof(uint16_t) };

/* The kind of the part that every grid has. The others are named like their rosters' entries. */
#define FRAME_PART "frame"
#define TRAFFIC_PART "traffic"

/* A tile of zeros has no row, and adds nothing to the sum. */
uint32_t tile_checksum(const uint16_t *cells, size_t layer, TileIndex index);
uint32_t map_checksum(const Id *map, uint64_t version, const StoredGrid *stored);

/* Of a part or a session. `flag` is a session's in_metres. */
uint32_t text_checksum(const char *name, Text json, bool flag);

/* Writes the tiles in which `grid` differs from stored->grid, from `*cursor` on, and stops after about `most`. */
bool rows_put_tiles(Database *database, StoredGrid *stored, const Grid *grid, TileIndex *cursor, size_t most);

/* Writes the frame, zones, stations, sources and areas that differ from those `before`, which may be NULL. */
bool rows_put_parts(Database *database, int64_t id, const Grid *before, const Grid *grid);

bool rows_put_map(Database *database, const Id *map, uint64_t version, const StoredGrid *stored);

/* With its sessions. Its tiles stay. */
bool rows_delete_map(Database *database, const Id *map);

/* Maps that are created in this bucket from now on begin above `version`. */
bool rows_retire(Database *database, uint32_t bucket, uint64_t version);

/* Deletes the session if `trip` is NULL. */
bool rows_put_session(Database *database, const Id *map, const Id *session, const Trip *trip);
