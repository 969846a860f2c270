#include "planner/map/graph/graph.h"

#include "planner/array.h"

void graph_free(Graph *graph) {
    if (!graph) {
        return;
    }
    const Aisles *aisles = &graph->aisles;
    void *const parts[] = {aisles->all,       aisles->steps,     aisles->junctions, aisles->ranks,
                           aisles->first_out, aisles->first_in,  aisles->inlets,    graph->nodes,
                           graph->edges,      graph->by_name,    graph->by_place,   graph->boxes,
                           graph->ranked,     graph->out.firsts, graph->out.links,  graph->in.firsts,
                           graph->in.links,   graph->stances,    graph->potentials, graph->junction_potentials};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        budget_free(parts[i]);
    }
    budget_adjust(graph->budget, graph->charged_bytes, 0);
    free(graph->text);
    free(graph->rules);
    free(graph->curves);
    free(graph->tags);
    budget_free(graph);
}

/* The text holds the JSON of every element. */
bool graphs_equal(const Graph *a, const Graph *b) {
    return a == b || (a->text_size == b->text_size && memcmp(a->text, b->text, a->text_size) == 0);
}

static const char *sorted_name(const Graph *graph, uint32_t index) {
    const uint32_t found = graph->by_name[index];
    return graph_words(graph, index < graph->node_count ? graph->nodes[found].name : graph->edges[found].name);
}

static Span find_names(const Graph *graph, Span among, const char *name) {
    const uint32_t end = among.first + among.count;
    Span found = {among.first, 0};
    for (uint32_t high = end; found.first < high;) {
        const uint32_t middle = (found.first + high) / 2;
        if (strcmp(sorted_name(graph, middle), name) < 0) {
            found.first = middle + 1;
        } else {
            high = middle;
        }
    }
    while (found.first + found.count < end && strcmp(sorted_name(graph, found.first + found.count), name) == 0) {
        found.count++;
    }
    return found;
}

uint32_t graph_find_node(const Graph *graph, const char *name) {
    const Span found = find_names(graph, (Span){0, graph->node_count}, name);
    return found.count ? graph->by_name[found.first] : GRAPH_NONE;
}

Span graph_find_edges(const Graph *graph, const char *name) {
    return find_names(graph, (Span){graph->node_count, graph->edge_count}, name);
}

uint32_t names_find(const Graph *graph, const Names *names, const char *name) {
    for (uint32_t i = 0; i < names->count; i++) {
        if (strcmp(graph_words(graph, names->names[i]), name) == 0) {
            return i;
        }
    }
    return GRAPH_NONE;
}

uint64_t graph_type_bit(const Graph *graph, const Id *type) {
    const uint32_t index = !*type->text && graph->types.count == 1 ? 0 : names_find(graph, &graph->types, type->text);
    return index == GRAPH_NONE ? 0 : UINT64_C(1) << index;
}

bool edge_takes_load(const GraphEdge *edge, Load loaded, uint64_t load_set) {
    return (edge->loaded == LOAD_UNSAID || edge->loaded == loaded) &&
           (loaded == LOAD_EMPTY || mask_admits(edge->load_sets, load_set));
}

const Rule *graph_find_action(const Graph *graph, uint32_t node, const Id *action, const Id *station, uint64_t type) {
    const Span rules = graph->nodes[node].rules;
    for (uint32_t i = rules.first; i < rules.first + rules.count; i++) {
        const Rule *rule = &graph->rules[i];
        if (mask_admits(rule->types, type) && strcmp(graph_words(graph, rule->action), action->text) == 0 &&
            (!rule->station || !*station->text || strcmp(graph_words(graph, rule->station), station->text) == 0)) {
            return rule;
        }
    }
    return NULL;
}

Bearing graph_node_facing(const Graph *graph, uint32_t node, uint64_t type) {
    const Span rules = graph->nodes[node].rules;
    for (uint32_t i = rules.first; i < rules.first + rules.count; i++) {
        if (!graph->rules[i].action && mask_admits(graph->rules[i].types, type)) {
            return graph->rules[i].facing;
        }
    }
    return BEARING_ANY;
}

bool graph_carry_place(const Graph *from, const Graph *to, Place *place) {
    const bool has_node = place->form == PLACE_NODE || place->has_last_node;
    const uint32_t node = has_node ? graph_find_node(to, graph_words(from, from->nodes[place->node].name)) : GRAPH_NONE;
    if (place->form == PLACE_NODE) {
        *place = node == GRAPH_NONE ? *place : to->nodes[node].place;
        return node != GRAPH_NONE;
    }
    const bool is_flat = from->levels.count == 1 && to->levels.count == 1;
    const uint32_t level =
        is_flat ? 0 : names_find(to, &to->levels, graph_words(from, from->levels.names[place->floor]));
    place->has_last_node = node != GRAPH_NONE;
    place->node = place->has_last_node ? node : 0;
    place->floor = (uint8_t)level;
    place->has_floor |= level > 0;
    return level != GRAPH_NONE;
}

bool graph_add_edges_at(const Graph *graph, uint32_t element, Areas *areas) {
    const Adjacency *const sides[] = {&graph->out, &graph->in};
    bool whole = true;
    for (size_t i = 0; element < graph->node_count && i < COUNT_OF(sides); i++) {
        const uint32_t rank = graph->nodes[element].rank;
        for (const Link *link = links_begin(sides[i], rank); whole && link < links_end(sides[i], rank); link++) {
            whole = areas_add(areas, rect_of(edge_cell(graph, link->edge)));
        }
    }
    return whole;
}

const Point *graph_edge_line(const Graph *graph, const GraphEdge *edge, Point ends[2], size_t *count) {
    ends[0] = place_metres(&graph->nodes[edge->from].place);
    ends[1] = place_metres(&graph->nodes[edge->to].place);
    *count = edge->curve.count ? edge->curve.count : 2;
    return edge->curve.count ? graph->curves + edge->curve.first : ends;
}
