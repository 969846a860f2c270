/* A way as the vertices that a client is given. */
#pragma once

#include "planner/fleet/way.h"

typedef enum { TRACE_WAYPOINTS, TRACE_CELLS, TRACE_SMOOTH } TraceForm;

typedef void VertexSink(void *context, const Vertex *vertex);

/* From the very start to the very goal; nothing if no way was found. Without a line, a smooth trace is the waypoints.
 * On a graph every form is the lines of the edges. */
void way_trace(const Way *way, TraceForm form, VertexSink *sink, void *context);

/* Whether their traces are the same, speed limits included. */
bool ways_alike(const Way *a, const Way *b, TraceForm form);

/* Whether `b` lies on the straight way from `a` to `c`. */
bool points_in_line(Point a, Point b, Point c);

/* In the map's units. A ride has no length, and takes as long as driving its cost would. */
typedef struct {
    double length, time_s;
    bool has_segments; /* a leg has a speed limit, or is a ride */
} WayMeasure;

/* The time is 0 without a speed. */
WayMeasure way_measure(const Way *way, TraceForm form, double speed);

/* The limit for a vehicle of that speed, or 0 if there is none that it can know. */
double pace_max_speed(Pace pace, double speed);
