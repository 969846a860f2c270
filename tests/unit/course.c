#include "tests/unit/course.h"

#include "tests/unit/suites.h"

typedef struct {
    Course *course;
    const Frame *frame;
} Reader;

static void add_stop(void *context, const Vertex *vertex) {
    const Reader *reader = context;
    Course *course = reader->course;
    const int32_t stride = reader->frame->stride;
    const int32_t level = (int32_t)floor((vertex->point.y + 0.5) / stride);
    REQUIRE(course->count < COURSE_MAX_STOPS, "the way has no end");
    course->paces[course->count] = vertex->pace;
    course->dots[course->count++] = (Dot){vertex->point.x, vertex->point.y - level * stride, level};
}

void course_read(Course *course, const Way *way, TraceForm form) {
    course->count = 0;
    way_trace(way, form, add_stop, &(Reader){course, way->frame});
}

void course_read_cells(Course *course, const Way *way) {
    Way bare = *way;
    if (way->path) {
        bare.joint = way->at;
        bare.last = path_end(way->path);
        bare.start = point_of(bare.joint);
        bare.goal = point_of(bare.last);
        bare.direct = false;
    }
    course_read(course, &bare, TRACE_CELLS);
}

bool course_ends_with(const Course *whole, const Course *rest) {
    bool same = rest->count <= whole->count;
    for (size_t back = 1; same && back <= rest->count; back++) {
        same = dot_distance(whole->dots[whole->count - back], rest->dots[rest->count - back]) == 0;
    }
    return same;
}

bool ways_look_alike(const Way *a, const Way *b) {
    static Course one;
    static Course other;
    bool same = a->status == b->status && place_equal(&a->goal_place, &b->goal_place) &&
                (!a->path || way_total(a) == way_total(b));
    for (TraceForm form = TRACE_WAYPOINTS; same && form <= TRACE_SMOOTH; form++) {
        course_read(&one, a, form);
        course_read(&other, b, form);
        same = one.count == other.count && course_ends_with(&one, &other);
        for (size_t i = 1; same && i < one.count; i++) {
            same = pace_equal(one.paces[i], other.paces[i]);
        }
    }
    return same;
}
