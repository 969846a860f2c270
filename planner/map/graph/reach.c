#include "planner/map/graph/reach.h"

/* Nodes are taken by rank. */
typedef struct {
    uint32_t rank, next_link;
} Visit;

typedef struct {
    const Graph *graph;
    uint64_t type;
    uint8_t *marks;
    Visit *stack;
    uint32_t *finished; /* in the order that the first pass left them */
    uint32_t finished_count;
} Walker;

enum { MARK_ORDERED = 1, MARK_GROUPED = 2, MARK_FROM_HUB = 4, MARK_TO_HUB = 8, MARK_ALL = 15 };

/* Marks what can be reached along one side without passing that mark, and counts it. */
static uint32_t walk(Walker *walker, uint32_t start, const Adjacency *side, uint8_t mark) {
    uint32_t count = 0;
    uint32_t depth = 0;
    if (!(walker->marks[start] & mark)) {
        walker->marks[start] |= mark;
        walker->stack[depth++] = (Visit){start, side->firsts[start]};
    }
    while (depth) {
        Visit *visit = &walker->stack[depth - 1];
        if (visit->next_link == side->firsts[visit->rank + 1]) {
            if (mark == MARK_ORDERED) {
                walker->finished[walker->finished_count++] = visit->rank;
            }
            count++;
            depth--;
            continue;
        }
        const Link *link = &side->links[visit->next_link++];
        if (!(walker->marks[link->rank] & mark) && mask_admits(walker->graph->edges[link->edge].types, walker->type)) {
            walker->marks[link->rank] |= mark;
            walker->stack[depth++] = (Visit){link->rank, side->firsts[link->rank]};
        }
    }
    return count;
}

/* Kosaraju's algorithm. Of parts that are equally large, one that leads to the others wins. */
static uint32_t find_hub(Walker *walker) {
    const Graph *graph = walker->graph;
    for (uint32_t node = graph->node_count; node-- > 0;) {
        walk(walker, graph->nodes[node].rank, &graph->out, MARK_ORDERED);
    }
    uint32_t hub = 0;
    uint32_t most = 0;
    for (uint32_t i = walker->finished_count; i-- > 0;) {
        const uint32_t size = walk(walker, walker->finished[i], &graph->in, MARK_GROUPED);
        hub = size > most ? walker->finished[i] : hub;
        most = size > most ? size : most;
    }
    return hub;
}

static Strays find_unmarked(const Walker *walker, uint8_t mark) {
    Strays strays = {0};
    for (uint32_t node = 0; node < walker->graph->node_count; node++) {
        if (!(walker->marks[walker->graph->nodes[node].rank] & mark) && strays.count++ < STRAYS_NAMED) {
            strays.first[strays.count - 1] = node;
        }
    }
    return strays;
}

bool graph_find_reach(const Graph *graph, uint64_t type, Reach *reach) {
    Walker walker = {.graph = graph,
                     .type = type,
                     .marks = budget_allocate(graph->budget, graph->node_count),
                     .stack = budget_allocate(graph->budget, graph->node_count * sizeof(Visit)),
                     .finished = budget_allocate(graph->budget, graph->node_count * sizeof(uint32_t))};
    const bool whole = walker.marks && walker.stack && walker.finished;
    if (whole) {
        for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
            walker.marks[node->rank] = mask_admits(node->types, type) ? 0 : MARK_ALL;
        }
        const uint32_t hub = find_hub(&walker);
        walk(&walker, hub, &graph->out, MARK_FROM_HUB);
        walk(&walker, hub, &graph->in, MARK_TO_HUB);
        *reach =
            (Reach){graph->ranked[hub], find_unmarked(&walker, MARK_FROM_HUB), find_unmarked(&walker, MARK_TO_HUB)};
    }
    budget_free(walker.marks);
    budget_free(walker.stack);
    budget_free(walker.finished);
    return whole;
}
