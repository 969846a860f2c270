#include "server/store/database.h"

#include "server/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 0x464c5054 /* "FLPT" */
#define FILE_NAME "/fleetpath.db"
#define QUOTED(number) #number
#define AS_TEXT(number) QUOTED(number)

/* docs/operations.md describes it. A change here needs a new STORE_FORMAT and a migration. */
// clang-format off
static const char SCHEMA[] =
    "PRAGMA journal_mode = OFF;"
    "PRAGMA synchronous = OFF;"
    "PRAGMA application_id = " AS_TEXT(APPLICATION_ID) ";"
    "PRAGMA user_version = " AS_TEXT(STORE_FORMAT) ";"
    "CREATE TABLE clock (microseconds INTEGER NOT NULL, is_backup INTEGER NOT NULL);"
    "INSERT INTO clock VALUES (0, 0);"
    "CREATE TABLE maps (id TEXT PRIMARY KEY, version INTEGER NOT NULL, grid INTEGER NOT NULL,"
    " checksum INTEGER NOT NULL) WITHOUT ROWID;"
    /* With a rowid: SQLite would otherwise read all of a graph's row to compare its key. */
    "CREATE TABLE parts (grid INTEGER, kind TEXT, name TEXT, json TEXT NOT NULL, checksum INTEGER NOT NULL,"
    " PRIMARY KEY (grid, kind, name));"
    "CREATE TABLE tiles (grid INTEGER, layer INTEGER, y INTEGER, x INTEGER, cells BLOB NOT NULL,"
    " PRIMARY KEY (grid, layer, y, x)) WITHOUT ROWID;"
    "CREATE TABLE sessions (map TEXT, id TEXT, json TEXT NOT NULL, in_metres INTEGER NOT NULL,"
    " checksum INTEGER NOT NULL, PRIMARY KEY (map, id)) WITHOUT ROWID;"
    "CREATE TABLE retired (bucket INTEGER PRIMARY KEY, version INTEGER NOT NULL);";
// clang-format on

static const char *const STATEMENTS[SQL_COUNT] = {
    [SQL_BEGIN] = "BEGIN IMMEDIATE",
    [SQL_COMMIT] = "COMMIT",
    [SQL_PUT_MAP] = "REPLACE INTO maps VALUES (?, ?, ?, ?)",
    [SQL_DELETE_MAP] = "DELETE FROM maps WHERE id = ?",
    [SQL_PUT_TILE] = "REPLACE INTO tiles VALUES (?, ?, ?, ?, ?)",
    [SQL_DELETE_TILE] = "DELETE FROM tiles WHERE grid = ? AND layer = ? AND y = ? AND x = ?",
    [SQL_DELETE_SOME_TILES] = ("DELETE FROM tiles WHERE (grid, layer, y, x) IN (SELECT grid, layer, y, x FROM tiles"
                               " WHERE grid = ?1 AND ?1 NOT IN (SELECT grid FROM maps) LIMIT ?2)"),
    [SQL_PUT_PART] = "REPLACE INTO parts VALUES (?, ?, ?, ?, ?)",
    [SQL_DELETE_PART] = "DELETE FROM parts WHERE grid = ? AND kind = ? AND name = ?",
    [SQL_DELETE_PARTS] = "DELETE FROM parts WHERE grid = ?1 AND ?1 NOT IN (SELECT grid FROM maps)",
    [SQL_PUT_SESSION] = "REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)",
    [SQL_DELETE_SESSION] = "DELETE FROM sessions WHERE map = ? AND id = ?",
    [SQL_DELETE_SESSIONS] = "DELETE FROM sessions WHERE map = ?",
    [SQL_RETIRE] =
        "INSERT INTO retired VALUES (?, ?) ON CONFLICT DO UPDATE SET version = max(version, excluded.version)",
    [SQL_SET_CLOCK] = "UPDATE clock SET microseconds = ?, is_backup = 0",
    [SQL_GET_CLOCK] = "SELECT microseconds, is_backup FROM clock",
    [SQL_GET_RETIRED] = "SELECT bucket, version FROM retired",
    [SQL_GET_MAP_IDS] = "SELECT id FROM maps",
    [SQL_GET_MAP] = "SELECT version, grid, checksum FROM maps WHERE id = ?",
    [SQL_GET_PARTS] = "SELECT name, json, checksum FROM parts WHERE grid = ? AND kind = ?",
    [SQL_GET_TILES] = "SELECT layer, y, x, cells FROM tiles WHERE grid = ?",
    [SQL_GET_SESSIONS] = "SELECT id, json, checksum, in_metres FROM sessions WHERE map = ?",
    [SQL_GET_ORPHANS] = "SELECT id FROM sessions WHERE map NOT IN (SELECT id FROM maps)",
    [SQL_GET_GRID_IDS] = ("SELECT grid, grid IN (SELECT grid FROM maps) FROM"
                          " (SELECT grid FROM tiles UNION SELECT grid FROM parts UNION SELECT grid FROM maps)"),
};

/* The log is reused from its start after each checkpoint, and cut back to this if a large write stretched it. */
static const char TUNING[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 4194304;";

enum { BUSY_TIMEOUT_MS = 2000 };

bool database_fail(Database *database, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(database->error, sizeof database->error, format, arguments);
    va_end(arguments);
    return false;
}

static bool check(Database *database, int code) {
    return code == SQLITE_OK || database_fail(database, "%s", sqlite3_errmsg(database->connection));
}

static bool execute(Database *database, const char *sql) {
    return check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

static bool connect_to(Database *database, const char *path, int flags) {
    const int code = sqlite3_open_v2(path, &database->connection, flags | SQLITE_OPEN_NOMUTEX, NULL);
    return check(database, code) && check(database, sqlite3_busy_timeout(database->connection, BUSY_TIMEOUT_MS));
}

static void disconnect(Database *database) {
    sqlite3_close(database->connection);
    database->connection = NULL;
}

static bool system_check(Database *database, bool succeeded) {
    return succeeded || database_fail(database, "%s", strerror(errno));
}

/* Runs `sql` on a draft and publishes that, so a store that exists is whole, and an empty file is a damaged one. */
static bool finish_draft(Database *database, const char *draft, const char *sql, const char *path) {
    const bool written = connect_to(database, draft, SQLITE_OPEN_READWRITE) && execute(database, sql);
    disconnect(database);
    return written && system_check(database, file_publish(draft, path));
}

static bool ask(Database *database, const char *sql, char *answer, size_t capacity) {
    sqlite3_stmt *statement = NULL;
    const bool answered = check(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL)) &&
                          database_step(database, statement) == STEP_ROW;
    snprintf(answer, capacity, "%s", answered ? (const char *)sqlite3_column_text(statement, 0) : "");
    sqlite3_finalize(statement);
    return answered;
}

static bool check_format(Database *database) {
    char answer[160];
    if (!ask(database, "SELECT application_id = " AS_TEXT(APPLICATION_ID) " FROM pragma_application_id", answer,
             sizeof answer)) {
        return false;
    }
    if (strcmp(answer, "1") != 0) {
        return database_fail(database, "it is empty, or is not a fleetpathd store");
    }
    if (!ask(database, "PRAGMA user_version", answer, sizeof answer)) {
        return false;
    }
    const long format = strtol(answer, NULL, 10);
    if (format != STORE_FORMAT) {
        return database_fail(database, "it has format %ld, and this version reads format %d; run a newer fleetpathd",
                             format, STORE_FORMAT);
    }
    return ask(database, "PRAGMA integrity_check(1)", answer, sizeof answer) &&
           (strcmp(answer, "ok") == 0 || database_fail(database, "it is damaged: %s", answer));
}

static bool lock_directory(Database *database, const char *directory) {
    database->lock = directory_make(directory) ? open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (database->lock < 0 || flock(database->lock, LOCK_EX | LOCK_NB) != 0) {
        log_write(LOG_ERROR, NULL, "cannot use the data directory %s: %s; choose another with --data-dir", directory,
                  errno == EWOULDBLOCK ? "another fleetpathd holds it" : strerror(errno));
        return false;
    }
    return true;
}

/* SQLite would lay a write-ahead log over any file of that name, a restored backup too, or delete it. */
static bool log_belongs_to_file(const char *path) {
    enum { WRITE_VERSION_AT = 18, WAL_VERSION = 2 };
    unsigned char header[WRITE_VERSION_AT + 1];
    return file_read_start(path, header, sizeof header) == sizeof header && header[WRITE_VERSION_AT] == WAL_VERSION;
}

static bool open_file(Database *database) {
    const char *path = database->path.text;
    struct stat log;
    const bool has_log = stat(file_path(path, "-wal").text, &log) == 0 && log.st_size > 0;
    if (has_log && !log_belongs_to_file(path)) {
        return database_fail(
            database,
            "the fleetpath.db-wal beside it belongs to another file; if this is a restored backup, move that away");
    }
    const FilePath draft = file_path(path, ".new");
    if (access(path, F_OK) != 0 &&
        !(system_check(database, file_create_draft(draft.text)) && finish_draft(database, draft.text, SCHEMA, path))) {
        return false;
    }
    bool sound =
        connect_to(database, path, SQLITE_OPEN_READWRITE) &&
        check(database, sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL)) &&
        check_format(database);
    for (size_t i = 0; sound && i < SQL_COUNT; i++) {
        sound = check(database, sqlite3_prepare_v3(database->connection, STATEMENTS[i], -1, SQLITE_PREPARE_PERSISTENT,
                                                   &database->statements[i], NULL));
    }
    return sound;
}

void database_log_refusal(const Database *database) {
    log_write(LOG_ERROR, NULL, "cannot open the store %s, which is left as it is: %s", database->path.text,
              database->error);
}

bool database_open(Database *database, const char *directory, Budget *budget) {
    *database = (Database){.lock = -1, .budget = budget, .path = file_path(directory, FILE_NAME)};
    if (!lock_directory(database, directory)) {
        return false;
    }
    if (!open_file(database)) {
        database_log_refusal(database);
        return false;
    }
    return true;
}

bool database_accept(Database *database) {
    return check(database, sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL)) &&
           execute(database, TUNING);
}

void database_close(Database *database) {
    for (size_t i = 0; i < SQL_COUNT; i++) {
        sqlite3_finalize(database->statements[i]);
    }
    disconnect(database);
    if (database->lock >= 0) {
        close(database->lock);
    }
}

static bool copy_into(Database *database, const char *draft) {
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", draft);
    const bool copied = connect_to(database, database->path.text, SQLITE_OPEN_READONLY) && check_format(database) &&
                        system_check(database, sql && file_create_draft(draft)) && execute(database, sql);
    sqlite3_free(sql);
    disconnect(database);
    return copied;
}

bool database_back_up(const char *directory, const char *target) {
    Database database = {.path = file_path(directory, FILE_NAME)};
    const FilePath draft = file_path(target, ".partial");
    const bool copied =
        (access(target, F_OK) != 0 || database_fail(&database, "that file exists")) &&
        copy_into(&database, draft.text) &&
        finish_draft(&database, draft.text, "PRAGMA journal_mode = DELETE; UPDATE clock SET is_backup = 1", target);
    if (copied) {
        log_write(LOG_INFO, NULL, "backed up %s to %s", database.path.text, target);
    } else {
        unlink(draft.text);
        log_write(LOG_ERROR, NULL, "cannot back up %s to %s: %s", database.path.text, target, database.error);
    }
    return copied;
}

sqlite3_stmt *database_bind(Database *database, Sql sql, const char *types, ...) {
    sqlite3_stmt *statement = database->statements[sql];
    sqlite3_reset(statement);
    va_list arguments;
    va_start(arguments, types);
    for (int at = 1; *types; types++, at++) {
        if (*types == 'i') {
            sqlite3_bind_int64(statement, at, va_arg(arguments, int64_t));
        } else if (*types == 't') {
            sqlite3_bind_text(statement, at, va_arg(arguments, const char *), -1, SQLITE_STATIC);
        } else {
            const char *bytes = va_arg(arguments, const char *);
            sqlite3_bind_blob(statement, at, bytes, va_arg(arguments, int), SQLITE_STATIC);
        }
    }
    va_end(arguments);
    return statement;
}

Step database_step(Database *database, sqlite3_stmt *statement) {
    const int code = sqlite3_step(statement);
    if (code == SQLITE_ROW) {
        return STEP_ROW;
    }
    const bool done = code == SQLITE_DONE || check(database, code);
    sqlite3_reset(statement);
    return done ? STEP_DONE : STEP_FAILED;
}

bool database_for_each(Database *database, sqlite3_stmt *rows, RowTaker *take, void *context) {
    Step step = database_step(database, rows);
    while (step == STEP_ROW) {
        step = take(context, rows) ? database_step(database, rows) : STEP_FAILED;
    }
    return step == STEP_DONE;
}

void database_roll_back(Database *database) {
    for (size_t i = 0; i < SQL_COUNT; i++) {
        sqlite3_reset(database->statements[i]);
    }
    sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_wal_checkpoint_v2(database->connection, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
}
