#include "planner/map/graph/stance.h"

/* Lines that were drawn to meet smoothly are seldom exact, so 5 degrees count as no turn. */
enum { SLIGHT_TURN = BEARING_EIGHTH / 9, MOST_STANCES = 8, LENGTHLESS_PASSES = 4 };

static bool has_direction(const GraphEdge *edge) {
    return edge->entry != BEARING_ANY || (edge->is_global && edge->orientation_count);
}

/* Where turns are barred, it matters whether a vehicle that may choose goes forwards or backwards. */
static uint32_t room_for(const Graph *graph, const GraphEdge *edge) {
    if (!has_direction(edge)) {
        return MOST_STANCES;
    }
    return edge->orientation_count ? edge->orientation_count : graph->bars_turns ? 2 : 1;
}

static double orientation_of(const GraphEdge *edge, uint32_t choice) {
    return edge->orientation_count ? edge->orientations[choice] : choice * M_PI;
}

static Bearing facing_along(const GraphEdge *edge, uint32_t choice, Bearing line) {
    const bool is_global = edge->is_global && edge->orientation_count;
    return ((is_global ? 0 : line) + bearing_of_angle(orientation_of(edge, choice))) % BEARING_TURN;
}

static void add_facing(Graph *graph, uint32_t index, Bearing facing) {
    Span *span = &graph->edges[index].stances;
    Stance *stances = graph->stances + span->first;
    for (uint32_t i = 0; i < span->count; i++) {
        if (stances[i].entry == facing) {
            return;
        }
    }
    if (span->count < MOST_STANCES) {
        stances[span->count++] = (Stance){index, facing, facing, .end_rank = graph->nodes[graph->edges[index].to].rank};
    }
}

static void borrow_facings(Graph *graph, uint32_t index, const Adjacency *side, uint32_t node) {
    const uint32_t rank = graph->nodes[node].rank;
    for (const Link *link = links_begin(side, rank);
         link < links_end(side, rank) && graph->edges[index].stances.count < MOST_STANCES &&
         link < links_begin(side, rank) + GRAPH_MAX_NAMES;
         link++) {
        const Span theirs = graph->edges[link->edge].stances;
        for (uint32_t i = theirs.first; i < theirs.first + theirs.count; i++) {
            add_facing(graph, index, side == &graph->in ? graph->stances[i].exit : graph->stances[i].entry);
        }
    }
}

/* An edge with no length is driven facing as its neighbours are, so that it hides no turn. */
static void face_lengthless(Graph *graph) {
    for (int pass = 0; pass <= LENGTHLESS_PASSES; pass++) {
        for (uint32_t i = 0; i < graph->edge_count; i++) {
            const GraphEdge *edge = &graph->edges[i];
            if (!has_direction(edge) && pass < LENGTHLESS_PASSES) {
                borrow_facings(graph, i, &graph->in, edge->from);
                borrow_facings(graph, i, &graph->out, edge->to);
            } else if (!edge->stances.count) {
                add_facing(graph, i, 0);
            }
        }
    }
}

bool stances_build(Graph *graph) {
    uint32_t widest = 1;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        GraphEdge *edge = &graph->edges[graph->out.links[i].edge];
        const uint32_t room = room_for(graph, edge);
        edge->stances = (Span){graph->stance_count, has_direction(edge) ? room : 0};
        graph->stance_count += room;
        widest = room > widest ? room : widest;
    }
    graph->most_stances = graph->most_links * widest;
    graph->stances = budget_allocate_zeros(graph->budget, graph->stance_count, sizeof(Stance));
    if (!graph->stances) {
        return false;
    }
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const GraphEdge *edge = &graph->edges[i];
        for (uint32_t choice = 0; choice < edge->stances.count; choice++) {
            graph->stances[edge->stances.first + choice] =
                (Stance){i, facing_along(edge, choice, edge->entry), facing_along(edge, choice, edge->exit), choice,
                         .end_rank = graph->nodes[edge->to].rank};
        }
    }
    face_lengthless(graph);
    return true;
}

Attitude stance_entry(const Graph *graph, const Stance *stance) {
    const GraphEdge *edge = &graph->edges[stance->edge];
    return (Attitude){stance->entry, edge->bars_at_start, edge->rotates};
}

Attitude stance_exit(const Graph *graph, const Stance *stance) {
    const GraphEdge *edge = &graph->edges[stance->edge];
    return (Attitude){stance->exit, edge->bars_at_end, edge->rotates && !edge->orientation_count};
}

static uint32_t turn_between(Bearing from, Bearing to, uint32_t bars) {
    const uint32_t shortest = bearing_between(from, to);
    if (!bars || shortest <= SLIGHT_TURN) {
        return shortest;
    }
    return bars == BARS_TURNING ? TURN_BARRED : (bars == BARS_CLOCKWISE ? to - from : from - to) % BEARING_TURN;
}

uint32_t graph_turn(const Graph *graph, uint32_t node, uint64_t type, Attitude arrival, Attitude departure) {
    const uint32_t bars = arrival.bars | departure.bars;
    const Bearing facing = graph_node_facing(graph, node, type);
    if (facing == BEARING_ANY) {
        return turn_between(arrival.facing, departure.facing,
                            arrival.turns_on_edge || departure.turns_on_edge ? 0 : bars);
    }
    const uint32_t first = turn_between(arrival.facing, facing, arrival.turns_on_edge ? 0 : bars);
    const uint32_t second = turn_between(facing, departure.facing, departure.turns_on_edge ? 0 : bars);
    return first == TURN_BARRED || second == TURN_BARRED ? TURN_BARRED : first + second;
}

Bearing stance_facing(const Graph *graph, const Stance *stance, Point direction) {
    const GraphEdge *edge = &graph->edges[stance->edge];
    return edge->curve.count ? facing_along(edge, stance->choice, bearing_of_angle(atan2(direction.y, direction.x)))
                             : stance->entry;
}

bool stance_orientation(const Graph *graph, const Stance *stance, double *orientation) {
    const GraphEdge *edge = &graph->edges[stance->edge];
    *orientation = orientation_of(edge, stance->choice);
    return edge->orientation_count || stance->choice;
}
