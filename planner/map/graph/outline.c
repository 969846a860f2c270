#include "planner/map/graph/outline.h"

#define TOUCH_M 1e-6

static bool add_between(const Graph *graph, uint32_t from, uint32_t to, Areas *areas) {
    const uint32_t rank = graph->nodes[from].rank;
    for (const Link *link = links_begin(&graph->out, rank); link < links_end(&graph->out, rank); link++) {
        if (link->rank == graph->nodes[to].rank && !areas_add(areas, rect_of(edge_cell(graph, link->edge)))) {
            return false;
        }
    }
    return true;
}

Status outline_name_elements(const Where *where, const Graph *graph, Areas *areas) {
    const Place *places = where->places;
    const size_t before = areas->count;
    bool whole = true;
    if (where->shape == SHAPE_EDGE_ID) {
        const Span found = graph_find_edges(graph, where->stations->text);
        for (uint32_t i = found.first; whole && i < found.first + found.count; i++) {
            whole = areas_add(areas, rect_of(edge_cell(graph, graph->by_name[i])));
        }
    } else if (shape_joins_nodes(where->shape)) {
        const bool both_ways = where->shape == SHAPE_LANE && places[0].node != places[1].node;
        whole = add_between(graph, places[0].node, places[1].node, areas) &&
                (!both_ways || add_between(graph, places[1].node, places[0].node, areas));
    } else {
        for (size_t i = 0; whole && !shape_is_outline(where->shape) && i < where->count; i++) {
            whole = places[i].form != PLACE_NODE || areas_add(areas, rect_of(element_cell(places[i].node)));
        }
        return whole ? STATUS_OK : STATUS_NO_MEMORY;
    }
    return !whole ? STATUS_NO_MEMORY : areas->count > before ? STATUS_OK : STATUS_NO_EDGE;
}

static bool is_in_shape(const Where *where, size_t index) {
    return shape_is_outline(where->shape) || where->places[index].form == PLACE_POSE;
}

Box outline_box(const Where *where) {
    Box box = BOX_EMPTY;
    for (size_t i = 0; i < where->count; i++) {
        box = is_in_shape(where, i) ? box_union(box, box_around(place_metres(&where->places[i]), TOUCH_M)) : box;
    }
    return box;
}

size_t outline_corner_count(const Where *where) {
    return where->shape == SHAPE_RECT ? 4 : where->count;
}

Point outline_corner(const Where *where, size_t index) {
    const Place *places = where->places;
    index %= outline_corner_count(where);
    return where->shape == SHAPE_RECT ? (Point){places[index / 2].x, places[(index + 1) / 2 % 2].y}
                                      : place_metres(&places[index]);
}

/* From a segment to a rect or a polygon, with all that it winds round. */
static double distance_to_outline(const Where *where, Point a, Point b) {
    double least = INFINITY;
    int winding = 0;
    for (size_t i = 0; i < outline_corner_count(where); i++) {
        const Point c = outline_corner(where, i);
        const Point d = outline_corner(where, i + 1);
        const int upwards = (d.y > a.y) - (c.y > a.y);
        winding += upwards * side_of(c, d, a) > 0 ? upwards : 0;
        least = fmin(least, segments_distance(a, b, c, d));
    }
    return winding ? 0 : least;
}

static double distance_to(const Where *where, uint32_t level, Point a, Point b) {
    if (shape_is_outline(where->shape)) {
        return where->places->floor == level ? distance_to_outline(where, a, b) : INFINITY;
    }
    double least = INFINITY;
    for (size_t i = 0; i < where->count; i++) {
        if (is_in_shape(where, i) && where->places[i].floor == level) {
            least = fmin(least, segment_distance(a, b, place_metres(&where->places[i])));
        }
    }
    return least;
}

/* A node is a line of no length. */
typedef struct {
    Point ends[2];
    const Point *points;
    size_t count;
    uint32_t levels[2];
} ElementLine;

static void trace_element(const Graph *graph, uint32_t element, ElementLine *line) {
    const GraphEdge own = {.from = element, .to = element};
    const GraphEdge *edge = element < graph->node_count ? &own : &graph->edges[element - graph->node_count];
    line->points = graph_edge_line(graph, edge, line->ends, &line->count);
    line->levels[0] = graph->nodes[edge->from].place.floor;
    line->levels[1] = graph->nodes[edge->to].place.floor;
}

bool outline_touches(const Where *where, uint32_t level, Point a, Point b, double radius) {
    const double distance = distance_to(where, level, a, b);
    return distance <= TOUCH_M || distance < radius - TOUCH_M;
}

bool outline_binds(const Where *where, const Graph *graph, uint32_t element, double radius) {
    ElementLine line;
    trace_element(graph, element, &line);
    for (size_t end = 0; end <= (line.levels[0] != line.levels[1]); end++) {
        for (size_t i = 1; i < line.count; i++) {
            if (outline_touches(where, line.levels[end], line.points[i - 1], line.points[i], radius)) {
                return true;
            }
        }
    }
    return false;
}

static bool holds_segment(const Where *where, uint32_t level, Point a, Point b) {
    bool holds = true;
    for (int half = 0; holds && half <= 2; half++) {
        const Point point = point_between(a, b, half / 2.0);
        holds = distance_to(where, level, point, point) <= TOUCH_M;
    }
    for (size_t i = 0; holds && shape_is_outline(where->shape) && i < outline_corner_count(where); i++) {
        const Point c = outline_corner(where, i);
        const Point d = outline_corner(where, i + 1);
        holds = !segments_cross(a, b, c, d) || nearest_ends(a, b, c, d) <= TOUCH_M;
    }
    return holds && (shape_is_outline(where->shape) || point_distance(a, b) <= TOUCH_M);
}

bool outline_holds(const Where *where, const Where *other) {
    bool holds = true;
    for (size_t i = 0; holds && i < outline_corner_count(other); i++) {
        holds = holds_segment(where, other->places->floor, outline_corner(other, i), outline_corner(other, i + 1));
    }
    return holds;
}

bool outline_holds_element(const Where *where, const Graph *graph, uint32_t element) {
    ElementLine line;
    trace_element(graph, element, &line);
    bool holds = line.levels[0] == line.levels[1];
    for (size_t i = 1; holds && i < line.count; i++) {
        holds = holds_segment(where, line.levels[0], line.points[i - 1], line.points[i]);
    }
    return holds;
}

bool outline_is_within(const Where *where, uint32_t level, Point centre, double radius) {
    bool within = where->places->floor == level;
    for (size_t i = 0; within && i < outline_corner_count(where); i++) {
        within = point_distance(outline_corner(where, i), centre) <= radius + TOUCH_M;
    }
    return within;
}
