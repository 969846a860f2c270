/* Errors, as RFC 9457 problem documents. */
#pragma once

#include "api/buffer.h"

#define PROBLEMS(X)                                                                                                    \
    X(BAD_REQUEST, 400, "bad_request", "The HTTP request is malformed")                                                \
    X(BAD_JSON, 400, "bad_json", "The body is not JSON")                                                               \
    X(BAD_MAP, 400, "bad_map", "The map file cannot be read")                                                          \
    X(UNAUTHORIZED, 401, "unauthorized", "A valid token is needed")                                                    \
    X(READ_ONLY, 403, "read_only", "This token only reads")                                                            \
    X(FOREIGN_ORIGIN, 403, "foreign_origin", "The request comes from another site")                                    \
    X(NO_PATH, 404, "not_found", "There is no such call")                                                              \
    X(NO_MAP, 404, "map_not_found", "There is no such map")                                                            \
    X(NO_SESSION, 404, "session_not_found", "There is no such session")                                                \
    X(NO_ZONE, 404, "zone_not_found", "There is no such zone")                                                         \
    X(NO_STATION, 404, "station_not_found", "There is no such station")                                                \
    X(WRONG_METHOD, 405, "method_not_allowed", "This path does not take that method")                                  \
    X(TOO_SLOW, 408, "request_timeout", "The request took too long to arrive")                                         \
    X(IN_USE, 409, "station_in_use", "A vehicle is on its way to the station")                                         \
    X(MAP_CONFLICT, 409, "map_conflict", "What the map holds would not fit the upload")                                \
    X(NO_ROUTE, 409, "no_route", "The session has no route to make an order of")                                       \
    X(RELEASED, 409, "steps_released", "A vehicle may be driving on what it was released")                             \
    X(TRAFFIC_CONFLICT, 409, "traffic_conflict", "That does not fit the state of traffic")                             \
    X(STALE, 412, "stale_version", "The map is not at that version")                                                   \
    X(TOO_LARGE, 413, "too_large", "The request is over a limit")                                                      \
    X(UNKNOWN_KEY, 422, "unknown_key", "A key is not known")                                                           \
    X(UNSUPPORTED, 422, "unsupported", "This version cannot do that")                                                  \
    X(MISSING_KEY, 422, "missing_key", "A key is missing")                                                             \
    X(BAD_VALUE, 422, "bad_value", "A value is wrong")                                                                 \
    X(BAD_ID, 422, "bad_id", "An id is malformed")                                                                     \
    X(OFF_MAP, 422, "off_map", "A place is off the map")                                                               \
    X(WRONG_UNITS, 422, "wrong_units", "A place is in units that the map does not take")                               \
    X(UNKNOWN_STATION, 422, "unknown_station", "A place names a station that the map lacks")                           \
    X(UNKNOWN_NODE, 422, "unknown_node", "The graph has no such node")                                                 \
    X(UNKNOWN_EDGE, 422, "unknown_edge", "The graph has no such edge")                                                 \
    X(UNKNOWN_ACTION, 422, "unknown_action", "No node of the goal offers that action")                                 \
    X(NEEDS_GRAPH, 422, "needs_graph", "Only a route graph has nodes and edges")                                       \
    X(TOO_MANY, 429, "too_many", "The daemon holds as many as it may")                                                 \
    X(NO_MEMORY, 503, "out_of_memory", "The daemon is short of memory")                                                \
    X(UNAVAILABLE, 503, "unavailable", "The daemon cannot serve this now")

typedef enum {
    PROBLEM_NONE,
#define AS_ENUM(name, status, code, title) PROBLEM_##name,
    PROBLEMS(AS_ENUM)
#undef AS_ENUM
} ProblemCode;

typedef struct {
    ProblemCode code;
    uint32_t line; /* 0 if there is none */
    bool has_pointer;
    char pointer[160];
    char detail[600];
} Problem;

/* Returns false, so that a reader can `return problem_set(...)`. The detail may hold any bytes of the user's. */
__attribute__((format(printf, 3, 4))) bool problem_set(Problem *problem, ProblemCode code, const char *format, ...);
bool problem_no_memory(Problem *problem);
__attribute__((format(printf, 2, 3))) void problem_point_at(Problem *problem, const char *format, ...);

unsigned problem_status(const Problem *problem);
const char *problem_name(const Problem *problem);

/* NULL without memory. */
json_t *problem_to_json(const Problem *problem);

/* A JSON string of any bytes: if they are not UTF-8, those beyond ASCII become '?'. NULL without memory. */
json_t *json_of_any_text(const char *text);

/* How much of a user's text an error quotes, for "%.*s". */
static inline int excerpt_length(size_t size) {
    return size < 80 ? (int)size : 80;
}
