#include "planner/fleet/trace.h"

#include "planner/fleet/lane_way.h"

/* A vertex is held back until the next shows that it is a corner. */
typedef struct {
    VertexSink *sink;
    void *context;
    bool every_cell, has_previous;
    Point previous;
    Vertex held;
} Tracer;

bool points_in_line(Point a, Point b, Point c) {
    const Point first = {b.x - a.x, b.y - a.y};
    const Point second = {c.x - b.x, c.y - b.y};
    const double along = first.x * second.x + first.y * second.y;
    return along > 0 &&
           fabs(first.x * second.y - first.y * second.x) <= POINT_EPSILON * (fabs(c.x - a.x) + fabs(c.y - a.y));
}

static void add(Tracer *tracer, Vertex vertex) {
    const Vertex *held = &tracer->held;
    if (point_equal(held->point, vertex.point)) {
        return;
    }
    if (tracer->every_cell || !tracer->has_previous || held->by_lift || vertex.by_lift ||
        !points_in_line(tracer->previous, held->point, vertex.point) || !pace_equal(held->pace, vertex.pace)) {
        tracer->sink(tracer->context, held);
        tracer->previous = held->point;
        tracer->has_previous = true;
    }
    tracer->held = vertex;
}

static void add_path(Tracer *tracer, const Way *way) {
    const Path *path = way->path;
    Cell at = way->joint;
    add(tracer, (Vertex){.point = point_of(at), .pace = path_pace(path, way->next)});
    for (uint32_t i = way->next; i < path->count; i++) {
        const Cell waypoint = i + 1 < path->count ? path->points[i] : way->last;
        const bool by_lift = !frame_same_floor(way->frame, at, waypoint);
        for (const uint32_t heading = cell_heading(at, waypoint); !cell_equal(at, waypoint);) {
            at = tracer->every_cell && !by_lift ? cell_step(at, heading, 1) : waypoint;
            add(tracer, (Vertex){.point = point_of(at), .pace = path_pace(path, i), .by_lift = by_lift});
        }
    }
}

static void trace_trail(const Way *way, VertexSink *sink, void *context) {
    const Graph *graph = way->frame->graph;
    Vertex vertex = {.point = way->start};
    sink(context, &vertex);
    for (uint32_t leg = way->next; leg + way->left_out < way->trail->count; leg++) {
        const GraphEdge *edge = trail_edge(way->trail, graph, leg);
        Point ends[2];
        size_t count = 0;
        const Point *line = graph_edge_line(graph, edge, ends, &count);
        const bool is_begun = leg == way->next && way->ahead < 1;
        for (size_t i = is_begun ? edge_nearest_point(graph, edge, way->start).next : 1; i < count; i++) {
            vertex = (Vertex){
                .point = line[i], .pace = way->trail->legs[leg].pace, .by_lift = edge_changes_level(graph, edge)};
            sink(context, &vertex);
        }
    }
    if (!way->left_out && !point_equal(vertex.point, way->goal)) {
        sink(context, &(Vertex){.point = way->goal});
    }
}

void way_trace(const Way *way, TraceForm form, VertexSink *sink, void *context) {
    if (way->trail) {
        trace_trail(way, sink, context);
    }
    if (!way->path && !way->is_free) {
        return;
    }
    Tracer tracer = {sink, context, .every_cell = form == TRACE_CELLS, .held.point = way->start};
    if (way->is_free || (form == TRACE_SMOOTH && way->line)) {
        for (uint32_t i = way->line_next; i + way->left_out < way->line->count; i++) {
            add(&tracer, way->line->vertices[i]);
        }
    } else {
        if (!way->direct) {
            add_path(&tracer, way);
        }
        add(&tracer, (Vertex){.point = way->goal, .pace = path_pace(way->path, way->path->count - 1)});
    }
    sink(context, &tracer.held);
}

/* Two traces cannot be walked side by side, so each is summed up in 64 bits. */
static void digest_vertex(void *context, const Vertex *vertex) {
    uint64_t *digest = context;
    /* Adding zero makes a negative zero positive. */
    const double numbers[] = {vertex->point.x + 0.0, vertex->point.y + 0.0, vertex->pace.max_speed,
                              vertex->pace.percent};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint64_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        *digest = (*digest ^ bits ^ bits >> 32U) * UINT64_C(0x9e3779b97f4a7c15);
        *digest ^= *digest >> 29U;
    }
}

bool ways_alike(const Way *a, const Way *b, TraceForm form) {
    if (a->trail || b->trail) {
        return a->trail && b->trail && lane_ways_alike(a, b);
    }
    if (!a->path || !b->path) {
        return a->path == b->path;
    }
    if (a->path == b->path && a->next == b->next && a->direct == b->direct && cell_equal(a->joint, b->joint) &&
        cell_equal(a->last, b->last) && point_equal(a->start, b->start) && point_equal(a->goal, b->goal) &&
        (form != TRACE_SMOOTH || (a->line == b->line && a->line_next == b->line_next))) {
        return true;
    }
    uint64_t digests[] = {1, 1};
    way_trace(a, form, digest_vertex, &digests[0]);
    way_trace(b, form, digest_vertex, &digests[1]);
    return digests[0] == digests[1];
}

double pace_max_speed(Pace pace, double speed) {
    const double masked = speed * pace.percent / 100;
    return masked > 0 && (pace.max_speed == 0 || masked < pace.max_speed) ? masked : pace.max_speed;
}

typedef struct {
    const Frame *frame;
    double speed;
    Point at;
    WayMeasure sum;
} Measurer;

static void add_leg(Measurer *measurer, double length, Pace pace, bool is_ride) {
    measurer->sum.length += is_ride ? 0 : length;
    measurer->sum.has_segments |= is_ride || !pace_equal(pace, (Pace){0, 0});
    if (measurer->speed > 0) {
        const double limit = pace_max_speed(pace, measurer->speed);
        measurer->sum.time_s += length / (limit > 0 ? fmin(limit, measurer->speed) : measurer->speed);
    }
}

static void measure_trail(Measurer *measurer, const Way *way) {
    const Graph *graph = way->frame->graph;
    for (uint32_t leg = way->next; leg < way->trail->count; leg++) {
        const AisleStep *step = trail_step(way->trail, graph, leg);
        add_leg(measurer, step->is_ride ? (double)step->micrometres / GRAPH_MICROMETRES : lane_way_leg_length(way, leg),
                way->trail->legs[leg].pace, step->is_ride);
    }
}

static void measure_leg(void *context, const Vertex *vertex) {
    Measurer *measurer = context;
    const double cells =
        vertex->by_lift
            ? (double)frame_fare(measurer->frame, cell_at(measurer->at), cell_at(vertex->point)) / (double)COST_UNIT
            : point_distance(measurer->at, vertex->point);
    add_leg(measurer, cells * frame_cell_size(measurer->frame), vertex->pace, vertex->by_lift);
    measurer->at = vertex->point;
}

WayMeasure way_measure(const Way *way, TraceForm form, double speed) {
    Measurer measurer = {.frame = way->frame, .speed = speed, .at = way->start};
    if (way->trail) {
        measure_trail(&measurer, way);
    } else {
        way_trace(way, form == TRACE_SMOOTH ? form : TRACE_WAYPOINTS, measure_leg, &measurer);
    }
    return measurer.sum;
}
