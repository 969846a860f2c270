/* The query string of a request. */
#pragma once

#include "api/problem.h"
#include "api/route_json.h"

typedef struct {
    RouteStyle style;
    uint64_t since;
    bool has_rect;
    Rect rect;
    double scale; /* 0 if absent */
} Query;

/* `allowed` names the parameters that the call takes, split by ", ". */
bool query_read(Text text, const char *allowed, Query *query, Problem *problem);

/* Undoes percent-encoding into `out`. False if it is malformed or does not fit. */
bool percent_decode(Text text, char *out, size_t capacity, Text *decoded);
