#include "api/order/order.h"

#include "api/json_body.h"
#include "api/order/curve.h"
#include "api/order/draft.h"
#include "planner/fleet/lane_way.h"

#include <inttypes.h>
#include <stdio.h>

/* A part's tree takes several times its text. */
enum { LEG_BYTES = 4096, ID_BYTES = 2 * NAME_MAX_LENGTH };

typedef struct {
    OrderDraft draft;
    const Route *route;
    const Id *map;
    Vertex held; /* on a grid: the waypoint that is not added yet, since the last one is special */
    size_t waypoints;
    Place previous;
    uint32_t skipped; /* the steps before the node that an update begins with */
    bool lacks_speed; /* a limit is a share of the vehicle's speed, which is not known */
} Writer;

typedef struct {
    char text[ID_BYTES];
} Label;

/* A graph's level has its own name. Otherwise each floor of several is numbered after the map. */
static Label map_id_of(const Writer *writer, uint32_t floor) {
    const Frame *frame = writer->route->way.frame;
    const char *given = writer->draft.header->map_id.text;
    const char *level = frame->graph ? graph_words(frame->graph, frame->graph->levels.names[floor]) : "";
    const bool numbered = frame_levels(frame) > 1 && (*given || !*level);
    Label label;
    snprintf(label.text, sizeof label.text, "%s", *given ? given : *level ? level : writer->map->text);
    if (numbered) {
        snprintf(label.text + strlen(label.text), sizeof label.text - strlen(label.text), "-%u", floor);
    }
    return label;
}

/* A place that the map does not name has the same id in every order. */
static Label id_of(const Place *place) {
    Label label;
    snprintf(label.text, sizeof label.text, "%.3f_%.3f_%u", place->x, place->y, place->floor);
    return label;
}

/* A vehicle takes an order only if it is near enough to the first node. */
static json_t *add_node(Writer *writer, const char *id, const Place *place) {
    const Route *route = writer->route;
    const Frame *frame = route->way.frame;
    double deviation = 0;
    if (!json_array_size(writer->draft.nodes) && !writer->skipped) {
        const Place *position = &route->trip.position;
        const double off = frame->graph ? point_distance(place_metres(position), place_metres(place)) : 0;
        const double tolerance = vehicle_tolerance(&route->trip.vehicle, frame) * frame_cell_size(frame);
        deviation = off > tolerance ? off + tolerance : tolerance;
    }
    const Label map_id = map_id_of(writer, place->floor);
    return order_add_node(&writer->draft,
                          &(OrderNode){id, map_id.text, place_metres(place), place->has_yaw, place->yaw, deviation});
}

static double limit_of(Writer *writer, Pace pace) {
    const double speed = writer->route->trip.vehicle.numbers[VEHICLE_SPEED];
    writer->lacks_speed |= speed == 0 && pace.percent && pace.percent < 100;
    return pace_max_speed(pace, speed);
}

static void add_waypoint(Writer *writer, bool is_last) {
    const Route *route = writer->route;
    const Place *given = is_last ? &route->way.goal_place : writer->waypoints == 1 ? &route->trip.position : NULL;
    Place place = frame_place(route->way.frame, writer->held.point, PLACE_POSE);
    place.x = round(place.x * 1e6) / 1e6;
    place.y = round(place.y * 1e6) / 1e6;
    /* Under traffic a place must have the same id when it is no longer an end. */
    place = given && given->form == PLACE_POSE && route->trip.in_metres && !route->trip.release ? *given : place;
    place.has_yaw = is_last && given->has_yaw;
    place.yaw = is_last ? given->yaw : 0;
    const Label id = id_of(&place);
    if (writer->waypoints > 1) {
        char edge_id[2 * ID_BYTES];
        snprintf(edge_id, sizeof edge_id, "%s-%s", id_of(&writer->previous).text, id.text);
        const double length =
            writer->held.by_lift ? 0 : point_distance(place_metres(&writer->previous), place_metres(&place));
        order_add_edge(&writer->draft,
                       &(OrderEdge){.id = edge_id, .length = length, .max_speed = limit_of(writer, writer->held.pace)});
    }
    json_t *actions = add_node(writer, id.text, &place);
    if (is_last && route->trip.errand) {
        order_add_action(&writer->draft, actions, NULL, route->trip.errand);
    }
    writer->previous = place;
}

static void take_waypoint(void *context, const Vertex *vertex) {
    Writer *writer = context;
    if (writer->waypoints) {
        add_waypoint(writer, false);
    }
    writer->held = *vertex;
    writer->waypoints++;
}

/* With a node for each place, since the base may come to end at any. */
static void add_itinerary(Writer *writer) {
    const Way *way = &writer->route->way;
    const Holding *holding = &writer->route->trip.release->holding;
    for (uint32_t i = holding->at + writer->skipped; i < holding->itinerary->count; i++) {
        Vertex vertex = way->line->vertices[i];
        vertex.point = holding_stop(holding, i)->point;
        take_waypoint(writer, &vertex);
    }
    add_waypoint(writer, way_has_cost(way));
}

static uint64_t type_of(const Route *route) {
    return graph_type_bit(route->way.frame->graph, &route->trip.vehicle.type);
}

/* The goal's own action comes last. */
static void add_actions(Writer *writer, json_t *actions, Span rules, const Rule *chosen) {
    const Graph *graph = writer->route->way.frame->graph;
    for (uint32_t i = rules.first; i < rules.first + rules.count; i++) {
        if (&graph->rules[i] != chosen && rule_binds(&graph->rules[i], type_of(writer->route))) {
            order_add_action(&writer->draft, actions, graph_words(graph, graph->rules[i].json), NULL);
        }
    }
    if (chosen) {
        order_add_action(&writer->draft, actions, graph_words(graph, chosen->json), writer->route->trip.errand);
    }
}

static void add_stop(Writer *writer, uint32_t leg) {
    const Route *route = writer->route;
    const Way *way = &route->way;
    const Graph *graph = way->frame->graph;
    const uint32_t index = trail_node(way->trail, graph, leg);
    const GraphNode *node = &graph->nodes[index];
    const bool is_goal = leg == way->trail->count && way_has_cost(way);
    const Bearing facing = graph_node_facing(graph, index, type_of(route));
    Place place = is_goal ? way->goal_place : node->place;
    if (facing != BEARING_ANY) {
        place.has_yaw = true;
        place.yaw = bearing_angle(facing);
    }
    add_actions(writer, add_node(writer, graph_words(graph, node->name), &place), node->rules,
                is_goal ? trip_goal_action(&route->trip, graph, index) : NULL);
}

/* A vehicle between two nodes gets a first node of its own. On a curve, that is where the rest of it begins. */
static void add_start(Writer *writer, const GraphEdge *edge, json_t *segment) {
    const Way *way = &writer->route->way;
    const Release *release = writer->route->trip.release;
    Point start = release ? release->holding.here.point : way->start;
    if (edge->curve.count) {
        const LanePoint at = edge_nearest_point(way->frame->graph, edge, start);
        const Point *piece = &way->frame->graph->curves[edge->curve.first + at.next - 1];
        const double share =
            point_distance(piece[0], at.point) / fmax(point_distance(piece[0], piece[1]), POINT_EPSILON);

        writer->draft.failed |=
            !curve_cut(json_object_get(segment, "trajectory"), (double)(at.next - 1) + share, &start);
    }
    const Place place = {.x = start.x, .y = start.y, .form = PLACE_POSE, .floor = writer->route->trip.position.floor};
    add_node(writer, id_of(&place).text, &place);
}

static void add_leg(Writer *writer, uint32_t leg) {
    const Way *way = &writer->route->way;
    const Graph *graph = way->frame->graph;
    const GraphEdge *edge = trail_edge(way->trail, graph, leg);
    json_t *text = json_sprintf("{%s}", graph_words(graph, edge->segment_json));
    json_t *segment = text ? json_read_own(json_string_value(text)) : NULL;
    if (!segment) {
        writer->draft.failed = true;
    } else if (leg == way->next && way->footing.node == GRAPH_NONE) {
        add_start(writer, edge, segment);
    }
    OrderEdge part = {.id = graph_words(graph, edge->name),
                      .length = lane_way_leg_length(way, leg),
                      .max_speed = limit_of(writer, way->trail->legs[leg].pace),
                      .segment = segment};
    part.has_orientation = stance_orientation(graph, &graph->stances[way->trail->legs[leg].stance], &part.orientation);
    add_actions(writer, order_add_edge(&writer->draft, &part), edge->rules, NULL);
    json_decref(segment);
    json_decref(text);
}

static void add_trail(Writer *writer) {
    const Way *way = &writer->route->way;
    if (way->footing.node != GRAPH_NONE || writer->skipped) {
        add_stop(writer, way->next + writer->skipped);
    }
    for (uint32_t leg = way->next + writer->skipped; leg < way->trail->count; leg++) {
        add_leg(writer, leg);
        add_stop(writer, leg + 1);
    }
}

/* The base is the release, from where an update says that the last one ended. */
static bool find_base(Writer *writer, Problem *problem) {
    const Route *route = writer->route;
    const OrderHeader *header = writer->draft.header;
    if (!route->trip.release) {
        return !header->has_from_step ||
               problem_set(problem, PROBLEM_TRAFFIC_CONFLICT,
                           "Without traffic an order is all base, and has no updates. Cancel it, and send a new one.");
    }
    const Holding *holding = &route->trip.release->holding;
    const uint64_t first = header->has_from_step ? header->from_step : holding->step;
    const uint64_t last = holding->step + holding_steps(holding);
    if (holding->must_stop) {
        return problem_set(problem, PROBLEM_TRAFFIC_CONFLICT,
                           "Session \"%s\" must stop. Cancel its order, report stopped, and ask for a new one.",
                           route->session.text);
    }
    if (first < holding->step || first > last) {
        return problem_set(problem, PROBLEM_TRAFFIC_CONFLICT,
                           "?from_step is %" PRIu64 ", but the release runs from step %" PRIu64 " to %" PRIu64
                           ". Cancel the order, report stopped, and ask for a new one.",
                           first, holding->step, last);
    }
    writer->skipped = (uint32_t)(first - holding->step);
    writer->draft.first_sequence = 2 * (json_int_t)(first - holding->first_step);
    writer->draft.base_parts = 2 * (json_int_t)(last - first) + 1;
    return true;
}

void order_write(Call *call, const Route *route) {
    const Way *way = &route->way;
    if (!frame_has_metres(way->frame)) {
        problem_set(&call->problem, PROBLEM_WRONG_UNITS,
                    "?as=vda5050 is in metres, but the map has no resolution. Upload it with one.");
        return;
    }
    if (!way_is_found(way)) {
        problem_set(&call->problem, PROBLEM_NO_ROUTE,
                    "Session \"%s\" has no route to drive (%s). Ask again when its status is ok.", route->session.text,
                    way_status_name(way->status));
        return;
    }
    Writer writer = {.draft = order_draft(&call->query.order), .route = route, .map = &call->map};
    if (!find_base(&writer, &call->problem)) {
        json_decref(order_finish(&writer.draft, 0));
        return;
    }
    if (way->trail) {
        add_trail(&writer);
    } else if (route->trip.release) {
        add_itinerary(&writer);
    } else {
        way_trace(way, call->query.style.form == TRACE_SMOOTH ? TRACE_SMOOTH : TRACE_WAYPOINTS, take_waypoint, &writer);
        add_waypoint(&writer, true);
    }
    json_t *order = order_finish(&writer.draft, call->command.now_ms);
    if (writer.lacks_speed) {
        problem_set(&call->problem, PROBLEM_MISSING_KEY,
                    "The route has a speed limit in per cent, and an order needs it in m/s. Give the vehicle's speed.");
    } else if (order) {
        buffer_add_value(&call->reply.body, order);
        buffer_add_text(&call->reply.body, "\n");
    } else {
        problem_no_memory(&call->problem);
    }
    json_decref(order);
}

size_t order_size(const Route *route) {
    const Way *way = &route->way;
    return LEG_BYTES * (1 + (way->path      ? way->path->count - way->next
                             : way->is_free ? way->line->count
                                            : way_steps(way)));
}
