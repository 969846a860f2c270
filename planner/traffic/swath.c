#include "planner/traffic/swath.h"

/* Bodies that only touch do not clash, whatever the rounding; points with no body clash where they meet. */
#define TOUCH 1e-7

static uint32_t lane_element(const Network *network, uint32_t link) {
    const Graph *graph = network->frame->graph;
    return graph && link != STOP_NONE ? graph->node_count + link : STOP_NONE;
}

static uint32_t element_under(const Network *network, const Stop *stop) {
    return stop->element == STOP_NONE ? lane_element(network, stop->link) : stop->element;
}

Swath swath_of_step(const Network *network, const Stop *from, const Stop *to, double radius) {
    const Graph *graph = network->frame->graph;
    return (Swath){from->point,
                   to->point,
                   radius,
                   {element_under(network, from), lane_element(network, to->link), element_under(network, to)},
                   {from->floor, to->floor},
                   graph && (graph->edges[to->link].curve.count || stop_is_beside_node(graph, from))};
}

Swath swath_at(const Network *network, const Stop *stop, double radius) {
    const uint32_t element = element_under(network, stop);
    return (Swath){stop->point, stop->point, radius, {element, STOP_NONE, element}, {stop->floor, stop->floor}, false};
}

Box swath_box(const Network *network, const Swath *swath) {
    const Box ends = box_union(box_around(swath->from, swath->radius), box_around(swath->to, swath->radius));
    return swath->is_curved ? box_union(ends, box_grow(element_box(network->frame->graph, swath->elements[SWATH_ALONG]),
                                                       swath->radius))
                            : ends;
}

/* It runs from the swath's start to the next point of the edge's line, and on along that. From a node, or from beside
 * one, that is the line's first. `next` counts from 1. */
static bool next_on_curve(const Graph *graph, const Swath *swath, Stroke *stroke) {
    const GraphEdge *edge = element_edge(graph, swath->elements[SWATH_ALONG]);
    Point ends[2];
    size_t count = 0;
    const Point *line = graph_edge_line(graph, edge, ends, &count);
    stroke->from = stroke->next ? stroke->to : swath->from;
    stroke->next =
        1 + (stroke->next                                       ? stroke->next
             : swath->elements[SWATH_START] < graph->node_count ? point_equal(*line, swath->from)
                                                                : edge_nearest_point(graph, edge, swath->from).next);
    stroke->to = stroke->next <= count ? line[stroke->next - 1] : swath->to;
    return stroke->next <= count;
}

bool swath_next_stroke(const Network *network, const Swath *swath, Stroke *stroke) {
    const Graph *graph = network->frame->graph;
    const bool changes_floor = swath->floors[0] != swath->floors[1];
    for (; stroke->part <= changes_floor; stroke->part++, stroke->next = 0) {
        stroke->floor = swath->floors[stroke->part];
        if (swath->is_curved ? next_on_curve(graph, swath, stroke) : !stroke->next++) {
            const bool is_ride = changes_floor && !graph;
            stroke->from = swath->is_curved ? stroke->from : is_ride && stroke->part ? swath->to : swath->from;
            stroke->to = swath->is_curved ? stroke->to : is_ride && !stroke->part ? swath->from : swath->to;
            return true;
        }
    }
    return false;
}

static inline double gap_along(double a, double b, double c, double d) {
    const double gap = (c < d ? c : d) - (a < b ? b : a);
    const double other = (a < b ? a : b) - (c < d ? d : c);
    return gap > 0 ? gap : other > 0 ? other : 0;
}

/* Exact, unless it is at least `most`. Lines along the axes are their own boxes. */
static inline double lines_apart(Point a, Point b, Point c, Point d, double most) {
    const Point gap = {gap_along(a.x, b.x, c.x, d.x), gap_along(a.y, b.y, c.y, d.y)};
    const double least = sqrt(gap.x * gap.x + gap.y * gap.y);
    const bool are_boxes = (a.x == b.x || a.y == b.y) && (c.x == d.x || c.y == d.y);
    return least >= most || are_boxes ? least : segments_distance(a, b, c, d);
}

static double swaths_apart(const Network *network, const Swath *a, const Swath *b, double most) {
    if (!a->is_curved && !b->is_curved && a->floors[0] == a->floors[1] && b->floors[0] == b->floors[1]) {
        return a->floors[0] == b->floors[0] ? lines_apart(a->from, a->to, b->from, b->to, most) : INFINITY;
    }
    double least = most;
    for (Stroke one = {0}; swath_next_stroke(network, a, &one);) {
        for (Stroke other = {0}; swath_next_stroke(network, b, &other);) {
            if (one.floor == other.floor) {
                least = fmin(least, lines_apart(one.from, one.to, other.from, other.to, least));
            }
        }
    }
    return least;
}

static bool is_member(const Network *network, uint32_t element, uint32_t fixture) {
    const Span own = network_memberships(network, element);
    for (uint32_t i = own.first; i < own.first + own.count; i++) {
        if (network->memberships[i] == fixture) {
            return true;
        }
    }
    return false;
}

bool swath_is_in_fixture(const Network *network, const Swath *swath, uint32_t fixture) {
    return is_member(network, swath->elements[SWATH_START], fixture) ||
           is_member(network, swath->elements[SWATH_ALONG], fixture) ||
           is_member(network, swath->elements[SWATH_END], fixture);
}

/* `held` is an element whose fixtures do not count, or STOP_NONE. */
static bool share_fixture(const Network *network, const Swath *a, const Swath *b, uint32_t held) {
    for (size_t i = 0; network->memberships && i < SWATH_ELEMENTS; i++) {
        const Span own = network_memberships(network, a->elements[i]);
        for (uint32_t k = own.first; k < own.first + own.count; k++) {
            const uint32_t fixture = network->memberships[k];
            if (fixture_admits_one(&network->fixtures.items[fixture]) && swath_is_in_fixture(network, b, fixture) &&
                !is_member(network, held, fixture)) {
                return true;
            }
        }
    }
    return false;
}

bool swaths_share_fixture(const Network *network, const Swath *a, const Swath *b) {
    return share_fixture(network, a, b, STOP_NONE);
}

static double room_needed(const Swath *a, const Swath *b) {
    const double room = a->radius + b->radius - TOUCH;
    return room > TOUCH ? room : TOUCH;
}

bool swaths_clash(const Network *network, const Swath *a, const Swath *b) {
    const double room = room_needed(a, b);
    return swaths_apart(network, a, b, room) < room || swaths_share_fixture(network, a, b);
}

bool swath_is_barred_by(const Network *network, const Swath *step, const Swath *other) {
    const double room = room_needed(step, other);
    const double least = swaths_apart(network, step, other, room);
    if (least < room) {
        const Swath start = {.from = step->from, .to = step->from, .floors = {step->floors[0], step->floors[0]}};
        const Swath end = {.from = step->to, .to = step->to, .floors = {step->floors[1], step->floors[1]}};
        const double before = swaths_apart(network, &start, other, room);
        if (before >= room || least < before - TOUCH || swaths_apart(network, &end, other, 2 * room) < before + TOUCH) {
            return true;
        }
    }
    return share_fixture(network, step, other, step->elements[SWATH_START]);
}
