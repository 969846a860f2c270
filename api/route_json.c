#include "api/route_json.h"

#include "api/pace_json.h"
#include "api/place_json.h"
#include "api/trail_json.h"
#include "api/trip_json.h"

enum { CELL_BYTES = 16, POSE_BYTES = 40, ROUTE_BYTES = 256 };

typedef struct {
    const char *status, *reason;
} StatusName;

static const StatusName STATUS_NAMES[] = {
    [WAY_UNPLANNED] = {"unplanned", "out_of_memory"},
    [WAY_OK] = {"ok", NULL},
    [WAY_ARRIVED] = {"arrived", NULL},
    [WAY_PARKED] = {"parked", NULL},
    [WAY_START_BLOCKED] = {"no_path", "start_blocked"},
    [WAY_GOAL_BLOCKED] = {"no_path", "goal_blocked"},
    [WAY_UNREACHABLE] = {"no_path", "unreachable"},
    [WAY_OFF_ROUTE] = {"off_route", NULL},
    [WAY_TIMEOUT] = {"timeout", NULL},
    [WAY_PARTIAL] = {"partial", NULL},
};

static const StatusName PLIGHT_NAMES[] = {
    [PLIGHT_STOP] = {"stop", NULL},
    [PLIGHT_SILENT] = {"silent", NULL},
    [PLIGHT_BEHIND_PARKED] = {"stuck", "parked_vehicle"},
    [PLIGHT_BEHIND_HELD] = {"stuck", "held_vehicle"},
    [PLIGHT_BEHIND_SILENT] = {"stuck", "silent_vehicle"},
    [PLIGHT_NO_ROOM] = {"stuck", "no_room"},
};

const char *way_status_name(WayStatus status) {
    return STATUS_NAMES[status].reason ? STATUS_NAMES[status].reason : STATUS_NAMES[status].status;
}

static double speed_of(const Route *route) {
    return route->trip.vehicle.numbers[VEHICLE_SPEED];
}

static void write_between_cells(Buffer *out, const Frame *frame, Point point) {
    const uint32_t floor = frame_floor_of(frame, cell_at(point).y);
    buffer_add_text(out, "[");
    buffer_add_real(out, point.x);
    buffer_add_text(out, ",");
    buffer_add_real(out, point.y - (double)floor * frame->stride);
    if (frame->floor_count > 1) {
        buffer_add_text(out, ",");
        buffer_add_number(out, floor);
    }
    buffer_add_text(out, "]");
}

/* In the form of the session's start. A pose that the client gave comes back with the very same numbers. */
static void write_point(Buffer *out, const Route *route, Point point, const Place *given) {
    const Frame *frame = route->way.frame;
    if (route->trip.in_metres && given && given->form == PLACE_POSE) {
        Place pose = *given;
        pose.has_floor = frame->floor_count > 1;
        place_write(out, &pose, NULL);
    } else if (route->way.is_free && !route->trip.in_metres) {
        write_between_cells(out, frame, point);
    } else {
        const Place place = frame_place(frame, point, route->trip.in_metres ? PLACE_POSE : PLACE_CELL);
        place_write_rounded(out, &place);
    }
}

typedef struct {
    Buffer *out;
    const Route *route;
    size_t count;
    Point previous;
} PathWriter;

static void write_vertex(const PathWriter *writer, Point point) {
    const Route *route = writer->route;
    const Place *given = point_equal(point, route->way.start)  ? &route->trip.position
                         : point_equal(point, route->way.goal) ? &route->way.goal_place
                                                               : NULL;
    write_point(writer->out, route, point, given);
}

static void write_waypoint(void *context, const Vertex *vertex) {
    PathWriter *writer = context;
    buffer_add(writer->out, ",", writer->count++ > 0);
    write_vertex(writer, vertex->point);
}

static void write_segment(void *context, const Vertex *vertex) {
    PathWriter *writer = context;
    Buffer *out = writer->out;
    if (writer->count++) {
        buffer_add_text(out, writer->count > 2 ? ",{\"from\":" : "{\"from\":");
        write_vertex(writer, writer->previous);
        buffer_add_text(out, ",\"to\":");
        write_vertex(writer, vertex->point);
        if (vertex->by_lift) {
            buffer_add_text(out, ",\"lift\":true");
        } else {
            pace_write(out, vertex->pace, speed_of(writer->route));
        }
        buffer_add_text(out, "}");
    }
    writer->previous = vertex->point;
}

static void write_trace(Buffer *out, const Route *route, TraceForm form, const char *opening, VertexSink *sink) {
    buffer_add_text(out, opening);
    way_trace(&route->way, form, sink, &(PathWriter){.out = out, .route = route});
    buffer_add_text(out, "]");
}

static void write_head(Buffer *out, const Route *route) {
    buffer_add_text(out, "{\"session\":\"");
    buffer_add_text(out, route->session.text);
    buffer_add_text(out, "\",\"revision\":");
    buffer_add_number(out, route->revision);
    buffer_add_text(out, ",\"map_version\":");
    buffer_add_number(out, route->map_version);
    if (route->trip.has_seq) {
        buffer_add_text(out, ",\"seq\":");
        buffer_add_number(out, (uint64_t)route->trip.seq);
    }
}

static void write_position(Buffer *out, const Route *route) {
    buffer_add_text(out, ",\"position\":");
    if (route->way.frame->graph) {
        place_write(out, &route->trip.position, &route->trip.node);
    } else {
        write_point(out, route, route->way.start, &route->trip.position);
    }
}

static void write_goal(Buffer *out, const Route *route, const Place *goal) {
    if (!route->trip.has_goal) {
        buffer_add_text(out, ",\"goal\":null");
        return;
    }
    buffer_add_text(out, ",\"goal\":");
    if (route->way.frame->graph) {
        place_write_on(out, route->way.frame, goal, &route->trip.station);
    } else {
        write_point(out, route, trip_point(&route->trip, route->way.frame, goal), goal);
    }
    if (route->trip.goal.form == PLACE_STATION) {
        buffer_add_text(out, ",\"station\":");
        place_write(out, &route->trip.goal, &route->trip.station);
    }
    errand_write(out, route->trip.errand);
}

static void write_figure(Buffer *out, const Route *route, const char *key, double figure) {
    buffer_add_text(out, key);
    if (way_has_cost(&route->way)) {
        buffer_add_decimal(out, figure, DECIMALS);
    } else {
        buffer_add_text(out, "null");
    }
}

static WayMeasure write_figures(Buffer *out, const Route *route, TraceForm form) {
    const Way *way = &route->way;
    const WayMeasure measure = way_measure(way, form, speed_of(route));
    write_figure(out, route, ",\"cost\":", (double)way_total(way) / frame_cost_unit(way->frame));
    write_figure(out, route, ",\"length\":", measure.length);
    if (speed_of(route) > 0) {
        write_figure(out, route, ",\"eta_s\":", measure.time_s);
    }
    return measure;
}

void effort_write(Buffer *out, const RouteStats *stats) {
    buffer_add_text(out, "\"expanded\":");
    buffer_add_number(out, stats->expanded);
    buffer_add_text(out, ",\"time_us\":");
    buffer_add_number(out, (stats->time_ns + 999) / 1000);
}

void stats_write(Buffer *out, const RouteStats *stats) {
    buffer_add_text(out, ",\"stats\":{");
    effort_write(out, stats);
    buffer_add_text(out, ",\"memory_bytes\":");
    buffer_add_number(out, stats->memory_bytes);
    static const char *const METHODS[] = {"", ",\"search\":\"jumps\"", ",\"search\":\"fresh\"",
                                          ",\"search\":\"repair\""};
    buffer_add_text(out, METHODS[stats->method]);
}

void route_write_way(Buffer *out, const Route *route, RouteStyle style, const Place *aim) {
    const Release *release = route->trip.release;
    const StatusName *name =
        release && release->plight ? &PLIGHT_NAMES[release->plight] : &STATUS_NAMES[route->way.status];
    buffer_add_text(out, ",\"status\":\"");
    buffer_add_text(out, name->status);
    if (name->reason) {
        buffer_add_text(out, "\",\"reason\":\"");
        buffer_add_text(out, name->reason);
    }
    buffer_add_text(out, "\"");
    write_position(out, route);
    write_goal(out, route, aim ? aim : &route->way.goal_place);
    const WayMeasure measure = write_figures(out, route, style.form);
    if (!style.no_path && route->way.frame->graph) {
        trail_write(out, route, measure.has_segments);
    } else if (!style.no_path) {
        write_trace(out, route, style.form, ",\"path\":[", write_waypoint);
        if (measure.has_segments) {
            write_trace(out, route, style.form, ",\"segments\":[", write_segment);
        }
    }
}

static void write_names(Buffer *out, const char *opening, NameList names) {
    const char *name = names.text;
    buffer_add_text(out, opening);
    for (uint32_t i = 0; i < names.count; i++, name = name_after(name)) {
        buffer_add_text(out, i ? ",\"" : "\"");
        buffer_add_text(out, name);
        buffer_add_text(out, "\"");
    }
}

static void write_released(Buffer *out, const Route *route) {
    const Holding *holding = &route->trip.release->holding;
    const Way *way = &route->way;
    const Graph *graph = way->frame->graph;
    const GraphNode *node = graph && holding->here.element != STOP_NONE ? &graph->nodes[holding->here.element] : NULL;
    buffer_add_text(out, ",\"released\":[");
    const bool is_beside = stop_is_beside_node(graph, &holding->here);
    if (node && !is_beside) {
        buffer_add_text(out, graph_words(graph, node->name_json));
    } else if (graph) {
        place_write(out, &route->trip.position, &route->trip.node);
    } else {
        write_point(out, route, way->start, &route->trip.position);
    }
    if (node && is_beside && holding_steps(holding)) {
        buffer_add_format(out, ",%s", graph_words(graph, node->name_json));
    }
    for (uint32_t i = graph || !holding_steps(holding) ? holding->at + 1 : way->line_next; i <= holding->end; i++) {
        const Stop *stop = holding_stop(holding, i);
        buffer_add_text(out, ",");
        if (graph) {
            buffer_add_text(out, graph_words(graph, graph->nodes[stop->element].name_json));
        } else {
            write_vertex(&(PathWriter){.out = out, .route = route}, stop->point);
        }
    }
    buffer_add_text(out, "],\"step\":");
    buffer_add_number(out, holding->step);
}

static void write_release(Buffer *out, const Route *route) {
    const Release *release = route->trip.release;
    write_released(out, route);
    write_names(out, ",\"waiting_for\":[", release->waiting_for);
    write_names(out, "],\"gates\":[", release->gates);
    write_names(out, release->waiting_at.count ? "],\"waiting_at\":" : "],\"waiting_at\":null", release->waiting_at);
    buffer_add_text(out, release->is_silent ? ",\"silent\":true" : ",\"silent\":false");
    buffer_add_text(out, release->is_held ? ",\"hold\":true" : ",\"hold\":false");
}

void route_write(Buffer *out, const Route *route, RouteStyle style, bool ignored) {
    write_head(out, route);
    route_write_way(out, route, style, NULL);
    if (route->trip.release) {
        write_release(out, route);
    }
    if (style.vehicle) {
        vehicle_write(out, &route->trip.vehicle);
    }
    if (style.stats) {
        stats_write(out, &route->stats);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, ignored ? ",\"ignored\":true}" : "}");
}

void route_write_position(Buffer *out, const Route *route, RouteStyle style) {
    write_head(out, route);
    write_position(out, route);
    write_figures(out, route, style.form);
    if (route->trip.release) {
        write_released(out, route);
    }
    if (style.vehicle) {
        vehicle_write(out, &route->trip.vehicle);
    }
    buffer_add_text(out, "}");
}

size_t route_json_size(const Route *route, RouteStyle style) {
    const Way *way = &route->way;
    if (way->is_free) {
        return ROUTE_BYTES + (size_t)way->line->count * (style.no_path ? 1 : 4 * POSE_BYTES);
    }
    if (!way->path || style.no_path) {
        return ROUTE_BYTES + (style.no_path ? 0 : trail_json_size(way));
    }
    const size_t places = style.form == TRACE_CELLS ? way_steps(way) : way->path->count - way->next;
    const size_t copies = way->path->paces || way->frame->landing_count ? 4 : 1;
    return ROUTE_BYTES + places * copies * (route->trip.in_metres ? POSE_BYTES : CELL_BYTES);
}
