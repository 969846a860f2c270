#include "api/handlers.h"
#include "planner/array.h"

#define MAP "/v1/maps/{map}"
#define SESSION MAP "/sessions/{session}"
#define ZONE MAP "/zones/{zone}"
#define STATION MAP "/stations/{station}"

#define STYLE "path, stats, units"
#define EDIT STYLE ", dry_run"
#define UPLOAD EDIT ", same_frame, force"
#define READ_AS STYLE ", as, version, header_id, manufacturer, serial_number, order_id, map_id, update_id, from_step"
#define PART "rect, scale, floor"
#define VIEW PART ", search, units"

/* Searched in order, so the busiest come first. */
// clang-format off
const Endpoint ENDPOINTS[] = {
    {"POST",   SESSION "/position", ACCESS_WRITE,  BODY_JSON, STYLE,               ACTION_COMMAND,    COMMAND_REPORT,      read_position, write_answer,       size_of_routes},
    {"POST",   MAP "/positions",    ACCESS_WRITE,  BODY_JSON, STYLE,               ACTION_COMMAND,    COMMAND_REPORT,      read_batch,    write_batch,        size_of_routes},
    {"POST",   MAP "/deltas",       ACCESS_WRITE,  BODY_JSON, EDIT,                ACTION_COMMAND,    COMMAND_DELTA,       read_delta,    write_delta,        size_of_routes},
    {"POST",   SESSION "/goal",     ACCESS_WRITE,  BODY_JSON, STYLE,               ACTION_COMMAND,    COMMAND_REPORT,      read_goal,     write_answer,       size_of_routes},
    {"GET",    SESSION,             ACCESS_READ,   BODY_NONE, READ_AS,             ACTION_COMMAND,    COMMAND_REPORT,      read_look,     write_answer,       size_of_routes},
    {"PUT",    SESSION,             ACCESS_WRITE,  BODY_JSON, STYLE,               ACTION_COMMAND,    COMMAND_REPORT,      read_open,     write_answer,       size_of_routes},
    {"DELETE", SESSION,             ACCESS_WRITE,  BODY_NONE, "force",             ACTION_COMMAND,    COMMAND_REPORT,      read_close,    write_answer,       NULL},
    {"POST",   SESSION "/hold",     ACCESS_WRITE,  BODY_JSON, STYLE,               ACTION_COMMAND,    COMMAND_REPORT,      read_hold,     write_answer,       size_of_routes},
    {"PUT",    MAP "/traffic",      ACCESS_WRITE,  BODY_JSON, EDIT ", force",      ACTION_COMMAND,    COMMAND_TRAFFIC,     read_traffic,  write_new_traffic,  size_of_routes},
    {"GET",    MAP "/traffic",      ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_traffic,      NULL},
    {"POST",   MAP "/plan",         ACCESS_READ,   BODY_JSON, STYLE ", trace",     ACTION_COMMAND,    COMMAND_PLAN,        read_plan,     write_plan,         size_of_plan},
    {"POST",   MAP "/matrix",       ACCESS_READ,   BODY_JSON, "units",             ACTION_COMMAND,    COMMAND_MATRIX,      read_matrix,   write_matrix,       size_of_matrix},
    {"GET",    MAP "/sessions",     ACCESS_READ,   BODY_NONE, STYLE ", since",     ACTION_COMMAND,    COMMAND_READ_ROUTES, NULL,          write_routes,       size_of_routes},
    {"PUT",    ZONE,                ACCESS_WRITE,  BODY_JSON, EDIT,                ACTION_COMMAND,    COMMAND_ENTRY,       read_entry,    write_delta,        size_of_routes},
    {"DELETE", ZONE,                ACCESS_WRITE,  BODY_NONE, EDIT,                ACTION_COMMAND,    COMMAND_ENTRY,       read_entry,    write_delta,        size_of_routes},
    {"GET",    ZONE,                ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_entry,        size_of_entry},
    {"GET",    MAP "/zones",        ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_entries,      size_of_entries},
    {"PUT",    STATION,             ACCESS_WRITE,  BODY_JSON, EDIT,                ACTION_COMMAND,    COMMAND_ENTRY,       read_entry,    write_delta,        size_of_routes},
    {"DELETE", STATION,             ACCESS_WRITE,  BODY_NONE, EDIT,                ACTION_COMMAND,    COMMAND_ENTRY,       read_entry,    write_delta,        size_of_routes},
    {"GET",    STATION,             ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_entry,        size_of_entry},
    {"GET",    MAP "/stations",     ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_entries,      size_of_entries},
    {"GET",    MAP,                 ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_summary,      NULL},
    {"PUT",    MAP,                 ACCESS_WRITE,  BODY_MAP,  UPLOAD,              ACTION_PUT_MAP,    COMMAND_REPLACE,     NULL,          write_upload,       size_of_routes},
    {"DELETE", MAP,                 ACCESS_WRITE,  BODY_NONE, "force",             ACTION_DELETE_MAP, COMMAND_READ_MAP,    NULL,          NULL,               NULL},
    {"GET",    MAP "/export",       ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_export,       size_of_export},
    {"GET",    MAP "/picture.txt",  ACCESS_READ,   BODY_NONE, VIEW,                ACTION_COMMAND,    COMMAND_READ_ROUTES, NULL,          write_picture_text, size_of_picture_text},
    {"GET",    MAP "/picture.png",  ACCESS_READ,   BODY_NONE, VIEW,                ACTION_COMMAND,    COMMAND_READ_ROUTES, NULL,          write_picture_png,  size_of_picture_png},
    {"GET",    MAP "/frame",        ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_frame,        size_of_frame},
    {"GET",    MAP "/cells",        ACCESS_READ,   BODY_NONE, PART,                ACTION_COMMAND,    COMMAND_READ_MAP,    NULL,          write_cells,        size_of_cells},
    {"GET",    SESSION "/search",   ACCESS_READ,   BODY_NONE, "",                  ACTION_COMMAND,    COMMAND_REPORT,      read_watch,    write_search,       size_of_search},
    {"GET",    MAP "/events",       ACCESS_READ,   BODY_NONE, STYLE ", vehicle",   ACTION_EVENTS,     COMMAND_READ_MAP,    NULL,          NULL,               NULL},
    {"GET",    "/v1/maps",          ACCESS_READ,   BODY_NONE, "",                  ACTION_LIST_MAPS,  COMMAND_READ_MAP,    NULL,          write_map_list,     size_of_map_list},
    {"GET",    "/v1",               ACCESS_READ,   BODY_NONE, "",                  ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_about,        NULL},
    {"GET",    "/metrics",          ACCESS_READ,   BODY_NONE, "",                  ACTION_METRICS,    COMMAND_READ_MAP,    NULL,          write_metrics_type, NULL},
    {"GET",    "/healthz",          ACCESS_PUBLIC, BODY_NONE, "",                  ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_ok,           NULL},
    {"GET",    "/readyz",           ACCESS_PUBLIC, BODY_NONE, "",                  ACTION_READY,      COMMAND_READ_MAP,    NULL,          write_ok,           NULL},
    {"GET",    "/openapi.yaml",     ACCESS_PUBLIC, BODY_NONE, "",                  ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_openapi,      NULL},
    {"GET",    "/openapi.json",     ACCESS_PUBLIC, BODY_NONE, "",                  ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_openapi_json, size_of_openapi_json},
    {"GET",    "/",                 ACCESS_PUBLIC, BODY_NONE, "",                  ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_console_file, NULL},
    {"GET",    "/console/{file}",   ACCESS_PUBLIC, BODY_NONE, "",                  ACTION_NONE,       COMMAND_READ_MAP,    NULL,          write_console_file, NULL},
};
// clang-format on
const size_t ENDPOINT_COUNT = COUNT_OF(ENDPOINTS);
