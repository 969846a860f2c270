#include "server/store/load.h"

#include "api/entry_json.h"
#include "api/formats/frame_json.h"
#include "api/formats/graph/graph_json.h"
#include "api/json_body.h"
#include "api/json_memory.h"
#include "api/traffic_json.h"
#include "api/trip_json.h"

#include <lz4.h>

typedef struct {
    Database *database;
    LoadedMap *map;
    GridRoster roster;
    size_t session_capacity;
    Problem problem;
} Loader;

static bool damaged(const Loader *loader, const char *part) {
    return database_fail(loader->database, "it is damaged: %s of map %s does not match its checksum", part,
                         loader->map->id.text);
}

static bool out_of_memory(const Loader *loader) {
    return database_fail(loader->database, "there is no memory for map %s; raise memory_mb", loader->map->id.text);
}

static const char *name_in(sqlite3_stmt *row) {
    const char *name = (const char *)sqlite3_column_text(row, 0);
    return name ? name : "";
}

typedef bool JsonTaker(Loader *loader, const Field *root, sqlite3_stmt *row);

/* The row begins with a name, JSON and their checksum. */
static bool take_json(Loader *loader, sqlite3_stmt *row, bool flag, const char *what, JsonTaker *take) {
    const char *json = (const char *)sqlite3_column_text(row, 1);
    const Text text = {json, (size_t)sqlite3_column_bytes(row, 1)};
    if (!json || text_checksum(name_in(row), text, flag) != sqlite3_column_int64(row, 2)) {
        return damaged(loader, what);
    }
    static const Limits NONE = {.max_json_depth = UINT32_MAX, .max_json_values = UINT64_MAX};
    size_t tree_bytes = 0;
    json_body_weigh(text, &NONE, &tree_bytes, &loader->problem);
    json_slab_open(tree_bytes);
    const Field root = field_root(json_body_parse(text, &loader->problem), &loader->problem);
    const bool taken = root.value && take(loader, &root, row);
    json_decref(root.value);
    json_slab_close();
    return taken || (loader->problem.code == PROBLEM_NO_MEMORY ? out_of_memory(loader) : damaged(loader, what));
}

static bool take_frame(Loader *loader, const Field *root, sqlite3_stmt *row) {
    (void)row;
    static const Limits WIDEST = {.max_map_cells = GRID_MAX_CELLS};
    Budget *budget = loader->database->budget;
    Buffer warnings = {0};
    const Reader reader = {.limits = &WIDEST, .budget = budget, .problem = root->problem, .warnings = &warnings};
    Frame *frame = (graph_json_recognises(root->value) ? graph_json_read_frame : frame_json_read)(root, &reader);
    buffer_free(&warnings);
    if (!frame) {
        return false;
    }
    grid_release(loader->map->stored.grid);
    loader->map->stored.grid = grid_new(budget, frame);
    frame_release(frame);
    return loader->map->stored.grid || problem_no_memory(root->problem);
}

static bool load_frame(void *loader, sqlite3_stmt *row) {
    return take_json(loader, row, false, "the frame", take_frame);
}

static bool take_traffic(Loader *loader, const Field *root, sqlite3_stmt *row) {
    (void)row;
    return traffic_load(root, loader->map->stored.grid);
}

static bool load_traffic(void *loader, sqlite3_stmt *row) {
    return take_json(loader, row, false, "the rules of traffic", take_traffic);
}

static bool take_entry(Loader *loader, const Field *root, sqlite3_stmt *row) {
    (void)row;
    return entry_load(root, loader->roster, 0, loader->map->stored.grid);
}

static bool load_entry(void *loader, sqlite3_stmt *row) {
    return take_json(loader, row, false, "a zone, station, source or area", take_entry);
}

static bool load_tile(void *context, sqlite3_stmt *row) {
    const Loader *loader = context;
    StoredGrid *stored = &loader->map->stored;
    Layer **layers = stored->grid->layers;
    const size_t layer = (size_t)sqlite3_column_int64(row, 0);
    const TileIndex index = {.row = sqlite3_column_int(row, 1), .column = sqlite3_column_int(row, 2)};
    const Rect tiles = {0, 0, layers[0]->tiles_across - 1, layers[0]->tiles_down - 1};
    if (layer >= GRID_LAYERS || !rect_contains(tiles, (Cell){index.column, index.row})) {
        return damaged(loader, "a tile");
    }
    uint16_t *cells = layer_edit_tile(&layers[layer], index);
    if (!cells) {
        return out_of_memory(loader);
    }
    const char *packed = sqlite3_column_blob(row, 3);
    if (LZ4_decompress_safe(packed, (char *)cells, sqlite3_column_bytes(row, 3), TILE_BYTES) != TILE_BYTES) {
        return damaged(loader, "a tile");
    }
    stored->checksum += tile_checksum(cells, layer, index);
    layer_tidy_tile(layers[layer], index);
    return true;
}

static bool is_in_metres(sqlite3_stmt *row) {
    return sqlite3_column_int(row, 3) != 0;
}

static bool take_session(Loader *loader, const Field *root, sqlite3_stmt *row) {
    LoadedMap *map = loader->map;
    Report *sessions = array_grow(map->sessions, map->session_count, &loader->session_capacity, sizeof *sessions);
    if (!sessions) {
        return problem_no_memory(root->problem);
    }
    map->sessions = sessions;
    Report *report = &sessions[map->session_count++];
    *report = (Report){.kind = REPORT_RESTORE, .in_metres = is_in_metres(row)};
    return id_from_text((Text){name_in(row), strlen(name_in(row))}, &report->session) &&
           report_read_stored(root, report);
}

static bool load_session(void *loader, sqlite3_stmt *row) {
    return take_json(loader, row, is_in_metres(row), "a session", take_session);
}

static bool load_parts(Loader *loader, const char *kind, RowTaker *take) {
    Database *database = loader->database;
    return database_for_each(database, database_bind(database, SQL_GET_PARTS, "it", loader->map->stored.id, kind), take,
                             loader);
}

/* Sources count their blocks into the grid as they load. The tiles hold those counts too, so they come after. */
static bool load_rows(Loader *loader) {
    Database *database = loader->database;
    const LoadedMap *map = loader->map;
    bool sound = load_parts(loader, FRAME_PART, load_frame) && (map->stored.grid || damaged(loader, "the frame")) &&
                 load_parts(loader, TRAFFIC_PART, load_traffic);
    for (loader->roster = ROSTER_ZONES; sound && loader->roster < GRID_ROSTERS; loader->roster++) {
        sound = load_parts(loader, ROSTER_NOUNS[loader->roster], load_entry);
    }
    return sound &&
           database_for_each(database, database_bind(database, SQL_GET_TILES, "i", map->stored.id), load_tile,
                             loader) &&
           database_for_each(database, database_bind(database, SQL_GET_SESSIONS, "t", map->id.text), load_session,
                             loader);
}

bool map_load(Database *database, const Id *map, LoadedMap *loaded) {
    *loaded = (LoadedMap){.id = *map};
    sqlite3_stmt *row = database_bind(database, SQL_GET_MAP, "t", map->text);
    const Step step = database_step(database, row);
    if (step != STEP_ROW) {
        return step == STEP_DONE;
    }
    loaded->version = (uint64_t)sqlite3_column_int64(row, 0);
    loaded->stored.id = sqlite3_column_int64(row, 1);
    const int64_t checksum = sqlite3_column_int64(row, 2);
    sqlite3_reset(row);
    Loader loader = {.database = database, .map = loaded};
    if (!load_rows(&loader)) {
        return false;
    }
    grid_finish(loaded->stored.grid);
    return map_checksum(map, loaded->version, &loaded->stored) == checksum || damaged(&loader, "the layout");
}

void loaded_map_free(LoadedMap *loaded) {
    grid_release(loaded->stored.grid);
    reports_free(loaded->sessions, loaded->sessions ? loaded->session_count : 0);
    *loaded = (LoadedMap){0};
}
