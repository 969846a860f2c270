#include "api/picture/graph_painter.h"

#include "api/picture/painter.h"
#include "planner/map/graph/outline.h"
#include "planner/map/polygon.h"
#include "planner/map/station.h"

/* In pixels. Each edge is drawn to the right of its line, so that the two ways of a lane show apart. */
#define LANE_PEN 1.0
#define CLOSED_PEN 1.8
#define ROUTE_PEN 2.0
#define HALO_PEN 5.0
#define LANE_OFFSET 2.0
#define ARROW_SIZE 5.0

/* In metres and in pixels. */
#define NODE_RADIUS_M 0.15
#define MOST_NODE_PEN 3.5

/* How far along an edge its arrow is. */
#define ARROW_SHARE 0.6

static Point in_pixels(const GraphView *view, Point metres) {
    return (Point){(metres.x - view->origin.x) * view->scale, (metres.y - view->origin.y) * view->scale};
}

static Box shown_box(const GraphView *view) {
    const Point origin = view->origin;
    const Box box = {origin.x, origin.y, origin.x + view->canvas.width / view->scale,
                     origin.y + view->canvas.height / view->scale};
    return box_grow(box, 1 / view->scale);
}

static void mark_place(const GraphView *view, const Place *place, Mark mark, Ink ink) {
    if (place->floor == view->level) {
        canvas_mark(&view->canvas, in_pixels(view, place_metres(place)), mark, ink);
    }
}

static void dot_place(const GraphView *view, const Place *place, double pen, Ink ink) {
    const Point at = in_pixels(view, place_metres(place));
    if (place->floor == view->level) {
        canvas_stroke(&view->canvas, at, at, pen, ink);
    }
}

/* A straight part of an edge, where it is drawn. */
typedef struct {
    Point from, to;
    Point way; /* of length 1, or zeros */
} Piece;

static Piece piece_between(const GraphView *view, Point from, Point to) {
    const double length = point_distance(from, to);
    const Point way = length > 0 ? (Point){(to.x - from.x) / length, (to.y - from.y) / length} : (Point){0, 0};
    const double offset = view->canvas.is_text ? 0 : fmin(LANE_OFFSET, NODE_RADIUS_M * view->scale) / view->scale;
    const Point right = {way.y * offset, -way.x * offset};
    return (Piece){in_pixels(view, (Point){from.x + right.x, from.y + right.y}),
                   in_pixels(view, (Point){to.x + right.x, to.y + right.y}), way};
}

/* One of four inks that follow `first`, each `step` radians on from the last. */
static Ink ink_along(Ink first, Point way, double step) {
    return (Ink)(first + (lround(atan2(way.y, way.x) / step) + 4) % 4);
}

/* From a point on it or beside it, or with NULL all of it. */
static void stroke_edge(const GraphView *view, const GraphEdge *edge, const Point *start, double pen, Ink ink) {
    Point ends[2];
    size_t count = 0;
    const Point *line = graph_edge_line(view->graph, edge, ends, &count);
    Point at = start ? *start : line[0];
    for (size_t i = start ? edge_nearest_point(view->graph, edge, at).next : 1;
         i < count && edge_is_on_level(view->graph, edge, view->level); at = line[i++]) {
        const Piece piece = piece_between(view, at, line[i]);
        canvas_stroke(&view->canvas, piece.from, piece.to, pen,
                      ink == INK_LANE ? ink_along(INK_LANE, piece.way, M_PI_4) : ink);
    }
}

static void stroke_element(const GraphView *view, uint32_t element, double pen, Ink ink) {
    const GraphEdge *edge = element_edge(view->graph, element);
    if (edge) {
        stroke_edge(view, edge, NULL, pen, ink);
    } else {
        dot_place(view, &view->graph->nodes[element].place,
                  pen + fmin(MOST_NODE_PEN - LANE_PEN, NODE_RADIUS_M * view->scale), ink);
    }
}

static bool is_one_way(const Graph *graph, const GraphEdge *edge) {
    const uint32_t from = graph->nodes[edge->from].rank;
    const uint32_t to = graph->nodes[edge->to].rank;
    /* Either end knows the way back, so the one with fewer edges is asked. */
    const bool by_start = links_end(&graph->in, from) - links_begin(&graph->in, from) <
                          links_end(&graph->out, to) - links_begin(&graph->out, to);
    const Adjacency *side = by_start ? &graph->in : &graph->out;
    const uint32_t asked = by_start ? from : to;
    for (const Link *link = links_begin(side, asked); link < links_end(side, asked); link++) {
        if (link->rank == (by_start ? to : from)) {
            return false;
        }
    }
    return true;
}

/* A letter cannot show both ways, so text has arrows only on lanes that are one-way. */
static void paint_arrow(const GraphView *view, const GraphEdge *edge) {
    const Canvas *canvas = &view->canvas;
    Point ends[2];
    size_t count = 0;
    const Point *line = graph_edge_line(view->graph, edge, ends, &count);
    const size_t middle = (size_t)(ARROW_SHARE * (double)(count - 1));
    const Piece piece = piece_between(view, line[middle], line[middle + 1]);
    const Point tip = point_between(piece.from, piece.to, ARROW_SHARE);
    const Point way = piece.way;
    const Ink ink = ink_along(INK_ARROW, way, M_PI_2);
    if (canvas->is_text && is_one_way(view->graph, edge)) {
        canvas_stroke(canvas, tip, tip, LANE_PEN, ink);
    }
    for (int side = -1; side <= 1 && !canvas->is_text && edge->length * view->scale > 4 * ARROW_SIZE; side += 2) {
        const Point wing = {way.x * 1.5 + way.y * side * 0.7, way.y * 1.5 - way.x * side * 0.7};
        canvas_stroke(canvas, tip, (Point){tip.x - wing.x * ARROW_SIZE, tip.y - wing.y * ARROW_SIZE}, LANE_PEN, ink);
    }
}

static void paint_element(const GraphView *view, const Grid *grid, uint32_t element) {
    const Graph *graph = view->graph;
    const GraphEdge *edge = element_edge(graph, element);
    const CellState state = grid_state(grid, element_cell(element));
    const Ink cost = ink_of_weight(state.cost ? state.cost : grid_uploaded_weight(grid, element_cell(element)));
    if (cost != INK_FLOOR) {
        stroke_element(view, element, HALO_PEN, cost);
    }
    if (cell_is_blocked(state)) {
        stroke_element(view, element, CLOSED_PEN, state.layout ? INK_WALL : INK_BLOCK);
    } else if (!(edge ? edge->types : graph->nodes[element].types)) {
        stroke_element(view, element, CLOSED_PEN, INK_KEEPOUT);
    } else if (!edge || cost == INK_FLOOR || !view->canvas.is_text) {
        stroke_element(view, element, LANE_PEN, edge ? INK_LANE : INK_NODE);
    }
    if (edge && edge_is_on_level(graph, edge, view->level)) {
        paint_arrow(view, edge);
    }
    if (edge && graph->nodes[edge->from].place.floor != graph->nodes[edge->to].place.floor) {
        mark_place(view, &graph->nodes[edge->from].place, MARK_TRIANGLE, INK_LIFT);
        mark_place(view, &graph->nodes[edge->to].place, MARK_TRIANGLE, INK_LIFT);
    }
}

/* As on a grid, with the pixels that it covers for its cells. */
static bool paint_outline(const GraphView *view, const Zone *zone) {
    Point corners[POLYGON_MAX_CORNERS];
    const size_t count = outline_corner_count(&zone->where);
    for (size_t i = 0; i < count; i++) {
        corners[i] = in_pixels(view, outline_corner(&zone->where, i));
    }
    Zone covered = {
        .rules = zone->rules, .bounds = view->canvas.part, .against = headings_against(zone->rules.one_way)};
    const bool whole = polygon_cover(corners, count, view->canvas.part, &covered.areas);
    if (whole && covered.areas.count) {
        paint_zone(&view->canvas, &covered, zone->rules.one_way);
    }
    free(covered.areas.areas);
    return whole;
}

static Ink ground_of(const ZoneRules *rules) {
    return rules->blocked                     ? INK_CLOSED
           : rules->weight                    ? ink_of_weight(rules->weight)
           : rules->max_speed > 0             ? INK_SLOW
           : headings_against(rules->one_way) ? INK_ONE_WAY
                                              : INK_FLOOR;
}

/* `closed` is the ink of what it closes to a vehicle of no width. */
static bool paint_graph_zone(const GraphView *view, const Zone *zone, Ink closed) {
    const Where *where = &zone->where;
    const bool blocked = zone->rules.blocked;
    for (size_t i = 0; i < zone->areas.count; i++) {
        const uint32_t element = cell_element((Cell){zone->areas.areas[i].x0, zone->areas.areas[i].y0});
        stroke_element(view, element, HALO_PEN, ground_of(&zone->rules));
        stroke_element(view, element, CLOSED_PEN, blocked ? closed : INK_FLOOR);
    }
    for (Nearby nearby = {.box = zone->box}; blocked && nearby_next(view->graph, &nearby);) {
        if (outline_binds(where, view->graph, nearby.element, 0)) {
            stroke_element(view, nearby.element, CLOSED_PEN, closed);
        }
    }
    if (shape_is_outline(where->shape)) {
        return where->places->floor != view->level || paint_outline(view, zone);
    }
    for (size_t i = 0; i < where->count; i++) {
        if (where->places[i].form == PLACE_POSE) {
            dot_place(view, &where->places[i], HALO_PEN, blocked ? closed : ground_of(&zone->rules));
        }
    }
    return true;
}

static bool paint_zones(const GraphView *view, const Grid *grid, GridRoster roster) {
    bool whole = true;
    for (size_t i = 0; whole && i < roster_count(grid->rosters[roster]); i++) {
        const Zone *zone = (const Zone *)grid->rosters[roster]->entries[i];
        whole = paint_graph_zone(view, zone,
                                 roster == ROSTER_ZONES ? INK_CLOSED_LANE
                                 : zone->rules.is_wall  ? INK_WALL
                                                        : INK_BLOCK);
    }
    return whole;
}

bool paint_graph(const GraphView *view, const Grid *grid, const Layer *sketch) {
    for (Nearby nearby = {.box = shown_box(view)}; nearby_next(view->graph, &nearby);) {
        const bool searched = sketch && layer_at(sketch, element_cell(nearby.element));
        if (searched) {
            stroke_element(view, nearby.element, CLOSED_PEN, INK_SEARCHED_NODE);
        }
        paint_element(view, grid, nearby.element);
    }
    for (size_t i = 0; i < roster_count(grid->rosters[ROSTER_STATIONS]); i++) {
        const Station *station = (const Station *)grid->rosters[ROSTER_STATIONS]->entries[i];
        for (size_t place = 0; place < station->count; place++) {
            mark_place(view, &station->places[place], MARK_SQUARE, INK_STATION);
        }
    }
    return paint_zones(view, grid, ROSTER_ZONES) && paint_zones(view, grid, ROSTER_AREAS);
}

void paint_graph_route(const GraphView *view, const Route *route) {
    const Way *way = &route->way;
    const Place *position = &route->trip.position;
    /* A route that memory left unplanned may be of an earlier graph. */
    if (!way->frame || way->frame->graph != view->graph) {
        return;
    }
    for (uint32_t leg = way->next; way->trail && leg < way->trail->count; leg++) {
        if (leg == way->next && way->ahead < 1) {
            stroke_edge(view, trail_edge(way->trail, view->graph, leg), &way->start, ROUTE_PEN, INK_ROUTE);
        } else {
            stroke_element(view, view->graph->node_count + way->trail->edges[leg], ROUTE_PEN, INK_ROUTE);
        }
    }
    if (route->trip.has_goal && way->goal_place.form != PLACE_STATION) {
        mark_place(view, &way->goal_place, MARK_DIAMOND, INK_GOAL);
    }
    if (position->floor == view->level) {
        const double radius = route->trip.vehicle.numbers[VEHICLE_RADIUS] * view->scale;
        canvas_ring(&view->canvas, in_pixels(view, place_metres(position)), radius, INK_BODY);
        mark_place(view, position, MARK_DISC, INK_VEHICLE);
    }
}
