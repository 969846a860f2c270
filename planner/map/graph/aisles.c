#include "planner/map/graph/aisles.h"

#include "planner/map/graph/stance.h"

static uint32_t link_count(const Adjacency *side, uint32_t rank) {
    return side->firsts[rank + 1] - side->firsts[rank];
}

static bool has_facing(const Graph *graph, uint32_t node) {
    const Span rules = graph->nodes[node].rules;
    bool has = false;
    for (uint32_t i = rules.first; i < span_end(rules); i++) {
        has |= !graph->rules[i].action;
    }
    return has;
}

/* For a node that asks no type to face any way. */
static uint32_t bend_between(const Graph *graph, const Stance *before, const Stance *after) {
    return graph_turn(graph, graph->edges[before->edge].to, 0, stance_exit(graph, before), stance_entry(graph, after));
}

/* Turning back can pay where a turn is barred, or where a curve turns the vehicle for nothing. */
static bool is_two_way(const Graph *graph, uint32_t rank) {
    const Link *in = links_begin(&graph->in, rank);
    const Link *out = links_begin(&graph->out, rank);
    const bool is_crossed = in[0].rank != out[0].rank;
    bool is_plain = !graph->bars_turns && in[0].rank != in[1].rank;
    for (size_t i = 0; i < 2; i++) {
        const Stance *arrival = edge_stance(graph, in[i].edge);
        const Stance *departure = edge_stance(graph, out[i].edge);
        is_plain &= in[i].rank != rank && in[i].rank == out[i ^ is_crossed].rank && arrival->entry == arrival->exit &&
                    departure->entry == departure->exit;
    }
    return is_plain;
}

static bool is_inner(const Graph *graph, uint32_t rank) {
    const uint32_t count = link_count(&graph->out, rank);
    const Link *in = links_begin(&graph->in, rank);
    const Link *out = links_begin(&graph->out, rank);
    bool is =
        (count == 1 || count == 2) && link_count(&graph->in, rank) == count && !has_facing(graph, graph->ranked[rank]);
    for (uint32_t i = 0; is && i < count; i++) {
        is = graph->edges[in[i].edge].stances.count == 1 && graph->edges[out[i].edge].stances.count == 1;
    }
    return is && (count == 2 ? is_two_way(graph, rank)
                             : bend_between(graph, edge_stance(graph, in->edge), edge_stance(graph, out->edge)) !=
                                   TURN_BARRED);
}

/* NULL at a junction. */
static Stance *stance_after(const Graph *graph, const Stance *stance) {
    const uint32_t rank = stance->end_rank;
    if (rank_is_junction(graph, rank)) {
        return NULL;
    }
    const Link *out = links_begin(&graph->out, rank);
    out += link_count(&graph->out, rank) == 2 && graph->ranked[out->rank] == graph->edges[stance->edge].from;
    return &graph->stances[graph->edges[out->edge].stances.first];
}

/* Marks the inner nodes of the aisles that leave a junction. */
static void mark_aisles(const Graph *graph, uint32_t rank, bool *marks) {
    for (const Link *link = links_begin(&graph->out, rank); link < links_end(&graph->out, rank); link++) {
        for (const Stance *stance = edge_stance(graph, link->edge); stance; stance = stance_after(graph, stance)) {
            marks[stance->end_rank] = true;
        }
    }
}

/* A ring gets one junction. False without memory. */
static bool find_junctions(Graph *graph) {
    Aisles *aisles = &graph->aisles;
    bool *marks = budget_allocate_zeros(graph->budget, graph->node_count, sizeof *marks);
    if (!marks) {
        return false;
    }
    for (uint32_t rank = 0; rank < graph->node_count; rank++) {
        aisles->junctions[rank] = is_inner(graph, rank) ? GRAPH_NONE : 0;
    }
    for (uint32_t rank = 0; rank < graph->node_count; rank++) {
        if (rank_is_junction(graph, rank)) {
            mark_aisles(graph, rank, marks);
        }
    }
    for (uint32_t rank = 0; rank < graph->node_count; rank++) {
        const bool is_on_ring = !rank_is_junction(graph, rank) && !marks[rank];
        if (is_on_ring || rank_is_junction(graph, rank)) {
            aisles->junctions[rank] = aisles->junction_count++;
            for (const Link *link = links_begin(&graph->out, rank); link < links_end(&graph->out, rank); link++) {
                aisles->count += graph->edges[link->edge].stances.count;
            }
        }
        if (is_on_ring) {
            mark_aisles(graph, rank, marks);
        }
    }
    budget_free(marks);
    return true;
}

static void lay_aisle(Graph *graph, uint32_t index, uint32_t junction, Stance *stance) {
    Aisles *aisles = &graph->aisles;
    Aisle *aisle = &aisles->all[index];
    *aisle = (Aisle){.from = junction, .steps.first = index ? span_end(aisles->all[index - 1].steps) : 0};
    for (const Stance *before = NULL; stance; before = stance, stance = stance_after(graph, stance)) {
        stance->aisle = index;
        stance->step = aisle->steps.first + aisle->steps.count++;
        const GraphEdge *edge = &graph->edges[stance->edge];
        aisles->steps[stance->step] = (AisleStep){.micrometres = edge->micrometres,
                                                  .length = edge->length,
                                                  .max_speed = (float)edge->max_speed,
                                                  .stance = (uint32_t)(stance - graph->stances),
                                                  .edge = stance->edge,
                                                  .to = edge->to,
                                                  .bend = before ? bend_between(graph, before, stance) : 0,
                                                  .speed_percent = edge->speed_percent,
                                                  .is_ride = edge_is_ride(graph, edge),
                                                  .has_news = edge->has_news};
        aisle->to = aisles->junctions[stance->end_rank];
    }
}

static void lay_aisles(Graph *graph) {
    Aisles *aisles = &graph->aisles;
    uint32_t laid = 0;
    for (uint32_t rank = 0; rank < graph->node_count; rank++) {
        const uint32_t junction = aisles->junctions[rank];
        if (junction == GRAPH_NONE) {
            continue;
        }
        for (const Link *link = links_begin(&graph->out, rank); link < links_end(&graph->out, rank); link++) {
            const Span stances = graph->edges[link->edge].stances;
            for (uint32_t i = stances.first; i < span_end(stances); i++) {
                lay_aisle(graph, laid++, junction, &graph->stances[i]);
            }
        }
        aisles->ranks[junction] = rank;
        aisles->first_out[junction + 1] = laid;
    }
}

/* A counting sort. */
static void list_inlets(Aisles *aisles) {
    for (uint32_t i = 0; i < aisles->count; i++) {
        aisles->first_in[aisles->all[i].to]++;
    }
    for (uint32_t junction = 1; junction <= aisles->junction_count; junction++) {
        aisles->first_in[junction] += aisles->first_in[junction - 1];
    }
    for (uint32_t i = aisles->count; i-- > 0;) {
        aisles->inlets[--aisles->first_in[aisles->all[i].to]] = (Inlet){aisles->all[i].from, i};
    }
}

bool aisles_build(Graph *graph) {
    Aisles *aisles = &graph->aisles;
    Budget *budget = graph->budget;
    aisles->junctions = budget_allocate_zeros(budget, graph->node_count, sizeof(uint32_t));
    if (!aisles->junctions || !find_junctions(graph)) {
        return false;
    }
    aisles->all = budget_allocate_zeros(budget, aisles->count, sizeof(Aisle));
    aisles->inlets = budget_allocate_zeros(budget, aisles->count, sizeof(Inlet));
    aisles->steps = budget_allocate_zeros(budget, graph->stance_count, sizeof(AisleStep));
    aisles->ranks = budget_allocate_zeros(budget, aisles->junction_count, sizeof(uint32_t));
    aisles->first_out = budget_allocate_zeros(budget, aisles->junction_count + 1, sizeof(uint32_t));
    aisles->first_in = budget_allocate_zeros(budget, aisles->junction_count + 1, sizeof(uint32_t));
    if (!aisles->all || !aisles->inlets || !aisles->steps || !aisles->ranks || !aisles->first_out ||
        !aisles->first_in) {
        return false;
    }
    aisles->district_scale = ((uint64_t)SIEVE_BITS << 32U) / (graph->stance_count + 1);
    lay_aisles(graph);
    list_inlets(aisles);
    return true;
}

bool changed_aisles_next(ChangedAisles *changed) {
    while (!changed->stances.count) {
        if (!changed->elements.count) {
            if (!changed->area_count) {
                return false;
            }
            changed->area_count--;
            changed->elements = area_elements(*changed->areas++);
        }
        changed->elements.count--;
        const GraphEdge *edge = element_edge(changed->graph, changed->elements.first++);
        changed->stances = edge ? edge->stances : (Span){0};
    }
    changed->stances.count--;
    changed->aisle = changed->graph->stances[changed->stances.first++].aisle;
    return true;
}
