/* One transaction: what the loop gathered since the last, written on the store's thread. While a commit is out, that
 * thread owns the parts marked "sent", and the loop only reads them. */
#pragma once

#include "server/store/load.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

enum { RETIRED_BUCKETS = 4096 };

typedef struct {
    UT_hash_handle hh;
    Id id;
    bool deleted;
    Trip trip;
} SessionWrite;

/* The state to write, not a history: a later write replaces an earlier one. */
typedef struct {
    uint64_t retired_version; /* if not 0, the map is deleted before the rest is written */
    StoredGrid upload;        /* if it has a grid, the staged tiles that take the place of the map's */
    Grid *grid;
    uint64_t version;
    SessionWrite *vital, *routine;
    bool reload; /* instead: read the map back, if the commit shows that the disk works */
} MapWrites;

/* One map's place in the store. */
typedef struct Record Record;
struct Record {
    Id id;
    bool failed; /* what is in memory may not be on disk */
    bool listed, is_sent, reload_is_reported;
    MapWrites gathered;
    uint64_t map_commit, last_commit; /* the commits that hold its last change of the map, and its last vital write */
    MapWrites sent;
    StoredGrid stored; /* sent */
    LoadedMap loaded;  /* sent */
    bool reloaded;     /* sent */
    Record *prev, *next, *next_sent;
};

/* An upload's tiles, written a few with each commit so that no other map waits for them all. */
typedef struct Staging Staging;
struct Staging {
    Grid *upload;
    StoredGrid stored; /* sent */
    TileIndex cursor;  /* sent */
    bool ended, complete;
    void (*done)(Staging *staging);
    Staging *prev, *next, *next_sent;
};

static inline bool staging_is_written(const Staging *staging) {
    return staging->cursor.row >= staging->upload->layers[0]->tiles_down;
}

typedef struct {
    Record *records;
    Staging *stagings;
    uint64_t clock_us;   /* 0 leaves the stored clock */
    int64_t unused_grid; /* some of its tiles go, unless a map uses them */
    bool unused_is_gone; /* none is left to delete, if the commit succeeded */
    bool succeeded;
} Commit;

uint32_t retired_bucket(const Id *map);

/* Sets `succeeded`, or leaves the cause in the database's error. */
void commit_write(Commit *commit, Database *database);

/* Whether the map stops using the tiles that it has. */
static inline bool map_writes_leave_grid(const MapWrites *writes) {
    return writes->retired_version || writes->upload.grid;
}

void map_writes_free(MapWrites *writes);
