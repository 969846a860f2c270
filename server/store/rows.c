#include "server/store/rows.h"

#include "api/entry_json.h"
#include "api/formats/export.h"
#include "api/traffic_json.h"
#include "api/trip_json.h"
#include "planner/array.h"

#include <lz4.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tiles and checksums are stored little-endian");

static uint32_t checksum_of(const void *bytes, size_t size, const int64_t *numbers, size_t count) {
    return (uint32_t)crc32_z(crc32_z(0, bytes, size), (const Bytef *)numbers, count * sizeof *numbers);
}

uint32_t tile_checksum(const uint16_t *cells, size_t layer, TileIndex index) {
    static const uint16_t ZEROS[TILE_CELLS];
    const int64_t key[] = {(int64_t)layer, index.row, index.column};
    return memcmp(cells, ZEROS, TILE_BYTES) == 0 ? 0 : checksum_of(cells, TILE_BYTES, key, COUNT_OF(key));
}

uint32_t map_checksum(const Id *map, uint64_t version, const StoredGrid *stored) {
    int64_t numbers[2 + GRID_ROSTERS] = {(int64_t)version, stored->checksum + (int64_t)stored->grid->traffic.is_given};
    for (size_t i = 0; i < GRID_ROSTERS; i++) {
        numbers[2 + i] = (int64_t)roster_count(stored->grid->rosters[i]);
    }
    return checksum_of(map->text, strlen(map->text), numbers, COUNT_OF(numbers));
}

uint32_t text_checksum(const char *name, Text json, bool flag) {
    const int64_t numbers[] = {(int64_t)crc32_z(0, (const Bytef *)name, strlen(name)), flag};
    return checksum_of(json.data, json.size, numbers, COUNT_OF(numbers));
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
    for (; layers_next_difference(stored->grid->layers, grid->layers, GRID_LAYERS, cursor) && most;
         cursor->column++, most--) {
        for (size_t layer = 0; layer < GRID_LAYERS; layer++) {
            if (!put_tile(database, stored, grid, layer, *cursor)) {
                return false;
            }
        }
    }
    return true;
}

/* Ends the text, so that it can be bound. */
static bool seal(Database *database, Buffer *json, Text *text) {
    buffer_add(json, "", 1);
    *text = (Text){json->data, json->size - 1};
    return !json->failed || database_fail(database, "there is no memory to write a row");
}

/* Frees the JSON. */
static bool put_part(Database *database, int64_t id, const char *kind, const char *name, Buffer *json) {
    Text text;
    const bool written = seal(database, json, &text) &&
                         database_run(database, database_bind(database, SQL_PUT_PART, "ittti", id, kind, name,
                                                              text.data, (int64_t)text_checksum(name, text, false)));
    buffer_free(json);
    return written;
}

/* With the time taken as 0, the life that is written is the end on the store's clock. */
static bool put_entry(Database *database, int64_t id, const Grid *grid, GridRoster roster, RosterDifference news) {
    if (!news.after) {
        return database_run(database, database_bind(database, SQL_DELETE_PART, "itt", id, ROSTER_NOUNS[roster],
                                                    news.before->name.text));
    }
    Buffer json = {0};
    entry_write(&json, grid, roster, news.after, 0);
    return put_part(database, id, ROSTER_NOUNS[roster], news.after->name.text, &json);
}

bool rows_put_parts(Database *database, int64_t id, const Grid *before, const Grid *grid) {
    bool sound = true;
    if (!before || before->frame != grid->frame) {
        Buffer json = {0};
        export_write_frame(&json, grid->frame);
        sound = put_part(database, id, FRAME_PART, "", &json);
    }
    if (sound && grid->traffic.is_given && !(before && traffic_rules_equal(&before->traffic, &grid->traffic))) {
        Buffer json = {0};
        buffer_add_text(&json, "{");
        traffic_write(&json, &grid->traffic);
        buffer_add_text(&json, "}");
        sound = put_part(database, id, TRAFFIC_PART, "", &json);
    }
    for (GridRoster roster = ROSTER_ZONES; roster < GRID_ROSTERS; roster++) {
        for (RosterDifference news = {0};
             sound && roster_next_difference(before ? before->rosters[roster] : NULL, grid->rosters[roster], &news);) {
            sound = put_entry(database, id, grid, roster, news);
        }
    }
    return sound;
}

bool rows_put_map(Database *database, const Id *map, uint64_t version, const StoredGrid *stored) {
    return database_run(database, database_bind(database, SQL_PUT_MAP, "tiii", map->text, (int64_t)version, stored->id,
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
    Buffer json = {0};
    Text text;
    trip_write(&json, trip);
    const bool written =
        seal(database, &json, &text) &&
        database_run(database, database_bind(database, SQL_PUT_SESSION, "tttii", map->text, session->text, text.data,
                                             (int64_t)trip->in_metres,
                                             (int64_t)text_checksum(session->text, text, trip->in_metres)));
    buffer_free(&json);
    return written;
}
