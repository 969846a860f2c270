/* The query string of a request. */
#pragma once

#include "api/problem.h"
#include "api/route_json.h"

typedef enum { AS_ROUTE, AS_ROS_PATH, AS_ORDER } RouteFormat;

/* What a VDA 5050 order says of itself. Empty is absent. */
typedef struct {
    Id version, manufacturer, serial_number, order_id, map_id;
    uint64_t header_id, update_id, from_step;
    bool has_header_id, has_update_id, has_from_step;
} OrderHeader;

typedef struct {
    RouteStyle style;
    RouteFormat format;
    uint64_t since;
    bool cells_meant, same_frame, dry_run, trace, force;
    bool has_rect;
    Rect rect;    /* in the cells of one floor */
    double scale; /* 0 if absent */
    uint64_t floor;
    Id search; /* the session whose search a picture shows, or empty */
    OrderHeader order;
} Query;

/* `allowed` names the parameters that the call takes, split by ", ". */
bool query_read(Text text, const char *allowed, Query *query, Problem *problem);

/* Undoes percent-encoding into `out`. False if it is malformed or does not fit. */
bool percent_decode(Text text, char *out, size_t capacity, Text *decoded);
