#include "planner/map/graph/build.h"

#include "planner/map/graph/aisles.h"
#include "planner/map/graph/nearby.h"
#include "planner/map/graph/stance.h"

Graph *graph_new(Budget *budget, uint32_t node_count, uint32_t edge_count) {
    Graph *graph = budget_allocate(budget, sizeof *graph);
    if (!graph) {
        return NULL;
    }
    *graph = (Graph){.node_count = node_count, .edge_count = edge_count, .budget = budget};
    graph->nodes = budget_allocate_zeros(budget, node_count, sizeof(GraphNode));
    graph->edges = budget_allocate_zeros(budget, edge_count, sizeof(GraphEdge));
    graph->by_name = budget_allocate_zeros(budget, graph_element_count(graph), sizeof(uint32_t));
    if (!graph->nodes || !graph->edges || !graph->by_name) {
        graph_free(graph);
        return NULL;
    }
    return graph;
}

static const char *name_of(const Graph *graph, const void *index, bool is_edge) {
    const uint32_t at = *(const uint32_t *)index;
    return graph_words(graph, is_edge ? graph->edges[at].name : graph->nodes[at].name);
}

static int by_node_name(const void *a, const void *b, void *graph) {
    return strcmp(name_of(graph, a, false), name_of(graph, b, false));
}

static int by_edge_name(const void *a, const void *b, void *graph) {
    return strcmp(name_of(graph, a, true), name_of(graph, b, true));
}

static void sort_names(Graph *graph, uint32_t *indices, uint32_t count,
                       int (*order)(const void *, const void *, void *)) {
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    qsort_r(indices, count, sizeof *indices, order, graph);
}

uint32_t graph_sort_nodes(Graph *graph) {
    uint32_t *sorted = graph->by_name;
    sort_names(graph, sorted, graph->node_count, by_node_name);
    for (uint32_t i = 1; i < graph->node_count; i++) {
        if (by_node_name(&sorted[i - 1], &sorted[i], graph) == 0) {
            return sorted[i] > sorted[i - 1] ? sorted[i] : sorted[i - 1];
        }
    }
    return GRAPH_NONE;
}

static bool rank_nodes(Graph *graph) {
    graph->ranked = budget_allocate_zeros(graph->budget, graph->node_count, sizeof(uint32_t));
    uint32_t rank = 0;
    for (uint32_t i = 0; graph->ranked && i < graph_element_count(graph); i++) {
        const uint32_t element = graph->by_place[i];
        if (element < graph->node_count) {
            graph->nodes[element].rank = rank;
            graph->ranked[rank++] = element;
        }
    }
    return graph->ranked != NULL;
}

/* A counting sort, which keeps the edges of each node in their order. */
static bool link_side(Graph *graph, Adjacency *side) {
    const bool outward = side == &graph->out;
    uint32_t *ends = side->firsts = budget_allocate_zeros(graph->budget, graph->node_count + 1, sizeof(uint32_t));
    side->links = budget_allocate_zeros(graph->budget, graph->edge_count, sizeof(Link));
    if (!ends || !side->links) {
        return false;
    }
    for (const GraphEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const uint32_t links = ++ends[graph->nodes[outward ? edge->from : edge->to].rank];
        graph->most_links = links > graph->most_links ? links : graph->most_links;
    }
    for (uint32_t rank = 1; rank <= graph->node_count; rank++) {
        ends[rank] += ends[rank - 1];
    }
    for (uint32_t i = graph->edge_count; i-- > 0;) {
        const GraphEdge *edge = &graph->edges[i];
        const uint32_t from = graph->nodes[edge->from].rank;
        const uint32_t to = graph->nodes[edge->to].rank;
        side->links[--ends[outward ? from : to]] = (Link){outward ? to : from, i, edge->micrometres};
    }
    return true;
}

static void sum_up(Graph *graph) {
    for (const GraphEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const bool has_sets = edge->load_sets != GRAPH_ALL && edge->loaded != LOAD_EMPTY;
        graph->variant_count += edge->is_variant;
        const double straight =
            point_distance(place_metres(&graph->nodes[edge->from].place), place_metres(&graph->nodes[edge->to].place));
        graph->has_shortcuts |= (double)edge->micrometres < straight * GRAPH_MICROMETRES * GRAPH_NEARLY_STRAIGHT;
        graph->admits_all |= edge->types == GRAPH_ALL;
        graph->bars_turns |= edge->bars_at_start || edge->bars_at_end;
        graph->types_by_load |= edge->loaded != LOAD_UNSAID || has_sets ? edge->types : 0;
        graph->types_by_load_set |= has_sets ? edge->types : 0;
    }
}

static int by_fixture(const void *a, const void *b, void *graph) {
    const int order = tags_compare(graph, a, b);
    return order ? order : (int)((const Tag *)a)->element - (int)((const Tag *)b)->element;
}

bool graph_finish(Graph *graph) {
    const size_t bytes = graph->text_size + graph->rule_count * sizeof(Rule) + graph->curve_size * sizeof(Point) +
                         graph->tag_count * sizeof(Tag);
    if (!budget_take(graph->budget, bytes)) {
        return false;
    }
    graph->charged_bytes = bytes;
    sort_names(graph, graph->by_name + graph->node_count, graph->edge_count, by_edge_name);
    if (graph->tags) {
        qsort_r(graph->tags, graph->tag_count, sizeof(Tag), by_fixture, graph);
    }
    sum_up(graph);
    return nearby_build(graph) && rank_nodes(graph) && link_side(graph, &graph->out) && link_side(graph, &graph->in) &&
           stances_build(graph) && aisles_build(graph);
}
