#include "planner/traffic/floor_ground.h"

#include "planner/search/sight.h"
#include "planner/traffic/lattice.h"
#include "planner/traffic/view.h"

/* How many lines away a leg may join the lattice. */
enum { MOST_RINGS = 8 };

/* Rounding up keeps an estimate consistent. */
static Cost coarsened(const Network *network, Cost cost) {
    return cost >= COST_INFINITE ? COST_INFINITE : (cost + ((Cost)1 << network->cost_shift) - 1) >> network->cost_shift;
}

static Stop stop_on(const Network *network, Node node, uint32_t link) {
    const Frame *frame = network->frame;
    const Cell cell = network->cells[node];
    Stop stop = stop_between(point_of(cell), (uint8_t)frame_floor_of(frame, cell.y));
    stop.node = node;
    stop.link = link;
    stop.element = frame->landing_count ? frame_landing_at(frame, cell) : STOP_NONE;
    return stop;
}

static const View *view_of(const Space *space) {
    return (const View *)space;
}

static uint32_t list_rides(const View *view, Node node, EdgeSide side, Edge *edges) {
    const Network *network = view->network;
    const Cell cell = network->cells[node];
    uint32_t count = 0;
    for (Ride ride = {0}; frame_next_ride(network->frame, cell, &ride);) {
        const uint32_t link =
            lattice_ride(network, frame_landing_at(network->frame, side == EDGES_OUT ? ride.to : cell));
        edges[count] = (Edge){lattice_node_at(network, point_of(ride.to)), link, coarsened(network, ride.fare)};
        count += terrain_is_clear(view->terrain, cell) && terrain_is_clear(view->terrain, ride.to);
    }
    return count;
}

static uint32_t list_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const View *view = view_of(space);
    const Network *network = view->network;
    uint32_t count = 0;
    for (uint32_t heading = 0; heading < HEADING_STRAIGHT_COUNT; heading++) {
        const uint32_t out = lattice_link(node, heading);
        const Node other = network->heads[out];
        const uint32_t link =
            side == EDGES_OUT || other == STOP_NONE ? out : lattice_link(other, heading_opposite(heading));
        edges[count] = (Edge){other, link, view->tolls[link]};
        count += view->tolls[link] < COST_INFINITE;
    }
    return network->frame->landing_count ? count + list_rides(view, node, side, edges + count) : count;
}

static Cell place(const Space *space, Node node) {
    return view_of(space)->network->cells[node];
}

static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    (void)side;
    const Network *network = view_of(space)->network;
    const Cell cell = network->cells[node];
    return coarsened(network, network->frame->floor_count > 1
                                  ? frame_estimate(network->frame, beacon->place, cell, HEADING_STRAIGHT_COUNT)
                                  : cost_on_open_floor(beacon->place, cell, HEADING_STRAIGHT_COUNT));
}

static void focus(View *view) {
    const Network *network = view->network;
    view->ground.space = (Space){.last_node = network->node_count - 1,
                                 .max_degree = HEADING_STRAIGHT_COUNT + network->frame->most_rides,
                                 .edges = list_edges,
                                 .straight_on = never_straight,
                                 .estimate = estimate,
                                 .place = place};
}

static Span heads(const View *view, uint32_t link) {
    return (Span){view->network->heads[link], 1};
}

static Stop arrival(const View *view, Edge edge) {
    return stop_on(view->network, edge.node, edge.heading);
}

static bool is_on_floor(const Network *network, Node node, uint32_t floor) {
    return rect_contains(frame_floor_rect(network->frame, floor), network->cells[node]);
}

static Stop locate(const View *view, const Trip *trip) {
    const Network *network = view->network;
    const Point point = trip_point(trip, network->frame, &trip->position);
    const Rect lines = lattice_lines_in(network, box_around(point, 0), 1);
    Stop found = stop_between(point, trip->position.floor);
    double nearest = trip_tolerance(trip, network->frame) + POINT_EPSILON;
    for (int32_t y = lines.y0; y <= lines.y1; y++) {
        for (int32_t x = lines.x0; x <= lines.x1; x++) {
            const Node node = lattice_node(network, (uint32_t)x, (uint32_t)y);
            const Point spot = point_of(network->cells[node]);
            const double distance = point_distance(point, spot);
            if (distance < nearest && is_on_floor(network, node, found.floor) &&
                (distance == 0 || (terrain_is_clear(view->terrain, network->cells[node]) &&
                                   sight_keeps_radius(view->terrain, point, spot)))) {
                nearest = distance;
                found = stop_on(network, node, STOP_NONE);
            }
        }
    }
    return found;
}

static bool seat(const View *view, const Stop *before, Stop *stop) {
    const Network *network = view->network;
    if (stop->floor >= network->frame->floor_count || fabs(stop->point.x) + fabs(stop->point.y) > INT32_MAX / 2.0 ||
        !rect_contains(frame_floor_rect(network->frame, stop->floor), cell_at(stop->point))) {
        return false;
    }
    const bool was_linked = stop->link != STOP_NONE;
    const Node node = lattice_node_at(network, stop->point);
    *stop = node == STOP_NONE ? stop_between(stop->point, stop->floor) : stop_on(network, node, STOP_NONE);
    if (before && before->floor != stop->floor) {
        stop->link = lattice_ride(network, stop->element);
        return stop->element != STOP_NONE;
    }
    for (uint32_t heading = 0;
         was_linked && before && before->node != STOP_NONE && node != STOP_NONE && heading < HEADING_STRAIGHT_COUNT;
         heading++) {
        const uint32_t link = lattice_link(before->node, heading);
        stop->link = network->heads[link] == node ? link : stop->link;
    }
    return true;
}

/* Gives the cells along a leg in turn. Start with `*index` at 0. */
static bool next_cell(Point from, Point to, uint32_t *index, Cell *cell) {
    const double count = ceil(2 * point_distance(from, to));
    *cell = cell_at(point_between(from, to, count > 0 ? fmin(*index / count, 1) : 0));
    return (*index)++ <= count;
}

static Cost leg_toll(const View *view, Point from, Point to) {
    const uint32_t along = headings_along((Point){to.x - from.x, to.y - from.y});
    double weights = 0;
    uint32_t index = 0;
    for (Cell cell; next_cell(from, to, &index, &cell);) {
        if (terrain_against(view->terrain, cell) & along) {
            return COST_INFINITE;
        }
        weights += terrain_weight(view->terrain, cell);
    }
    const double cost = weights / (index - 1) / WEIGHT_PLAIN * point_distance(from, to) * (double)COST_UNIT;
    return sight_keeps_radius(view->terrain, from, to) ? coarsened(view->network, 1 + (Cost)cost) : COST_INFINITE;
}

static Cost toll(const View *view, const Stop *from, const Stop *to) {
    if (to->link == STOP_NONE || (from->node == STOP_NONE && from->floor == to->floor)) {
        return leg_toll(view, from->point, to->point);
    }
    return coarsened(view->network,
                     path_leg_cost(view->terrain, HEADING_STRAIGHT_COUNT, cell_at(from->point), cell_at(to->point)));
}

/* The legs between a point and the nearest ring of spots that has any. From a spot they run along its lines. */
static size_t find_legs(const View *view, const Stop *end, bool outwards, Departure legs[MOST_DEPARTURES]) {
    const Network *network = view->network;
    size_t count = 0;
    Rect tried = RECT_EMPTY;
    for (int32_t ring = 1; !count && ring <= MOST_RINGS; ring++) {
        const Rect lines = lattice_lines_in(network, box_around(end->point, 0), ring);
        for (Cell line = {0, lines.y0}; line.y <= lines.y1; line.y++) {
            for (line.x = lines.x0; line.x <= lines.x1 && count < MOST_DEPARTURES; line.x++) {
                const Stop spot =
                    stop_on(network, lattice_node(network, (uint32_t)line.x, (uint32_t)line.y), STOP_NONE);
                const bool is_in_line = (spot.point.x == end->point.x) != (spot.point.y == end->point.y);
                if (!rect_contains(tried, line) && (end->node == STOP_NONE || is_in_line) &&
                    is_on_floor(network, spot.node, end->floor) &&
                    terrain_is_clear(view->terrain, cell_at(spot.point))) {
                    legs[count] = (Departure){spot, outwards ? leg_toll(view, end->point, spot.point)
                                                             : leg_toll(view, spot.point, end->point)};
                    count += legs[count].toll < COST_INFINITE;
                }
            }
        }
        tried = lines;
    }
    return count;
}

static size_t join(const View *view, const Trip *trip, const Stop *from, Departure departures[MOST_DEPARTURES]) {
    const bool is_shut_in = from->node != STOP_NONE && terrain_is_clear(view->terrain, cell_at(from->point));
    const size_t count = is_shut_in ? 0 : find_legs(view, from, true, departures);
    /* A vehicle may stand a little off its stop, and then takes a leg that is open from there too, if it has one. */
    const Point pose = trip_point(trip, view->network->frame, &trip->position);
    const bool is_beside =
        point_distance(pose, from->point) <= trip_tolerance(trip, view->network->frame) + POINT_EPSILON;
    size_t kept = 0;
    for (size_t i = 0; is_beside && i < count; i++) {
        if (sight_keeps_radius(view->terrain, pose, departures[i].stop.point)) {
            departures[kept++] = departures[i];
        }
    }
    return kept ? kept : count;
}

static bool can_stand(const View *view, const Stop *stop) {
    return sight_keeps_radius(view->terrain, stop->point, stop->point);
}

static void approach_place(const View *view, const Trip *trip, const Place *place, Approaches *approaches) {
    Stop goal = stop_between(trip_point(trip, view->network->frame, place), place->floor);
    seat(view, NULL, &goal);
    if (goal.node != STOP_NONE && terrain_is_clear(view->terrain, cell_at(goal.point))) {
        approaches_add(approaches, (Approach){goal.node, {goal, 0}, *place});
    } else if (sight_clearance(view->terrain, goal.point, goal.point) >= sight_full_clearance(view->terrain)) {
        Departure legs[MOST_DEPARTURES];
        const size_t count = find_legs(view, &goal, false, legs);
        for (size_t i = 0; i < count; i++) {
            approaches_add(approaches, (Approach){legs[i].stop.node, {goal, legs[i].toll}, *place});
        }
    }
}

static Place approach(const View *view, const Trip *trip, Approaches *approaches) {
    const Places goals = station_lookup(view->terrain->grid, &trip->goal, &trip->station);
    for (size_t i = 0; i < goals.count; i++) {
        approach_place(view, trip, &goals.places[i], approaches);
    }
    return goals.count ? *goals.places : trip->goal;
}

static bool can_drive(const View *view, const Stop *from, const Stop *to) {
    return toll(view, from, to) < COST_INFINITE;
}

static size_t neighbours(const View *view, const Stop *stop, Stop found[JUNCTION_DEGREE]) {
    const Network *network = view->network;
    uint32_t links[JUNCTION_DEGREE];
    size_t count = 0;
    for (uint32_t heading = 0; count < JUNCTION_DEGREE && heading < HEADING_STRAIGHT_COUNT; heading++) {
        const uint32_t link = lattice_link(stop->node, heading);
        if (network->heads[link] != STOP_NONE &&
            cost_min(view->tolls[link], view->tolls[network->reverses[link]]) < COST_INFINITE) {
            links[count++] = link;
        }
    }
    for (size_t i = 0; count < JUNCTION_DEGREE && i < count; i++) {
        found[i] = stop_on(network, network->heads[links[i]], links[i]);
    }
    for (Ride ride = {0}; stop->element != STOP_NONE && count < JUNCTION_DEGREE &&
                          frame_next_ride(network->frame, cell_at(stop->point), &ride);) {
        found[count++] = stop_on(network, lattice_node_at(network, point_of(ride.to)), STOP_NONE);
    }
    return count;
}

static void visit_spot(View *view, Node node, LinkVisitor *visit) {
    const Network *network = view->network;
    const Stop from = stop_on(network, node, STOP_NONE);
    for (uint32_t heading = 0; heading < HEADING_STRAIGHT_COUNT; heading++) {
        const uint32_t link = lattice_link(node, heading);
        if (network->heads[link] != STOP_NONE) {
            const Stop to = stop_on(network, network->heads[link], link);
            visit(view, &from, &to);
        }
    }
    for (Ride ride = {0}; from.element != STOP_NONE && frame_next_ride(network->frame, network->cells[node], &ride);) {
        const Stop other = stop_on(network, lattice_node_at(network, point_of(ride.to)), STOP_NONE);
        const Stop to = stop_on(network, node, lattice_ride(network, from.element));
        const Stop back = stop_on(network, other.node, lattice_ride(network, other.element));
        visit(view, &other, &to);
        visit(view, &from, &back);
    }
}

static void visit_box(View *view, Box box, LinkVisitor *visit) {
    const Rect lines = lattice_lines_in(view->network, box, 1);
    for (int32_t y = lines.y0; y <= lines.y1; y++) {
        for (int32_t x = lines.x0; x <= lines.x1; x++) {
            visit_spot(view, lattice_node(view->network, (uint32_t)x, (uint32_t)y), visit);
        }
    }
}

static void visit_area(View *view, Rect area, LinkVisitor *visit) {
    const Box box = {area.x0, area.y0, area.x1, area.y1};
    visit_box(view, box_grow(box, 1 + fmax(view->terrain->reach, view->body)), visit);
}

static bool draw(const View *view, const Trip *trip, const Itinerary *itinerary, Way *way) {
    (void)trip;
    Line *line = way->line = malloc(sizeof(Line) + itinerary->count * sizeof(Vertex));
    if (!line) {
        return false;
    }
    atomic_init(&line->refs, 1);
    line->count = itinerary->count;
    way->is_free = true;
    const bool is_paced = grid_limits_speeds(view->terrain->grid);
    for (uint32_t i = 0; i < line->count; i++) {
        const Stop *to = &itinerary->points[i].stop;
        const Stop *from = &itinerary->points[i - (i > 0)].stop;
        Vertex *vertex = &line->vertices[i];
        *vertex = (Vertex){.point = to->point, .by_lift = from->floor != to->floor};
        uint32_t index = 0;
        for (Cell cell; is_paced && !vertex->by_lift && next_cell(from->point, to->point, &index, &cell);) {
            vertex->pace = pace_stricter(vertex->pace, terrain_pace(view->terrain, cell));
        }
    }
    return true;
}

static void fit(const View *view, const Trip *trip, const Holding *holding, Way *way) {
    (void)trip;
    const Milestone *last = &holding->itinerary->points[holding->at];
    Cost cost = last->rest;
    if (holding->at + 1 < holding->itinerary->count && !point_equal(last->stop.point, holding->here.point)) {
        const double driven = segment_share(last->stop.point, last[1].stop.point, holding->here.point);
        cost -= cost_share(last->rest - last[1].rest, driven);
    }
    way->cost = cost << view->network->cost_shift;
    /* A pose beside its stop goes by way of that, where going straight on would cut a corner. */
    const bool goes_straight = holding->at + 1 < holding->itinerary->count
                                   ? point_equal(way->start, holding->here.point) ||
                                         (last[1].stop.floor == last->stop.floor &&
                                          sight_keeps_radius(view->terrain, way->start, last[1].stop.point))
                                   : way->status != WAY_ARRIVED;
    way->line_next = holding->at + (goes_straight || !point_equal(last->stop.point, holding->here.point));
}

const Ground FLOOR_GROUND = {focus,     toll,      heads,      arrival,   locate,     seat, join, approach,
                             can_stand, can_drive, neighbours, visit_box, visit_area, draw, fit};
