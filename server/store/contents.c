#include "server/store/contents.h"

#include "api/field.h"
#include "planner/array.h"
#include "server/log.h"

#include <uv.h>

/* The stored clock lags by a second at most. */
enum { CLOCK_LAG_US = 10000000 };

void grid_ids_add(GridIds *list, int64_t id) {
    int64_t *ids = array_grow(list->ids, list->count, &list->capacity, sizeof *ids);
    if (ids) {
        list->ids = ids;
        ids[list->count++] = id;
    }
}

typedef struct {
    Database *database;
    Contents *contents;
    size_t map_capacity;
    bool is_backup;
} Loader;

static bool take_clock(void *context, sqlite3_stmt *row) {
    Loader *loader = context;
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    const uint64_t now_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
    const uint64_t stored_us = (uint64_t)sqlite3_column_int64(row, 0);
    loader->contents->is_new = stored_us == 0;
    loader->contents->clock_us = now_us > stored_us ? now_us : stored_us + CLOCK_LAG_US;
    loader->is_backup = sqlite3_column_int(row, 1) != 0;
    return true;
}

static bool take_retired(void *context, sqlite3_stmt *row) {
    Loader *loader = context;
    loader->contents->retired[(uint64_t)sqlite3_column_int64(row, 0) % RETIRED_BUCKETS] =
        (uint64_t)sqlite3_column_int64(row, 1);
    return true;
}

static bool take_grid_id(void *context, sqlite3_stmt *row) {
    Loader *loader = context;
    Contents *contents = loader->contents;
    const int64_t id = sqlite3_column_int64(row, 0);
    contents->top_grid_id = id > contents->top_grid_id ? id : contents->top_grid_id;
    if (!sqlite3_column_int(row, 1)) {
        grid_ids_add(&contents->unused, id);
    }
    return true;
}

static bool take_map(void *context, sqlite3_stmt *row) {
    Loader *loader = context;
    Contents *contents = loader->contents;
    LoadedMap *maps = array_grow(contents->maps, contents->map_count, &loader->map_capacity, sizeof *maps);
    if (!maps) {
        return database_fail(loader->database, "there is no memory for its maps");
    }
    contents->maps = maps;
    Id id;
    const char *name = (const char *)sqlite3_column_text(row, 0);
    if (!name || !id_from_text((Text){name, strlen(name)}, &id)) {
        return database_fail(loader->database, "it is damaged: a map's id is malformed");
    }
    LoadedMap *map = &maps[contents->map_count++];
    return map_load(loader->database, &id, map) &&
           (map->stored.grid || database_fail(loader->database, "it is damaged: map %s cannot be found", id.text));
}

static bool take_orphan(void *context, sqlite3_stmt *row) {
    Loader *loader = context;
    (void)row;
    return database_fail(loader->database, "it is damaged: a session's map is missing");
}

static bool for_each_row(Loader *loader, Sql sql, RowTaker *take) {
    return database_for_each(loader->database, database_bind(loader->database, sql, ""), take, loader);
}

/* Vehicles have driven on since the backup was taken, so each must say where it stands. */
static bool doubt_releases(Database *database, const LoadedMap *map) {
    bool sound = true;
    for (size_t i = 0; sound && map->stored.grid->traffic.enabled && i < map->session_count; i++) {
        Report *report = &map->sessions[i];
        Trip trip = {0};
        report->flags[FLAG_UNCONFIRMED] = SWITCH_ON;
        sound = (trip_apply(&trip, report, map->stored.grid, true, &(bool){false}) == STATUS_OK ||
                 database_fail(database, "it is damaged: a session does not fit map %s", map->id.text)) &&
                rows_put_session(database, &map->id, &report->session, &trip);
        trip_free(&trip);
    }
    return sound;
}

/* Clients may hold versions from after the backup was taken, which must not come to mean other maps. That goes for
 * ids that the backup does not know, too. */
static bool raise_versions(Database *database, Contents *contents) {
    bool sound = true;
    for (uint32_t bucket = 0; sound && bucket < RETIRED_BUCKETS; bucket++) {
        contents->retired[bucket] = contents->clock_us;
        sound = rows_retire(database, bucket, contents->clock_us);
    }
    for (size_t i = 0; sound && i < contents->map_count; i++) {
        LoadedMap *map = &contents->maps[i];
        map->version = contents->clock_us;
        sound = rows_put_map(database, &map->id, map->version, &map->stored) && doubt_releases(database, map);
    }
    return sound;
}

static bool begin_run(const Loader *loader) {
    Database *database = loader->database;
    Contents *contents = loader->contents;
    return database_accept(database) && database_run(database, database_bind(database, SQL_BEGIN, "")) &&
           (!loader->is_backup || raise_versions(database, contents)) &&
           database_run(database, database_bind(database, SQL_SET_CLOCK, "i", (int64_t)contents->clock_us)) &&
           database_run(database, database_bind(database, SQL_COMMIT, ""));
}

bool contents_load(Database *database, Contents *contents) {
    Loader loader = {.database = database, .contents = contents};
    const bool sound = for_each_row(&loader, SQL_GET_CLOCK, take_clock) &&
                       (contents->clock_us || database_fail(database, "it is damaged: its clock is missing")) &&
                       for_each_row(&loader, SQL_GET_RETIRED, take_retired) &&
                       for_each_row(&loader, SQL_GET_GRID_IDS, take_grid_id) &&
                       for_each_row(&loader, SQL_GET_MAP_IDS, take_map) &&
                       for_each_row(&loader, SQL_GET_ORPHANS, take_orphan) && begin_run(&loader);
    if (!sound) {
        database_log_refusal(database);
    } else if (loader.is_backup) {
        log_write(LOG_WARN, NULL,
                  "the store is a restored backup; whatever changed after it was taken must be sent again");
    }
    return sound;
}

void contents_free_maps(Contents *contents) {
    for (size_t i = 0; i < contents->map_count; i++) {
        loaded_map_free(&contents->maps[i]);
    }
    free(contents->maps);
    contents->maps = NULL;
    contents->map_count = 0;
}
