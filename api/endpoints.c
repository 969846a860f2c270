#include "api/handlers.h"
#include "planner/array.h"

#define MAP "/v1/maps/{map}"
#define SESSION MAP "/sessions/{session}"
#define ROUTE_STYLE "path, stats"

/* Searched in order, so the busiest come first. */
// clang-format off
const Endpoint ENDPOINTS[] = {
    {"POST",   SESSION "/position", ACCESS_WRITE,  BODY_JSON, ROUTE_STYLE,           ACTION_COMMAND,    COMMAND_REPORT,      read_position, write_answer,   size_of_routes},
    {"POST",   MAP "/positions",    ACCESS_WRITE,  BODY_JSON, ROUTE_STYLE,           ACTION_COMMAND,    COMMAND_REPORT,      read_batch,    write_batch,    size_of_routes},
    {"POST",   MAP "/deltas",       ACCESS_WRITE,  BODY_JSON, ROUTE_STYLE,           ACTION_COMMAND,    COMMAND_DELTA,       read_delta,    write_delta,    size_of_routes},
    {"POST",   SESSION "/goal",     ACCESS_WRITE,  BODY_JSON, ROUTE_STYLE,           ACTION_COMMAND,    COMMAND_REPORT,      read_goal,     write_answer,   size_of_routes},
    {"GET",    SESSION,             ACCESS_READ,   BODY_NONE, ROUTE_STYLE,           ACTION_COMMAND,    COMMAND_REPORT,      read_look,     write_answer,   size_of_routes},
    {"PUT",    SESSION,             ACCESS_WRITE,  BODY_JSON, ROUTE_STYLE,           ACTION_COMMAND,    COMMAND_REPORT,      read_open,     write_answer,   size_of_routes},
    {"DELETE", SESSION,             ACCESS_WRITE,  BODY_NONE, "",                    ACTION_COMMAND,    COMMAND_REPORT,      read_close,    write_answer,   NULL},
    {"GET",    MAP "/sessions",     ACCESS_READ,   BODY_NONE, ROUTE_STYLE ", since", ACTION_COMMAND,    COMMAND_READ_ROUTES, read_since,    write_routes,   size_of_routes},
    {"GET",    MAP,                 ACCESS_READ,   BODY_NONE, "",                    ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_summary,  NULL},
    {"PUT",    MAP,                 ACCESS_WRITE,  BODY_MAP,  ROUTE_STYLE,           ACTION_PUT_MAP,    COMMAND_REPLACE,     NULL,          write_upload,   size_of_routes},
    {"DELETE", MAP,                 ACCESS_WRITE,  BODY_NONE, "",                    ACTION_DELETE_MAP, COMMAND_READ_MAP,    NULL,          NULL,           NULL},
    {"GET",    MAP "/export",       ACCESS_READ,   BODY_NONE, "",                    ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_export,   size_of_export},
    {"GET",    MAP "/picture.txt",  ACCESS_READ,   BODY_NONE, "rect, scale",         ACTION_COMMAND,    COMMAND_READ_ROUTES, NULL,          write_picture,  size_of_picture},
    {"GET",    MAP "/events",       ACCESS_READ,   BODY_NONE, ROUTE_STYLE,           ACTION_EVENTS,     COMMAND_READ_MAP,    NULL,          NULL,           NULL},
    {"GET",    "/v1/maps",          ACCESS_READ,   BODY_NONE, "",                    ACTION_LIST_MAPS,  COMMAND_READ_MAP,    NULL,          write_map_list, size_of_map_list},
    {"GET",    "/v1",               ACCESS_READ,   BODY_NONE, "",                    ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_about,    NULL},
    {"GET",    "/metrics",          ACCESS_READ,   BODY_NONE, "",                    ACTION_METRICS,    COMMAND_READ_MAP,    NULL,          write_metrics_type, NULL},
    {"GET",    "/healthz",          ACCESS_PUBLIC, BODY_NONE, "",                    ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_ok,       NULL},
    {"GET",    "/readyz",           ACCESS_PUBLIC, BODY_NONE, "",                    ACTION_READY,      COMMAND_READ_MAP,    NULL,          write_ok,       NULL},
    {"GET",    "/openapi.yaml",     ACCESS_PUBLIC, BODY_NONE, "",                    ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_openapi,  NULL},
};
// clang-format on
const size_t ENDPOINT_COUNT = COUNT_OF(ENDPOINTS);
