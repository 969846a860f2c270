/* One request on its way through the protocol. The server drives it:
 *
 *     call_route -> call_weigh -> call_read -> its action -> call_write
 *
 * After a step that returns false, skip to call_write, which writes the problem. No step touches anything outside the
 * call, so each may run on any thread. */
#pragma once

#include "api/query.h"
#include "config/settings.h"
#include "planner/site/site.h"

typedef enum {
    ACTION_NONE,
    ACTION_COMMAND, /* applies the command to the map's site */
    ACTION_PUT_MAP, /* the same, or makes the site from the command's upload and sets `created` */
    ACTION_DELETE_MAP,
    ACTION_LIST_MAPS,
    ACTION_READY,
    ACTION_EVENTS,
    ACTION_METRICS, /* writes the reply's body */
} Action;

typedef enum { ACCESS_PUBLIC, ACCESS_READ, ACCESS_WRITE } Access;
typedef enum { BODY_NONE, BODY_JSON, BODY_MAP } BodyKind;

typedef struct Call Call;

typedef struct {
    const char *method, *pattern;
    Access access;
    BodyKind body;
    const char *parameters;
    Action action;
    CommandKind command;
    bool (*read)(Call *call, json_t *body); /* optional; the tree comes with BODY_JSON */
    void (*write)(Call *call);              /* optional; may set a problem instead */
    size_t (*reply_size)(const Call *call); /* optional; also stands for the work of writing it */
} Endpoint;

typedef struct {
    Id map;
    uint64_t version;
    size_t sessions;
    Frame *frame; /* retained */
    int64_t cells;
    CellCounts counts;
} MapSummary;

/* A report of a batch that could not be read. */
typedef struct {
    size_t index;
    Id session; /* empty if that was unreadable too */
    Problem problem;
} RefusedReport;

typedef struct {
    unsigned status;
    const char *content_type; /* NULL without a body */
    Buffer body;
    uint64_t etag;           /* a version or a checksum, or 0 */
    const char *page_policy; /* the Content-Security-Policy of a file for browsers */
    char allow[32];
} Reply;

struct Call {
    const Settings *settings;
    Budget *budget;
    const Endpoint *endpoint; /* NULL if none matched */
    Id map, member;           /* the session, zone, station or file that the path names */
    Query query;
    const char *if_none_match; /* may be NULL */
    bool compressed, may_write;
    Buffer body, warnings;
    size_t tree_bytes; /* about what call_read needs beside the body */
    Command command;   /* the server sets its time */
    RefusedReport *refused;
    size_t refused_count;

    /* Filled by the action. */
    Effects effects;
    bool created;
    MapSummary *maps; /* owned */
    size_t map_count;

    Reply reply;
    Problem problem;
};

extern const Endpoint ENDPOINTS[];
extern const size_t ENDPOINT_COUNT;

/* `call` is zeros but for its settings and budget. `target` is the raw path and query; `if_match` may be NULL. */
bool call_route(Call *call, const char *method, const char *target, const char *if_match);

/* Whether the endpoint takes a body of this size. */
bool call_admits_body(Call *call, uint64_t bytes);

bool call_is_compressed(const Call *call);

/* Inflates the body if need be, and sets tree_bytes. */
bool call_weigh(Call *call);

/* Turns the body into the command, and frees the body. */
bool call_read(Call *call);

size_t call_reply_size(const Call *call);

/* Leaves reply.body.failed set only if not even the problem could be written. Frees the delta, which may be large. */
void call_write(Call *call);

/* On the home thread, since it lets go of the site. */
void call_free(Call *call);

bool call_fail_no_map(Call *call);
MapSummary map_summary(const Id *map, const Grid *grid, uint64_t version, size_t sessions);
