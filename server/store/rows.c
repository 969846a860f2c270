#include "server/store/rows.h"

#include "api/field.h"
#include "planner/array.h"

#include <lz4.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tiles and checksums are stored little-endian");

enum { TILE_BYTES = TILE_CELLS * sizeof(uint16_t) };

static uint32_t checksum_of(const void *bytes, size_t size, const int64_t *numbers, size_t count) {
    return (uint32_t)crc32_z(crc32_z(0, bytes, size), (const Bytef *)numbers, count * sizeof *numbers);
}

/* A tile of zeros has no row, and adds nothing to the sum. */
static uint32_t tile_checksum(const uint16_t *cells, size_t layer, TileIndex index) {
    static const uint16_t ZEROS[TILE_CELLS];
    const int64_t key[] = {(int64_t)layer, index.row, index.column};
    return memcmp(cells, ZEROS, TILE_BYTES) == 0 ? 0 : checksum_of(cells, TILE_BYTES, key, COUNT_OF(key));
}

static uint32_t map_checksum(const Id *map, uint64_t version, const StoredGrid *stored) {
    const int64_t numbers[] = {(int64_t)version, stored->grid->width, stored->grid->height, stored->checksum};
    return checksum_of(map->text, strlen(map->text), numbers, COUNT_OF(numbers));
}

static uint32_t session_checksum(const Id *session, const Trip *trip) {
    const int64_t numbers[] = {trip->position.x,
                               trip->position.y,
                               trip->has_goal ? trip->goal.x : -1,
                               trip->has_goal ? trip->goal.y : -1,
                               trip->vehicle.moves,
                               trip->has_seq ? trip->seq : -1};
    return checksum_of(session->text, strlen(session->text), numbers, COUNT_OF(numbers));
}

static bool put_tile(Database *database, StoredGrid *stored, const Grid *grid, size_t layer, TileIndex index) {
    const uint16_t *before = layer_tile(stored->grid->layers[layer], index);
    const uint16_t *after = layer_tile(grid->layers[layer], index);
    if (before == after) {
        return true;
    }
    stored->checksum += tile_checksum(after, layer, index) - tile_checksum(before, layer, index);
    const int64_t key[] = {(int64_t)layer, index.row, index.column};
    if (layer_tile_is_blank(grid->layers[layer], index)) {
        return database_run(database,
                            database_bind(database, SQL_DELETE_TILE, "iiii", stored->id, key[0], key[1], key[2]));
    }
    char packed[LZ4_COMPRESSBOUND(TILE_BYTES)];
    const int size = LZ4_compress_default((const char *)after, packed, TILE_BYTES, sizeof packed);
    return database_run(
        database, database_bind(database, SQL_PUT_TILE, "iiiib", stored->id, key[0], key[1], key[2], packed, size));
}

bool rows_put_tiles(Database *database, StoredGrid *stored, const Grid *grid, TileIndex *cursor, size_t most) {
    for (; layers_next_difference(stored->grid->layers, grid->layers, GRID_STATE_LAYERS, cursor) && most;
         cursor->column++, most--) {
        for (size_t layer = 0; layer < GRID_STATE_LAYERS; layer++) {
            if (!put_tile(database, stored, grid, layer, *cursor)) {
                return false;
            }
        }
    }
    return true;
}

bool rows_put_map(Database *database, const Id *map, uint64_t version, const StoredGrid *stored) {
    return database_run(database, database_bind(database, SQL_PUT_MAP, "tiiiii", map->text, (int64_t)version,
                                                (int64_t)stored->grid->width, (int64_t)stored->grid->height, stored->id,
                                                (int64_t)map_checksum(map, version, stored)));
}

bool rows_delete_map(Database *database, const Id *map) {
    return database_run(database, database_bind(database, SQL_DELETE_MAP, "t", map->text)) &&
           database_run(database, database_bind(database, SQL_DELETE_SESSIONS, "t", map->text));
}

bool rows_retire(Database *database, uint32_t bucket, uint64_t version) {
    return database_run(database, database_bind(database, SQL_RETIRE, "ii", (int64_t)bucket, (int64_t)version));
}

bool rows_put_session(Database *database, const Id *map, const Id *session, const Trip *trip) {
    if (!trip) {
        return database_run(database, database_bind(database, SQL_DELETE_SESSION, "tt", map->text, session->text));
    }
    const int64_t goal[] = {trip->goal.x, trip->goal.y};
    return database_run(database, database_bind(database, SQL_PUT_SESSION, "ttiinnini", map->text, session->text,
                                                (int64_t)trip->position.x, (int64_t)trip->position.y,
                                                trip->has_goal ? &goal[0] : NULL, trip->has_goal ? &goal[1] : NULL,
                                                (int64_t)trip->vehicle.moves, trip->has_seq ? &trip->seq : NULL,
                                                (int64_t)session_checksum(session, trip)));
}

static bool damaged(Database *database, const LoadedMap *loaded, const char *part) {
    return database_fail(database, "it is damaged: %s of map %s does not match its checksum", part, loaded->id.text);
}

static bool out_of_memory(Database *database, const LoadedMap *loaded) {
    return database_fail(database, "there is no memory for map %s; raise memory_mb", loaded->id.text);
}

static bool load_tile(Database *database, sqlite3_stmt *row, LoadedMap *loaded) {
    Grid *grid = loaded->stored.grid;
    const size_t layer = (size_t)sqlite3_column_int64(row, 0);
    const TileIndex index = {.row = sqlite3_column_int(row, 1), .column = sqlite3_column_int(row, 2)};
    const Rect tiles = {0, 0, grid->layers[0]->tiles_across - 1, grid->layers[0]->tiles_down - 1};
    if (layer >= GRID_STATE_LAYERS || !rect_contains(tiles, (Cell){index.column, index.row})) {
        return damaged(database, loaded, "a tile");
    }
    uint16_t *cells = layer_edit_tile(&grid->layers[layer], index);
    if (!cells) {
        return out_of_memory(database, loaded);
    }
    const char *packed = sqlite3_column_blob(row, 3);
    if (LZ4_decompress_safe(packed, (char *)cells, sqlite3_column_bytes(row, 3), TILE_BYTES) != TILE_BYTES) {
        return damaged(database, loaded, "a tile");
    }
    loaded->stored.checksum += tile_checksum(cells, layer, index);
    return true;
}

static bool load_session(Database *database, sqlite3_stmt *row, LoadedMap *loaded, size_t *capacity) {
    const Trip trip = {
        .position = {sqlite3_column_int(row, 1), sqlite3_column_int(row, 2)},
        .has_goal = sqlite3_column_type(row, 3) != SQLITE_NULL,
        .goal = {sqlite3_column_int(row, 3), sqlite3_column_int(row, 4)},
        .vehicle = {.moves = (uint32_t)sqlite3_column_int(row, 5)},
        .has_seq = sqlite3_column_type(row, 6) != SQLITE_NULL,
        .seq = sqlite3_column_int64(row, 6),
    };
    Id id;
    const char *name = (const char *)sqlite3_column_text(row, 0);
    if (!name || !id_from_text((Text){name, strlen(name)}, &id) ||
        session_checksum(&id, &trip) != sqlite3_column_int64(row, 7)) {
        return damaged(database, loaded, "a session");
    }
    Report *sessions = array_grow(loaded->sessions, loaded->session_count, capacity, sizeof *sessions);
    if (!sessions) {
        return out_of_memory(database, loaded);
    }
    loaded->sessions = sessions;
    sessions[loaded->session_count++] = (Report){
        .kind = REPORT_RESTORE,
        .session = id,
        .has_position = true,
        .position = trip.position,
        .goal_change = trip.has_goal ? GOAL_SET : GOAL_NONE,
        .goal = trip.goal,
        .vehicle = trip.vehicle,
        .has_seq = trip.has_seq,
        .seq = trip.seq,
    };
    return true;
}

static bool load_parts(Database *database, LoadedMap *loaded) {
    sqlite3_stmt *tiles = database_bind(database, SQL_GET_TILES, "i", loaded->stored.id);
    Step step = database_step(database, tiles);
    while (step == STEP_ROW) {
        step = load_tile(database, tiles, loaded) ? database_step(database, tiles) : STEP_FAILED;
    }
    sqlite3_stmt *sessions = database_bind(database, SQL_GET_SESSIONS, "t", loaded->id.text);
    size_t capacity = 0;
    step = step == STEP_DONE ? database_step(database, sessions) : step;
    while (step == STEP_ROW) {
        step = load_session(database, sessions, loaded, &capacity) ? database_step(database, sessions) : STEP_FAILED;
    }
    return step == STEP_DONE;
}

bool rows_load_map(Database *database, const Id *map, LoadedMap *loaded) {
    *loaded = (LoadedMap){.id = *map};
    sqlite3_stmt *row = database_bind(database, SQL_GET_MAP, "t", map->text);
    const Step step = database_step(database, row);
    if (step != STEP_ROW) {
        return step == STEP_DONE;
    }
    loaded->version = (uint64_t)sqlite3_column_int64(row, 0);
    const int64_t width = sqlite3_column_int64(row, 1);
    const int64_t height = sqlite3_column_int64(row, 2);
    loaded->stored.id = sqlite3_column_int64(row, 3);
    const int64_t checksum = sqlite3_column_int64(row, 4);
    sqlite3_reset(row);
    if (width < 1 || height < 1 || width > GRID_MAX_SIDE || height > GRID_MAX_SIDE || width * height > GRID_MAX_CELLS) {
        return damaged(database, loaded, "the size");
    }
    loaded->stored.grid = grid_new(database->budget, (int32_t)width, (int32_t)height);
    return (loaded->stored.grid || out_of_memory(database, loaded)) && load_parts(database, loaded) &&
           (map_checksum(map, loaded->version, &loaded->stored) == checksum ||
            damaged(database, loaded, "the layout")) &&
           (grid_finish(loaded->stored.grid) || out_of_memory(database, loaded));
}

void loaded_map_free(LoadedMap *loaded) {
    grid_release(loaded->stored.grid);
    free(loaded->sessions);
    *loaded = (LoadedMap){0};
}
