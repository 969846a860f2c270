#include "planner/fleet/footing.h"

#include "planner/map/graph/lanes.h"

/* Edges between the same nodes are one lane where their lines are this close. */
#define SAME_LINE_M 0.1

/* A lane at right angles to a pose's yaw counts as this much further off. */
#define CROSSWISE_M 0.1

/* A reported yaw is never exact, so one this near a stance's is no turn that could be barred. */
enum { YAW_SLACK = BEARING_EIGHTH / 2 };

/* The weightiest reason has the highest bit. */
enum { LIKELY_NODE = 1, LIKELY_EXPECTED = 2, LIKELY_AFTER_LAST = 4 };

typedef struct {
    Footing footing;
    unsigned likely;
    double distance;
    uint64_t order; /* settles ties */
} Match;

typedef struct {
    const GraphSpace *space;
    const Place *pose;
    Expected expected;
    double tolerance;
} Matcher;

bool footing_is_on(const Graph *graph, const Footing *footing, const Place *pose, uint32_t edge) {
    if (edge == footing->edge) {
        return true;
    }
    const GraphEdge *own = &graph->edges[footing->edge];
    return edges_share_lane(own, &graph->edges[edge]) &&
           edge_nearest_point(graph, &graph->edges[edge], edge_nearest_point(graph, own, place_metres(pose)).point)
                   .distance <= SAME_LINE_M;
}

uint32_t footing_leg(const Graph *graph, const Footing *footing, const Place *pose, Expected expected) {
    const Trail *trail = footing_is_off(footing) ? NULL : expected.trail;
    for (uint32_t i = expected.first; trail && i <= trail->count; i++) {
        if (footing->node != GRAPH_NONE ? trail_node(trail, graph, i) == footing->node
                                        : i < trail->count && footing_is_on(graph, footing, pose, trail->edges[i])) {
            return i;
        }
    }
    return GRAPH_NONE;
}

static bool leads_to(const Graph *graph, uint32_t from, uint32_t to) {
    const uint32_t rank = graph->nodes[from].rank;
    bool leads = from == to;
    for (const Link *link = links_begin(&graph->out, rank); !leads && link < links_end(&graph->out, rank); link++) {
        leads = link->rank == graph->nodes[to].rank;
    }
    return leads;
}

static bool match_node(const Matcher *matcher, uint32_t index, Match *match) {
    const Graph *graph = matcher->space->graph;
    const GraphNode *node = &graph->nodes[index];
    const Place *pose = matcher->pose;
    match->footing.node = index;
    match->distance = point_distance(place_metres(pose), place_metres(&node->place));
    if (match->distance <= matcher->tolerance) {
        const bool follows = pose->has_last_node && leads_to(graph, pose->node, index);
        match->likely = LIKELY_NODE | (follows ? LIKELY_AFTER_LAST : 0);
    }
    return node->place.floor == pose->floor;
}

/* Beyond the ends of an edge, a pose is left to its nodes. */
static bool match_edge(const Matcher *matcher, uint32_t index, Match *match) {
    const Graph *graph = matcher->space->graph;
    const GraphEdge *edge = &graph->edges[index];
    const Place *pose = matcher->pose;
    const LanePoint at = edge_nearest_point(graph, edge, place_metres(pose));
    match->footing.edge = index;
    match->distance = at.distance;
    match->likely = pose->has_last_node && edge->from == pose->node ? LIKELY_AFTER_LAST : 0;
    return at.share > 0 && at.share < 1 && edge_is_on_level(graph, edge, pose->floor) && !edge_is_ride(graph, edge) &&
           mask_admits(edge->types, matcher->space->type);
}

static void weigh(const Matcher *matcher, uint32_t element, Match *match) {
    const Graph *graph = matcher->space->graph;
    const Place *pose = matcher->pose;
    const GraphEdge *edge = element_edge(graph, element);
    const uint32_t leg = match->distance <= matcher->tolerance
                             ? footing_leg(graph, &match->footing, pose, matcher->expected)
                             : GRAPH_NONE;
    const bool is_last = pose->has_last_node && element == pose->node;
    match->likely |= leg != GRAPH_NONE ? LIKELY_EXPECTED : 0;
    match->order = is_last ? 0 : ((uint64_t)leg << 32U | element) + 1;
    if (edge && pose->has_yaw && !edge->orientation_count) {
        const Point direction = edge_nearest_point(graph, edge, place_metres(pose)).direction;
        match->distance += CROSSWISE_M * fabs(sin(pose->yaw - atan2(direction.y, direction.x)));
    }
}

static bool is_better(const Match *a, const Match *b) {
    return a->likely != b->likely       ? a->likely > b->likely
           : a->distance != b->distance ? a->distance < b->distance
                                        : a->order < b->order;
}

Footing footing_find(const GraphSpace *space, const Trip *trip, Expected expected) {
    static const Footing OFF = {GRAPH_NONE, GRAPH_NONE, GRAPH_NONE};
    const Graph *graph = space->graph;
    const Place *pose = &trip->position;
    if (pose->form == PLACE_NODE) {
        return (Footing){pose->node, GRAPH_NONE, GRAPH_NONE};
    }
    const Matcher matcher = {space, pose, expected,
                             vehicle_tolerance(&trip->vehicle, terrain_frame(space->terrain)) + POINT_EPSILON};
    const double reach = fmax(GRAPH_CATCH_M, matcher.tolerance);
    Match best = {OFF, 0, INFINITY, 0};
    for (Nearby nearby = {.box = box_around(place_metres(pose), reach)}; nearby_next(graph, &nearby);) {
        const uint32_t element = nearby.element;
        Match match = {.footing = OFF};
        const bool fits = element < graph->node_count ? mask_admits(graph->nodes[element].types, space->type) &&
                                                            match_node(&matcher, element, &match)
                                                      : match_edge(&matcher, element - graph->node_count, &match);
        if (fits && match.distance <= reach) {
            weigh(&matcher, element, &match);
            best = is_better(&match, &best) ? match : best;
        }
    }
    return best.footing;
}

static Cost turn_on_node(const GraphSpace *space, const Footing *footing, const Place *pose, const Stance *stance) {
    const Graph *graph = space->graph;
    const Attitude said = attitude_of_place(pose);
    const Attitude departure = stance_entry(graph, stance);
    Attitude known = footing->came_by == GRAPH_NONE ? said : stance_exit(graph, &graph->stances[footing->came_by]);
    if (pose->has_yaw) {
        known.facing = bearing_between(said.facing, departure.facing) <= YAW_SLACK ? departure.facing : said.facing;
    }
    const Attitude unbarred = {departure.facing, 0, false};
    return graph_space_turn(space, footing->node, known, departure) == COST_INFINITE
               ? COST_INFINITE
               : graph_space_turn(space, footing->node, said, unbarred);
}

static Bearing facing_at(const Graph *graph, const Stance *stance, const Place *pose) {
    return stance_facing(graph, stance,
                         edge_nearest_point(graph, &graph->edges[stance->edge], place_metres(pose)).direction);
}

/* Where the map minds how vehicles face, one turns round on a lane only if that says it may. */
static Cost turn_on_lane(const GraphSpace *space, const Footing *footing, const Place *pose, const Stance *stance) {
    const Graph *graph = space->graph;
    const GraphEdge *edge = &graph->edges[stance->edge];
    const Bearing said = attitude_of_place(pose).facing;
    const Bearing wanted = facing_at(graph, stance, pose);
    const Bearing known = pose->has_yaw || footing->came_by == GRAPH_NONE
                              ? said
                              : facing_at(graph, &graph->stances[footing->came_by], pose);
    if (!edge->rotates && (edge->orientation_count || graph->bars_turns) &&
        bearing_between(known, wanted) > BEARING_TURN / 4 - YAW_SLACK) {
        return COST_INFINITE;
    }
    return cost_of_turn(space->turn_cost, bearing_between(said, wanted));
}

Cost footing_turn(const GraphSpace *space, const Footing *footing, const Place *pose, uint32_t stance) {
    const Stance *wanted = &space->graph->stances[stance];
    return footing->node != GRAPH_NONE ? turn_on_node(space, footing, pose, wanted)
                                       : turn_on_lane(space, footing, pose, wanted);
}

bool footing_lets_on(const GraphSpace *space, const Footing *footing, const Place *pose, uint32_t edge) {
    const Graph *graph = space->graph;
    const uint32_t moves = terrain_moves(space->terrain, edge_cell(graph, edge));
    if (!(moves & MOVES_BARRED) || footing->node != GRAPH_NONE || moves & LANE_FOREIGN) {
        return !(moves & MOVES_BARRED);
    }
    if (moves & MOVES_CLOSED) {
        return moves & LANE_HAS_EXIT && lanes_let_on(&space->terrain->obstacles, edge, pose);
    }
    return terrain_is_clear(space->terrain, element_cell(graph->edges[edge].to));
}

double footing_ahead(const Graph *graph, const Footing *footing, const Place *pose, uint32_t edge) {
    return footing->node != GRAPH_NONE ? 1
                                       : 1 - edge_nearest_point(graph, &graph->edges[edge], place_metres(pose)).share;
}
