/* The store's SQLite file: its format, and opening, checking and copying it. One thread at a time. */
#pragma once

#include "planner/budget.h"
#include "server/files.h"

#include <sqlite3.h>

#define STORE_FORMAT 1

typedef enum {
    SQL_BEGIN,
    SQL_COMMIT,
    SQL_PUT_MAP,
    SQL_DELETE_MAP,
    SQL_PUT_TILE,
    SQL_DELETE_TILE,
    SQL_DELETE_SOME_TILES,
    SQL_PUT_PART,
    SQL_DELETE_PART,
    SQL_DELETE_PARTS,
    SQL_PUT_SESSION,
    SQL_DELETE_SESSION,
    SQL_DELETE_SESSIONS,
    SQL_RETIRE,
    SQL_SET_CLOCK,
    SQL_GET_CLOCK,
    SQL_GET_RETIRED,
    SQL_GET_MAP_IDS,
    SQL_GET_MAP,
    SQL_GET_PARTS,
    SQL_GET_TILES,
    SQL_GET_SESSIONS,
    SQL_GET_ORPHANS,
    SQL_GET_GRID_IDS,
    SQL_COUNT,
} Sql;

typedef struct {
    sqlite3 *connection;
    sqlite3_stmt *statements[SQL_COUNT];
    int lock;       /* the directory, held with flock */
    Budget *budget; /* for the maps that are read */
    FilePath path;
    char error[256]; /* why the last call failed */
} Database;

/* Takes the directory, and checks the file without changing it; a new directory gets an empty store. Logs the cause
 * of a failure. Call database_close whatever the result. */
bool database_open(Database *database, const char *directory, Budget *budget);

void database_log_refusal(const Database *database);

/* Once the contents are known to be sound: lets it be written. */
bool database_accept(Database *database);

void database_close(Database *database);

/* Copies the store in `directory`, which a daemon may be using, to a new file. Logs the outcome. */
bool database_back_up(const char *directory, const char *target);

/* Binds each argument by its letter in `types`: i is an int64_t, t a string, and b a
 * pointer and an int size. Text and blobs must outlive the statement's run. */
sqlite3_stmt *database_bind(Database *database, Sql sql, const char *types, ...);

typedef enum { STEP_ROW, STEP_DONE, STEP_FAILED } Step;

/* Resets the statement unless there is a row. */
Step database_step(Database *database, sqlite3_stmt *statement);

static inline bool database_run(Database *database, sqlite3_stmt *statement) {
    return database_step(database, statement) == STEP_DONE;
}

typedef bool RowTaker(void *context, sqlite3_stmt *row);
bool database_for_each(Database *database, sqlite3_stmt *rows, RowTaker *take, void *context);

/* Returns false. */
__attribute__((format(printf, 2, 3))) bool database_fail(Database *database, const char *format, ...);

/* Undoes a transaction that failed, and frees what disk it can. */
void database_roll_back(Database *database);
