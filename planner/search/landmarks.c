#include "planner/search/landmarks.h"

#include "planner/search/search.h"

/* The distance of what is not connected. A difference of two fits in 32 bits. */
enum { FAR = 1 << 30, UNIT_STEP = 10, UNCOVERED_SHARE = 4 };

/* Every edge, open or not, at its length in whole units. Its last node has no edges, so a search for it floods. */
typedef struct {
    Space space;
    const Graph *graph;
} BareSpace;

/* Edges must cost something, so each has a little added that no sum of them can make a unit of. */
enum { UNIT_SHIFT = 22 };
_Static_assert(GRAPH_MAX_ELEMENTS < 1 << UNIT_SHIFT, "a way's edges add less than one unit");

static uint32_t bare_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const Graph *graph = ((const BareSpace *)space)->graph;
    const Adjacency *links = side == EDGES_OUT ? &graph->out : &graph->in;
    uint32_t count = 0;
    for (const Link *link = links_begin(links, node); link < links_end(links, node); link++) {
        edges[count++] = (Edge){link->rank, 0, (link->micrometres / graph->potential_unit << UNIT_SHIFT) + 1};
    }
    return count;
}

static Cost no_estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    (void)space, (void)beacon, (void)side, (void)node;
    return 0;
}

static Cell no_place(const Space *space, Node node) {
    (void)space, (void)node;
    return (Cell){0, 0};
}

/* A potential never falls along an edge by more than its length. */
static bool measure(Graph *graph, uint32_t landmark, SearchDirection direction, size_t column) {
    const BareSpace bare = {{graph->node_count, graph->most_links, bare_edges, NULL, no_estimate, no_place}, graph};
    Search *search = search_new(&bare.space, direction, &(Terminal){landmark, 0}, 1);
    int64_t work = INT64_MAX;
    const bool whole =
        search && search_aim(search, &bare.space, &(Terminal){graph->node_count, 0}, 1) &&
        search_run(search, &bare.space, &(SearchOptions){.ceiling = COST_INFINITE}, &work) == SEARCH_NO_BETTER;
    for (uint32_t rank = 0; whole && rank < graph->node_count; rank++) {
        const int32_t units = (int32_t)cost_min(search_value(search, rank) >> UNIT_SHIFT, FAR);
        graph->potentials[rank].of[column] = direction == SEARCH_BACKWARD ? units : -units;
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

/* The most remote node; or, while much of the graph has no landmark, one in the midst of that. */
static uint32_t next_landmark(const Graph *graph, size_t columns) {
    uint32_t best = 0;
    uint32_t uncovered = 0;
    int32_t most = 0;
    for (uint32_t rank = 0; rank < graph->node_count; rank++) {
        const int32_t distance = remoteness(&graph->potentials[rank], columns);
        uncovered += distance == FAR;
        if (distance > most && distance < FAR) {
            most = distance;
            best = rank;
        }
    }
    if (uncovered > graph->node_count / UNCOVERED_SHARE) {
        best = 0;
        for (uint32_t passed = 0; (passed += remoteness(&graph->potentials[best], columns) == FAR) <= uncovered / 2;) {
            best++;
        }
    }
    return best;
}

bool landmarks_build(Graph *graph) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        total += graph->out.links[i].micrometres;
    }
    /* A power of ten, so that round lengths lose nothing. */
    for (graph->potential_unit = 1; total / graph->potential_unit >= FAR;) {
        graph->potential_unit *= UNIT_STEP;
    }
    graph->potentials = budget_allocate_zeros(graph->budget, graph->node_count, sizeof(Potentials));
    bool whole = graph->potentials != NULL;
    for (size_t column = 0; whole && graph->node_count && column < GRAPH_POTENTIALS; column += 2) {
        const uint32_t landmark = next_landmark(graph, column);
        whole =
            measure(graph, landmark, SEARCH_BACKWARD, column) && measure(graph, landmark, SEARCH_FORWARD, column + 1);
    }
    return whole;
}
