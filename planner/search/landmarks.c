#include "planner/search/landmarks.h"

#include "planner/search/aisle_edges.h"
#include "planner/search/landmark_choice.h"
#include "planner/search/search.h"

/* The distance of what is not connected. A difference of two fits in 32 bits. */
enum { FAR = 1 << 30, UNIT_STEP = 10 };

/* Edges must cost something, so each has a little added that no sum of them can make a unit of. */
enum { UNIT_SHIFT = 22 };
_Static_assert(GRAPH_MAX_ELEMENTS < 1 << UNIT_SHIFT, "a way's edges add less than one unit");

/* Every aisle of a graph, open or not, at its least cost in whole units. No edge leads to its last node, so a search
 * for that floods it. */
typedef struct {
    Space space;
    const Aisles *aisles;
    const int32_t *lengths;
} BareSpace;

static uint32_t bare_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const BareSpace *bare = (const BareSpace *)space;
    const Span others = aisles_at(bare->aisles, node, side);
    for (uint32_t i = 0; i < others.count; i++) {
        edges[i] = aisle_edge(bare->aisles, others.first + i, side);
        edges[i].cost = ((Cost)bare->lengths[edges[i].heading] << UNIT_SHIFT) + 1;
    }
    return others.count;
}

static Cell no_place(const Space *space, Node node) {
    (void)space, (void)node;
    return (Cell){0, 0};
}

/* Even columns hold the distance to a landmark, and odd ones that from it, negated. So no potential falls along an edge
 * by more than its length. */
static bool flood(const BareSpace *bare, Node landmark, size_t column, Potentials *potentials) {
    const Space *space = &bare->space;
    Search *search = search_new(space, column % 2 ? SEARCH_FORWARD : SEARCH_BACKWARD, &(Terminal){landmark, 0}, 1);
    int64_t work = INT64_MAX;
    const bool whole = search && search_aim(search, space, &(Terminal){space->last_node, 0}, 1) &&
                       search_run(search, space, &(SearchOptions){.ceiling = COST_INFINITE}, &work) == SEARCH_NO_BETTER;
    for (Node node = 0; whole && node < space->last_node; node++) {
        const int32_t units = (int32_t)cost_min(search_value(search, node) >> UNIT_SHIFT, FAR);
        potentials[node].of[column] = column % 2 ? -units : units;
    }
    search_free(search);
    return whole;
}

/* How far a node is from the nearest landmark that it is connected to, or FAR. */
static int32_t remoteness(const Potentials *potentials, size_t columns) {
    int32_t least = FAR;
    for (size_t i = 0; i < columns; i += 2) {
        const int32_t to = potentials->of[i];
        const int32_t from = -potentials->of[i + 1];
        least = min_i32(least, to == FAR || from == FAR ? min_i32(to, from) : max_i32(to, from));
    }
    return least;
}

static Node next_landmark(const Graph *graph, size_t columns) {
    LandmarkChoice choice = {0};
    for (Node node = 0; node < graph->aisles.junction_count; node++) {
        const int32_t distance = remoteness(&graph->junction_potentials[node], columns);
        if (distance < FAR) {
            choice_see_covered(&choice, node, distance);
        } else if (aisles_at(&graph->aisles, node, EDGES_OUT).count) {
            choice_see_uncovered(&choice, node);
        }
    }
    return choice_landmark(&choice);
}

static int32_t step_units(const Graph *graph, uint32_t step) {
    return (int32_t)(graph->aisles.steps[step].micrometres * 2 * WEIGHT_PLAIN / graph->potential_unit);
}

/* Brings an aisle's inner nodes as near to each landmark as they are by its ends. */
static void spread_along(Graph *graph, const Aisle *aisle, int32_t length) {
    const Potentials *from = &graph->junction_potentials[aisle->from];
    const Potentials *to = &graph->junction_potentials[aisle->to];
    int32_t behind = 0;
    for (uint32_t step = aisle->steps.first; step + 1 < span_end(aisle->steps); step++) {
        Potentials *own = &graph->potentials[graph->nodes[graph->aisles.steps[step].to].rank];
        behind += step_units(graph, step);
        for (size_t i = 0; i < GRAPH_POTENTIALS; i += 2) {
            own->of[i] = min_i32(own->of[i], to->of[i] + (length - behind));
            own->of[i + 1] = max_i32(own->of[i + 1], from->of[i + 1] - behind);
        }
    }
}

static void spread(Graph *graph, const int32_t *lengths) {
    const Aisles *aisles = &graph->aisles;
    Potentials unconnected;
    for (size_t i = 0; i < GRAPH_POTENTIALS; i++) {
        unconnected.of[i] = i % 2 ? -FAR : FAR;
    }
    for (uint32_t rank = 0; rank < graph->node_count; rank++) {
        graph->potentials[rank] =
            rank_is_junction(graph, rank) ? graph->junction_potentials[aisles->junctions[rank]] : unconnected;
    }
    for (uint32_t i = 0; i < aisles->count; i++) {
        spread_along(graph, &aisles->all[i], lengths[i]);
    }
}

static bool survey_junctions(Graph *graph, int32_t *lengths) {
    const Aisles *aisles = &graph->aisles;
    for (uint32_t i = 0; i < aisles->count; i++) {
        for (uint32_t step = aisles->all[i].steps.first; step < span_end(aisles->all[i].steps); step++) {
            lengths[i] += step_units(graph, step);
        }
    }
    const BareSpace bare = {{.last_node = aisles->junction_count,
                             .max_degree = graph->most_stances,
                             .edges = bare_edges,
                             .estimate = no_estimate,
                             .place = no_place},
                            aisles,
                            lengths};
    bool whole = true;
    for (size_t column = 0; whole && aisles->junction_count && column < GRAPH_POTENTIALS; column += 2) {
        const Node landmark = next_landmark(graph, column);
        whole = flood(&bare, landmark, column, graph->junction_potentials) &&
                flood(&bare, landmark, column + 1, graph->junction_potentials);
    }
    return whole;
}

bool landmarks_build(Graph *graph) {
    Cost total = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        total += graph->out.links[i].micrometres * 2 * WEIGHT_PLAIN;
    }
    /* A power of ten of micrometres, so that round lengths lose nothing. */
    for (graph->potential_unit = (Cost)2 * WEIGHT_PLAIN; total / graph->potential_unit >= FAR;) {
        graph->potential_unit *= UNIT_STEP;
    }
    graph->potentials = budget_allocate_zeros(graph->budget, graph->node_count, sizeof(Potentials));
    graph->junction_potentials = budget_allocate_zeros(graph->budget, graph->aisles.junction_count, sizeof(Potentials));
    int32_t *lengths = budget_allocate_zeros(graph->budget, graph->aisles.count, sizeof *lengths);
    const bool whole = graph->potentials && graph->junction_potentials && lengths && survey_junctions(graph, lengths);
    if (whole) {
        spread(graph, lengths);
    }
    budget_free(lengths);
    return whole;
}
