#include "api/ros_path.h"

#define SPACING_M 0.05
#define HEADER "{\"header\":{\"frame_id\":\"map\"},"

enum { POSE_BYTES = 160, MOST_POSES = 1000000, DECIMALS = 9 };

typedef struct {
    Buffer *out;
    const Way *way;
    Place at; /* with the heading that it was reached in */
    bool begun, ended;
} Writer;

static void write_pose(Buffer *out, double x, double y, double yaw) {
    buffer_add_text(out, HEADER "\"pose\":{\"position\":{\"x\":");
    buffer_add_decimal(out, x, DECIMALS);
    buffer_add_text(out, ",\"y\":");
    buffer_add_decimal(out, y, DECIMALS);
    buffer_add_text(out, ",\"z\":0},\"orientation\":{\"x\":0,\"y\":0,\"z\":");
    buffer_add_decimal(out, sin(yaw / 2), DECIMALS);
    buffer_add_text(out, ",\"w\":");
    buffer_add_decimal(out, cos(yaw / 2), DECIMALS);
    buffer_add_text(out, "}}}");
}

static void write_leg(void *context, const Vertex *vertex) {
    Writer *writer = context;
    writer->ended |= vertex->by_lift;
    if (writer->ended) {
        return;
    }
    const Place from = writer->at;
    const Frame *frame = writer->way->frame;
    writer->at = frame->graph ? (Place){.x = vertex->point.x, .y = vertex->point.y}
                              : frame_place(frame, vertex->point, PLACE_POSE);
    const Point along = {writer->at.x - from.x, writer->at.y - from.y};
    writer->at.yaw = writer->begun && hypot(along.x, along.y) > 0 ? atan2(along.y, along.x) : from.yaw;
    const size_t pieces = writer->begun ? (size_t)ceil(hypot(along.x, along.y) / SPACING_M - 1e-6) : 0;
    for (size_t i = 0; i < pieces; i++) {
        const double share = (double)i / (double)pieces;
        write_pose(writer->out, from.x + along.x * share, from.y + along.y * share, writer->at.yaw);
        buffer_add_text(writer->out, ",");
    }
    writer->begun = true;
}

typedef struct {
    Point at;
    double cell_size, poses;
} Counter;

static void count_leg(void *context, const Vertex *vertex) {
    Counter *counter = context;
    counter->poses +=
        vertex->by_lift ? 0 : 1 + point_distance(counter->at, vertex->point) * counter->cell_size / SPACING_M;
    counter->at = vertex->point;
}

/* By its line, since a graph's lengths are free of that. */
static double pose_count(const Route *route) {
    Counter counter = {route->way.start, frame_cell_size(route->way.frame), 0};
    way_trace(&route->way, TRACE_WAYPOINTS, count_leg, &counter);
    return counter.poses;
}

bool ros_path_write(Buffer *out, const Route *route, TraceForm form, Problem *problem) {
    const Release *release = route->trip.release;
    Way released = route->way;
    released.left_out = release ? release->holding.itinerary->count - 1 - release->holding.end : 0;
    const Way *way = &released;
    if (!frame_has_metres(way->frame)) {
        return problem_set(problem, PROBLEM_WRONG_UNITS,
                           "?as=ros_path is in metres, but the map has no resolution. Upload it with one.");
    }
    if (pose_count(route) > MOST_POSES) {
        return problem_set(problem, PROBLEM_TOO_LARGE, "The path would have over %d poses. Ask for its waypoints.",
                           MOST_POSES);
    }
    Writer writer = {.out = out, .way = way, .at.yaw = route->trip.position.yaw};
    buffer_add_text(out, HEADER "\"poses\":[");
    way_trace(way, form == TRACE_SMOOTH ? form : TRACE_WAYPOINTS, write_leg, &writer);
    if (writer.begun) {
        const bool faces_goal = !writer.ended && !way->left_out && way_has_cost(way) && way->goal_place.has_yaw;
        write_pose(out, writer.at.x, writer.at.y, faces_goal ? way->goal_place.yaw : writer.at.yaw);
    }
    buffer_add_text(out, "]}");
    return true;
}

size_t ros_path_size(const Route *route) {
    const double poses = pose_count(route);
    return frame_has_metres(route->way.frame) && poses <= MOST_POSES ? (size_t)poses * POSE_BYTES : 0;
}
