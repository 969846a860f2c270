#include "planner/search/aisle_space.h"

#include "planner/search/aisle_edges.h"
#include "planner/search/landmarks.h"

static const GraphSpace *ground_of(const Space *space) {
    return &((const AisleSpace *)space)->ground;
}

static Cost tolls_along(const GraphSpace *ground, Span steps) {
    const Graph *graph = ground->graph;
    Cost sum = 0;
    for (uint32_t i = steps.first; i < span_end(steps); i++) {
        const AisleStep *step = &graph->aisles.steps[i];
        if (lane_is_barred(ground->terrain, graph, step->edge)) {
            return COST_INFINITE;
        }
        sum += lane_toll(ground->terrain, graph, step->edge, step->micrometres);
    }
    return sum;
}

/* Each is rounded by itself, as in the price of a trail. */
static Cost bends_along(const GraphSpace *ground, Span steps) {
    Cost sum = 0;
    for (uint32_t i = steps.first + 1; ground->turn_cost && i < span_end(steps); i++) {
        sum += cost_of_turn(ground->turn_cost, ground->graph->aisles.steps[i].bend);
    }
    return sum;
}

Cost aisle_space_cost(const AisleSpace *space, Span steps) {
    return cost_min(tolls_along(&space->ground, steps) + bends_along(&space->ground, steps), COST_INFINITE);
}

/* In a toll as it is kept. */
#define HINDERED (UINT64_C(1) << 63U)

/* A tile that memory ran out for reads as closed, which must not be kept. */
__attribute__((noinline)) static Cost work_out_toll(const GraphSpace *ground, uint32_t aisle) {
    const Aisles *aisles = &ground->graph->aisles;
    const Span steps = aisles->all[aisle].steps;
    Terrain *terrain = ground->terrain;
    const unsigned failures = terrain->failures;
    Cost plain = 0;
    for (uint32_t i = steps.first; i < span_end(steps); i++) {
        plain += lane_cost(aisles->steps[i].micrometres, WEIGHT_PLAIN);
    }
    const Cost toll = tolls_along(ground, steps);
    const Cost kept = toll | (toll > plain ? HINDERED : 0);
    if (terrain->failures == failures) {
        tolls_note(terrain->tolls, aisle, kept);
    }
    return kept;
}

static inline Cost toll_of(const Space *space, uint32_t aisle) {
    const Cost known = tolls_find(ground_of(space)->terrain->tolls, aisle);
    const Cost kept = known ? known : work_out_toll(ground_of(space), aisle);
    if (kept & HINDERED) {
        sieve_add(((const AisleSpace *)space)->hindrances, aisle);
    }
    return kept & ~HINDERED;
}

void aisle_space_heed(const AisleSpace *space, uint32_t node, EdgeSide side) {
    const Graph *graph = space->ground.graph;
    const Adjacency *links = graph_links(graph, side);
    const uint32_t rank = graph->nodes[node].rank;
    for (const Link *link = links_begin(links, rank); link < links_end(links, rank); link++) {
        const Span stances = graph->edges[link->edge].stances;
        for (uint32_t i = stances.first; i < span_end(stances); i++) {
            toll_of(&space->space, graph->stances[i].aisle);
        }
    }
}

static bool is_berth(const Space *space, Node node) {
    return node >= ((const AisleSpace *)space)->first_berth;
}

static uint32_t junction_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const GraphSpace *ground = ground_of(space);
    const Aisles *aisles = &ground->graph->aisles;
    const Span others = is_berth(space, node) ? (Span){0} : aisles_at(aisles, node, side);
    uint32_t count = 0;
    for (uint32_t i = others.first; i < span_end(others); i++) {
        edges[count] = aisle_edge(aisles, i, side);
        edges[count].cost = toll_of(space, edges[count].heading);
        count += edges[count].cost < COST_INFINITE;
    }
    return count;
}

static const Stance *stance_at(const Graph *graph, uint32_t step) {
    return &graph->stances[graph->aisles.steps[step].stance];
}

static Cost aisle_cost(const Space *space, uint32_t aisle) {
    const GraphSpace *ground = ground_of(space);
    return toll_of(space, aisle) + bends_along(ground, ground->graph->aisles.all[aisle].steps);
}

/* An edge is a turn and the aisle after it. The aisle before it may be barred, as a stance of the ground may. */
static uint32_t aisle_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    if (is_berth(space, node)) {
        return 0;
    }
    const GraphSpace *ground = ground_of(space);
    const Graph *graph = ground->graph;
    const Aisles *aisles = &graph->aisles;
    const uint32_t junction = side == EDGES_OUT ? aisles->all[node].to : aisles->all[node].from;
    const uint32_t joint = graph->ranked[aisles->ranks[junction]];
    const Span others = aisles_at(aisles, junction, side);
    const Cost own_cost = side == EDGES_IN ? aisle_cost(space, node) : 0;
    uint32_t count = 0;
    for (uint32_t i = others.first; i < span_end(others); i++) {
        const uint32_t before = side == EDGES_OUT ? node : aisles->inlets[i].aisle;
        const uint32_t after = side == EDGES_OUT ? i : node;
        const Cost turn = graph_space_turn(
            ground, joint, stance_exit(graph, stance_at(graph, span_end(aisles->all[before].steps) - 1)),
            stance_entry(graph, stance_at(graph, aisles->all[after].steps.first)));
        edges[count] = (Edge){side == EDGES_OUT ? after : before, after,
                              turn + (side == EDGES_OUT ? aisle_cost(space, after) : own_cost)};
        count += edges[count].cost < COST_INFINITE;
    }
    return count;
}

static inline uint32_t rank_of(const Space *space, Node node) {
    const GraphSpace *ground = ground_of(space);
    const Aisles *aisles = &ground->graph->aisles;
    return is_berth(space, node) ? ground->graph->stances[node - ((const AisleSpace *)space)->first_berth].end_rank
                                 : aisles->ranks[ground->by_stances ? aisles->all[node].to : node];
}

static inline const Potentials *potentials_of(const Space *space, Node node) {
    const GraphSpace *ground = ground_of(space);
    const Graph *graph = ground->graph;
    return is_berth(space, node) ? &graph->potentials[rank_of(space, node)]
                                 : &graph->junction_potentials[ground->by_stances ? graph->aisles.all[node].to : node];
}

static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    return landmarks_estimate(ground_of(space)->graph, potentials_of(space, beacon->node), side,
                              potentials_of(space, node));
}

static Cell place(const Space *space, Node node) {
    return element_cell(ground_of(space)->graph->ranked[rank_of(space, node)]);
}

AisleSpace aisle_space(GraphSpace ground, bool contracts, Sieve *hindrances) {
    const Graph *graph = ground.graph;
    const Node first_berth = ground.by_stances ? graph->aisles.count : graph->aisles.junction_count;
    const Space space = {.last_node = first_berth + graph->stance_count,
                         .max_degree = graph->most_stances,
                         .edges = ground.by_stances ? aisle_edges : junction_edges,
                         .straight_on = never_straight,
                         .estimate = estimate,
                         .place = place};
    return (AisleSpace){space, ground, contracts, first_berth, hindrances};
}

Span aisle_space_steps(const AisleSpace *space, const Stance *stance) {
    return space->is_contracted ? space->ground.graph->aisles.all[stance->aisle].steps : (Span){stance->step, 1};
}

Span aisle_space_leg(const AisleSpace *space, Edge leg) {
    const Graph *graph = space->ground.graph;
    return space->is_contracted ? graph->aisles.all[leg.heading].steps
                                : (Span){graph->stances[graph_space_stance(&space->ground, leg)].step, 1};
}

Node aisle_space_node(const AisleSpace *space, Node ground) {
    const Graph *graph = space->ground.graph;
    return !space->is_contracted      ? ground
           : space->ground.by_stances ? graph->stances[ground].aisle
                                      : graph->aisles.junctions[ground];
}

static bool lower_aisle(const AisleSpace *space, Search *search, uint32_t index) {
    const Aisles *aisles = &space->ground.graph->aisles;
    const Aisle *aisle = &aisles->all[index];
    if (!space->ground.by_stances) {
        return search_lower(search, &space->space, aisle->from) && search_lower(search, &space->space, aisle->to);
    }
    const Span inlets = aisles_at(aisles, aisle->from, EDGES_IN);
    bool whole = search_lower(search, &space->space, index);
    for (uint32_t i = inlets.first; whole && i < span_end(inlets); i++) {
        whole = search_lower(search, &space->space, aisles->inlets[i].aisle);
    }
    return whole;
}

bool aisle_space_lower(const AisleSpace *space, Search *search, Rect area, int64_t *work) {
    bool whole = true;
    for (ChangedAisles changed = {space->ground.graph, &area, .area_count = 1};
         whole && changed_aisles_next(&changed);) {
        whole = !sieve_may_hold(space->hindrances, changed.aisle) || lower_aisle(space, search, changed.aisle);
    }
    *work -= area_elements(area).count;
    return whole;
}
