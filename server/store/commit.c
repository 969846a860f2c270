#include "server/store/commit.h"

#include <zlib.h>

/* About a millisecond of work each. */
enum { STAGED_TILES = 256, DELETED_TILES = 1024 };

uint32_t retired_bucket(const Id *map) {
    return (uint32_t)(crc32_z(0, (const Bytef *)map->text, strlen(map->text)) % RETIRED_BUCKETS);
}

static bool put_sessions(Database *database, const Id *map, const SessionWrite *writes) {
    for (; writes; writes = writes->hh.next) {
        if (!rows_put_session(database, map, &writes->id, writes->deleted ? NULL : &writes->trip)) {
            return false;
        }
    }
    return true;
}

static bool put_grid(Database *database, Record *record) {
    TileIndex cursor = {0, 0};
    if (!rows_put_tiles(database, &record->stored, record->sent.grid, &cursor, SIZE_MAX) ||
        !rows_put_parts(database, record->stored.id, record->stored.grid, record->sent.grid)) {
        return false;
    }
    grid_release(record->stored.grid);
    record->stored.grid = grid_retain(record->sent.grid);
    return rows_put_map(database, &record->id, record->sent.version, &record->stored);
}

static bool put_record(Database *database, Record *record) {
    const MapWrites *writes = &record->sent;
    if (map_writes_leave_grid(writes)) {
        grid_release(record->stored.grid);
        record->stored = writes->upload;
        record->stored.grid = writes->upload.grid ? grid_retain(writes->upload.grid) : NULL;
    }
    if (writes->retired_version && !(rows_delete_map(database, &record->id) &&
                                     rows_retire(database, retired_bucket(&record->id), writes->retired_version))) {
        return false;
    }
    return (!writes->grid || put_grid(database, record)) && put_sessions(database, &record->id, writes->routine) &&
           put_sessions(database, &record->id, writes->vital);
}

static bool delete_unused(Database *database, Commit *commit) {
    if (!database_run(database, database_bind(database, SQL_DELETE_SOME_TILES, "ii", commit->unused_grid,
                                              (int64_t)DELETED_TILES))) {
        return false;
    }
    commit->unused_is_gone = sqlite3_changes(database->connection) < DELETED_TILES;
    return !commit->unused_is_gone ||
           database_run(database, database_bind(database, SQL_DELETE_PARTS, "i", commit->unused_grid));
}

static bool put_staging(Database *database, Staging *staging) {
    return rows_put_tiles(database, &staging->stored, staging->upload, &staging->cursor, STAGED_TILES) &&
           (!staging_is_written(staging) || rows_put_parts(database, staging->stored.id, NULL, staging->upload));
}

void commit_write(Commit *commit, Database *database) {
    bool sound = database_run(database, database_bind(database, SQL_BEGIN, ""));
    for (Record *record = commit->records; sound && record; record = record->next_sent) {
        sound = put_record(database, record);
    }
    for (Staging *staging = commit->stagings; sound && staging; staging = staging->next_sent) {
        sound = put_staging(database, staging);
    }
    sound = sound && (!commit->unused_grid || delete_unused(database, commit)) &&
            (!commit->clock_us ||
             database_run(database, database_bind(database, SQL_SET_CLOCK, "i", (int64_t)commit->clock_us))) &&
            database_run(database, database_bind(database, SQL_COMMIT, ""));
    commit->succeeded = sound;
    for (Record *record = commit->records; commit->succeeded && record; record = record->next_sent) {
        record->reloaded = record->sent.reload && map_load(database, &record->id, &record->loaded);
        sound &= record->reloaded == record->sent.reload;
    }
    if (!sound) {
        database_roll_back(database);
    }
}

static void free_sessions(SessionWrite *writes) {
    SessionWrite *first = writes;
    HASH_CLEAR(hh, writes);
    while (first) {
        SessionWrite *next = first->hh.next;
        trip_free(&first->trip);
        free(first);
        first = next;
    }
}

void map_writes_free(MapWrites *writes) {
    grid_release(writes->upload.grid);
    grid_release(writes->grid);
    free_sessions(writes->vital);
    free_sessions(writes->routine);
    *writes = (MapWrites){0};
}
