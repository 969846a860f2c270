#include "tests/unit/track.h"

#include "tests/unit/suites.h"

typedef struct {
    Track *track;
    const Frame *frame;
} Reader;

static void add_stop(void *context, const Vertex *vertex) {
    const Reader *reader = context;
    Track *track = reader->track;
    const int32_t stride = reader->frame->stride;
    const int32_t level = (int32_t)floor((vertex->point.y + 0.5) / stride);
    REQUIRE(track->count < TRACK_MAX_STOPS, "the way has no end");
    track->paces[track->count] = vertex->pace;
    track->dots[track->count++] = (Dot){vertex->point.x, vertex->point.y - level * stride, level};
}

void track_read(Track *track, const Way *way, TraceForm form) {
    track->count = 0;
    way_trace(way, form, add_stop, &(Reader){track, way->frame});
}

void track_read_line(Track *track, const Line *line, const Frame *frame) {
    track->count = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        add_stop(&(Reader){track, frame}, &line->vertices[i]);
    }
}

void track_read_cells(Track *track, const Way *way) {
    Way bare = *way;
    if (way->path) {
        bare.joint = way->at;
        bare.last = path_end(way->path);
        bare.start = point_of(bare.joint);
        bare.goal = point_of(bare.last);
        bare.direct = false;
    }
    track_read(track, &bare, TRACE_CELLS);
}

bool track_ends_with(const Track *whole, const Track *rest) {
    bool same = rest->count <= whole->count;
    for (size_t back = 1; same && back <= rest->count; back++) {
        same = dot_distance(whole->dots[whole->count - back], rest->dots[rest->count - back]) == 0;
    }
    return same;
}

bool ways_look_alike(const Way *a, const Way *b) {
    static Track one;
    static Track other;
    bool same = a->status == b->status && place_equal(&a->goal_place, &b->goal_place) &&
                (!a->path || way_total(a) == way_total(b));
    for (TraceForm form = TRACE_WAYPOINTS; same && form <= TRACE_SMOOTH; form++) {
        track_read(&one, a, form);
        track_read(&other, b, form);
        same = one.count == other.count && track_ends_with(&one, &other);
        for (size_t i = 1; same && i < one.count; i++) {
            same = pace_equal(one.paces[i], other.paces[i]);
        }
    }
    return same;
}
