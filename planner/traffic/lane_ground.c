#include "planner/traffic/lane_ground.h"

#include "planner/fleet/lane_ends.h"
#include "planner/map/graph/lanes.h"
#include "planner/traffic/view.h"

static const GraphSpace *lanes_of(const View *view) {
    return &view->ground.lanes;
}

static Stop stop_on(const Graph *graph, uint32_t node) {
    const Place *place = &graph->nodes[node].place;
    Stop stop = stop_between(place_metres(place), place->floor);
    stop.element = node;
    stop.node = graph->bars_turns ? STOP_NONE : graph->nodes[node].rank;
    return stop;
}

static Stop stop_after(const GraphSpace *space, uint32_t stance) {
    const uint32_t edge = space->graph->stances[stance].edge;
    Stop stop = stop_on(space->graph, space->graph->edges[edge].to);
    stop.node = graph_space_after(space, stance);
    stop.link = edge;
    stop.stance = stance;
    return stop;
}

static void focus(View *view) {
    view->ground.lanes = graph_space(view->terrain, 0);
}

static Cost edge_toll(const GraphSpace *space, uint32_t edge) {
    return lane_toll(space->terrain, space->graph, edge, space->graph->edges[edge].micrometres);
}

static Cost toll(const View *view, const Stop *from, const Stop *to) {
    (void)from;
    const GraphSpace *space = lanes_of(view);
    return lane_is_barred(space->terrain, space->graph, to->link) ? COST_INFINITE : edge_toll(space, to->link);
}

static Span heads(const View *view, uint32_t link) {
    const GraphSpace *space = lanes_of(view);
    return space->by_stances ? space->graph->edges[link].stances : (Span){view->network->heads[link], 1};
}

static Stop arrival(const View *view, Edge edge) {
    return stop_after(lanes_of(view), graph_space_stance(lanes_of(view), edge));
}

static Footing footing_of(const Stop *stop) {
    return (Footing){stop->element, stop->element == STOP_NONE ? stop->link : GRAPH_NONE, stop->stance};
}

static Place pose_of(const Stop *stop) {
    return (Place){.x = stop->point.x, .y = stop->point.y, .form = PLACE_POSE, .floor = stop->floor};
}

static Stop locate(const View *view, const Trip *trip) {
    const Graph *graph = lanes_of(view)->graph;
    const Footing footing = footing_find(lanes_of(view), trip, (Expected){NULL, 0});
    const Point pose = place_metres(&trip->position);
    Stop stop = footing.node == GRAPH_NONE ? stop_between(pose, trip->position.floor) : stop_on(graph, footing.node);
    if (point_distance(pose, stop.point) > trip_tolerance(trip, view->network->frame) + POINT_EPSILON) {
        stop.point = pose;
        stop.node = STOP_NONE;
    }
    stop.link = footing.edge;
    return stop;
}

static bool seat(const View *view, const Stop *before, Stop *stop) {
    const GraphSpace *space = lanes_of(view);
    const Graph *graph = space->graph;
    if (stop->element + 1 > graph->node_count || stop->link + 1 > graph->edge_count ||
        stop->stance + 1 > graph->stance_count || (before && stop->stance == STOP_NONE)) {
        return false;
    }
    stop->node = STOP_NONE;
    if (stop->element != STOP_NONE && point_equal(stop->point, stop_on(graph, stop->element).point)) {
        stop->node =
            stop->stance == STOP_NONE ? stop_on(graph, stop->element).node : graph_space_after(space, stop->stance);
    }
    return true;
}

static size_t join(const View *view, const Trip *trip, const Stop *from, Departure departures[MOST_DEPARTURES]) {
    const GraphSpace *space = lanes_of(view);
    const Footing footing = footing_of(from);
    Place pose = pose_of(from);
    pose.has_yaw = trip->position.has_yaw;
    pose.yaw = trip->position.yaw;
    size_t count = 0;
    for (LaneStart start = {.space = space, .footing = &footing, .pose = &pose};
         from->node == STOP_NONE && !footing_is_off(&footing) && count < MOST_DEPARTURES && lane_start_next(&start);) {
        departures[count++] = (Departure){stop_after(space, start.stance), start.terminal.entry + 1};
    }
    return count;
}

static Place approach(const View *view, const Trip *trip, Approaches *approaches) {
    const GraphSpace *space = lanes_of(view);
    Place goals[STATION_MAX_PLACES];
    const size_t count = trip_goal_nodes(trip, view->terrain->grid, goals);
    TerminalList roots = {0};
    for (const Place *goal = goals; goal < goals + count; goal++) {
        Stop stop = stop_on(space->graph, goal->node);
        if (!terrain_is_clear(view->terrain, element_cell(goal->node))) {
            continue;
        }
        terminals_restart(&roots);
        lane_add_arrivals(space, goal, &roots);
        approaches->failed |= roots.failed;
        for (size_t i = 0; i < roots.count || !i; i++) {
            stop.node = roots.count ? roots.items[i].node : STOP_NONE;
            approaches_add(approaches, (Approach){stop.node, {stop, 0}, *goal});
        }
    }
    free(roots.items);
    return count ? *goals : trip->goal;
}

static bool can_stand(const View *view, const Stop *stop) {
    const Footing footing = footing_of(stop);
    const Place pose = pose_of(stop);
    return !footing_is_off(&footing) && !lane_start_is_closed(lanes_of(view), &footing, &pose);
}

static bool can_drive(const View *view, const Stop *from, const Stop *to) {
    const Footing footing = footing_of(from);
    const Place pose = pose_of(from);
    return footing_lets_on(lanes_of(view), &footing, &pose, to->link);
}

static size_t neighbours(const View *view, const Stop *stop, Stop found[JUNCTION_DEGREE]) {
    const Graph *graph = lanes_of(view)->graph;
    const Adjacency *const sides[] = {&graph->out, &graph->in};
    const uint32_t rank = graph->nodes[stop->element].rank;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        for (const Link *link = links_begin(sides[i], rank);
             count < JUNCTION_DEGREE && link < links_end(sides[i], rank); link++) {
            const uint32_t node = graph->ranked[link->rank];
            const bool is_new = node != stop->element && (count < 1 || node != found[0].element) &&
                                (count < 2 || node != found[1].element);
            if (is_new && view->tolls[link->edge] < COST_INFINITE) {
                found[count++] = stop_on(graph, node);
            }
        }
    }
    return count;
}

static void visit_element(View *view, uint32_t element, LinkVisitor *visit) {
    const GraphSpace *space = lanes_of(view);
    const GraphEdge *edge = element_edge(space->graph, element);
    if (edge) {
        const Stop from = stop_on(space->graph, edge->from);
        const Stop to = stop_after(space, edge->stances.first);
        visit(view, &from, &to);
    }
}

static void visit_box(View *view, Box box, LinkVisitor *visit) {
    for (Nearby nearby = {.box = box}; nearby_next(lanes_of(view)->graph, &nearby);) {
        visit_element(view, nearby.element, visit);
    }
}

static void visit_area(View *view, Rect area, LinkVisitor *visit) {
    const Span elements = area_elements(area);
    for (uint32_t i = elements.first; i < elements.first + elements.count; i++) {
        visit_element(view, i, visit);
    }
}

static bool draw(const View *view, const Trip *trip, const Itinerary *itinerary, Way *way) {
    (void)trip;
    const uint32_t last = itinerary->count - 1;
    const uint32_t goal = itinerary->points[last].stop.element;
    Trail *trail = way->trail = trail_new(last);
    if (!trail) {
        return false;
    }
    for (uint32_t i = 0; i < last; i++) {
        trail->legs[i].step = lanes_of(view)->graph->stances[itinerary->points[i + 1].stop.stance].step;
    }
    trail->goal = goal == STOP_NONE ? way->goal_place.node : goal;
    trail_price(trail, lanes_of(view), ATTITUDE_ANY);
    return true;
}

static void fit(const View *view, const Trip *trip, const Holding *holding, Way *way) {
    (void)trip;
    const Trail *trail = way->trail;
    const Place pose = pose_of(&holding->here);
    way->footing = footing_of(&holding->here);
    way->next = holding->at;
    way->ahead = 1;
    way->cost = 0;
    if (way->next < trail->count) {
        way->ahead = footing_ahead(lanes_of(view)->graph, &way->footing, &pose, trail->edges[way->next]);
        way->cost =
            cost_share(trail->legs[way->next].toll, way->ahead) + holding->itinerary->points[way->next + 1].rest;
    }
}

static const Ground LANE_GROUND = {focus,     toll,      heads,      arrival,   locate,     seat, join, approach,
                                   can_stand, can_drive, neighbours, visit_box, visit_area, draw, fit};

static uint32_t edge_back(const Graph *graph, const GraphEdge *edge) {
    const uint32_t rank = graph->nodes[edge->to].rank;
    for (const Link *link = links_begin(&graph->out, rank); link < links_end(&graph->out, rank); link++) {
        if (link->rank == graph->nodes[edge->from].rank) {
            return link->edge;
        }
    }
    return STOP_NONE;
}

bool lanes_lay(Network *network) {
    const Graph *graph = network->frame->graph;
    network->ground = &LANE_GROUND;
    network->spot_count = graph->node_count;
    network->node_count = 1 + (graph->bars_turns ? graph->stance_count : graph->node_count);
    network->link_count = graph->edge_count;
    network->heads = budget_allocate_zeros(network->budget, graph->edge_count, sizeof(uint32_t));
    network->reverses = budget_allocate_zeros(network->budget, graph->edge_count, sizeof(uint32_t));
    double metres = 1;
    for (uint32_t i = 0; network->heads && network->reverses && i < graph->edge_count; i++) {
        network->heads[i] = graph->nodes[graph->edges[i].to].rank;
        network->reverses[i] = edge_back(graph, &graph->edges[i]);
        metres += (double)graph->edges[i].micrometres / GRAPH_MICROMETRES;
    }
    network->spacing = metres / (graph->edge_count + 1);
    network->stride = frame_cost(network->frame, network->spacing);
    return network->heads && network->reverses;
}
