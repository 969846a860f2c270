#include "planner/fleet/trace.h"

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

void way_trace(const Way *way, TraceForm form, VertexSink *sink, void *context) {
    if (!way->path) {
        return;
    }
    Tracer tracer = {sink, context, .every_cell = form == TRACE_CELLS, .held.point = way->start};
    if (form == TRACE_SMOOTH && way->line) {
        for (uint32_t i = way->line_next; i < way->line->count; i++) {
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

static void measure_leg(void *context, const Vertex *vertex) {
    Measurer *measurer = context;
    const double cells =
        vertex->by_lift
            ? (double)frame_fare(measurer->frame, cell_at(measurer->at), cell_at(vertex->point)) / (double)COST_UNIT
            : point_distance(measurer->at, vertex->point);
    const double length = cells * frame_cell_size(measurer->frame);
    measurer->sum.length += vertex->by_lift ? 0 : length;
    measurer->sum.has_segments |= vertex->by_lift || !pace_equal(vertex->pace, (Pace){0, 0});
    measurer->at = vertex->point;
    if (measurer->speed > 0) {
        const double limit = pace_max_speed(vertex->pace, measurer->speed);
        measurer->sum.time_s += length / (limit > 0 ? fmin(limit, measurer->speed) : measurer->speed);
    }
}

WayMeasure way_measure(const Way *way, TraceForm form, double speed) {
    Measurer measurer = {.frame = way->frame, .speed = speed, .at = way->start};
    way_trace(way, form == TRACE_SMOOTH ? form : TRACE_WAYPOINTS, measure_leg, &measurer);
    return measurer.sum;
}
