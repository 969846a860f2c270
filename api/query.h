/* The query string of a request. */
#pragma once

#include "api/problem.h"
#include "api/route_json.h"

typedef struct {
    RouteStyle style;
    uint64_t since;
    bool cells_meant, same_frame, dry_run, as_ros_path;
    bool has_rect;
    Rect rect;    /* in the cells of one floor */
    double scale; /* 0 if absent */
    uint64_t floor;
    Id search; /* the session whose search a picture shows, or empty */
} Query;

/* `allowed` names the parameters that the call takes, split by ", ". */
bool query_read(Text text, const char *allowed, Query *query, Problem *problem);

/* Undoes percent-encoding into `out`. False if it is malformed or does not fit. */
bool percent_decode(Text text, char *out, size_t capacity, Text *decoded);
