#include "planner/search/lens.h"

#define BLEND_EUCLIDEAN 0.7

/* Costs are rounded, so a distance stays a little below them. */
#define JUST_UNDER (2 * GRAPH_NEARLY_STRAIGHT - 1)

static const Lens *lens_of(const Space *space) {
    return (const Lens *)space;
}

bool tactics_overestimate(const Tactics *tactics, const Frame *frame, uint32_t moves) {
    const Heuristic heuristic = tactics->heuristic;
    if (heuristic == HEURISTIC_ZERO || tactics->weight > 1) {
        return heuristic != HEURISTIC_ZERO;
    }
    if (heuristic == HEURISTIC_OWN || heuristic == HEURISTIC_LANDMARKS) {
        return false;
    }
    const bool is_short = heuristic == HEURISTIC_EUCLIDEAN || heuristic == HEURISTIC_CHEBYSHEV;
    if (frame->graph) {
        return !is_short || frame->graph->has_shortcuts;
    }
    return frame->lifts_move_sideways || (!is_short && heuristic != HEURISTIC_OCTILE && moves == HEADING_COUNT);
}

/* From above: in cells on its own floor, or in metres. */
static Point point_at(const Frame *frame, Cell place) {
    return frame->graph ? place_metres(&frame->graph->nodes[cell_element(place)].place)
                        : point_of(frame_on_own_floor(frame, place));
}

static Cost distance_between(const Lens *lens, Cell from, Cell to) {
    const Frame *frame = lens->frame;
    const Heuristic heuristic = lens->tactics->heuristic;
    if (!frame->graph && (heuristic == HEURISTIC_OCTILE || heuristic == HEURISTIC_MANHATTAN)) {
        return cost_on_open_floor(frame_on_own_floor(frame, from), frame_on_own_floor(frame, to),
                                  heuristic == HEURISTIC_OCTILE ? HEADING_COUNT : HEADING_STRAIGHT_COUNT);
    }
    const Point a = point_at(frame, from);
    const Point b = point_at(frame, to);
    const double longer = fmax(fabs(a.x - b.x), fabs(a.y - b.y));
    const double shorter = fmin(fabs(a.x - b.x), fabs(a.y - b.y));
    const double straight = point_distance(a, b);
    const double distances[] = {[HEURISTIC_MANHATTAN] = longer + shorter,
                                [HEURISTIC_EUCLIDEAN] = straight,
                                [HEURISTIC_OCTILE] = longer + (M_SQRT2 - 1) * shorter,
                                [HEURISTIC_CHEBYSHEV] = longer,
                                [HEURISTIC_BLEND] =
                                    BLEND_EUCLIDEAN * straight + (1 - BLEND_EUCLIDEAN) * (longer + shorter)};
    const double unit = frame->graph ? GRAPH_COST_UNIT : (double)COST_UNIT;
    return (Cost)fmin(distances[heuristic] * unit * JUST_UNDER, (double)COST_INFINITE / 4);
}

static Cost unweighted(const Lens *lens, const Beacon *beacon, EdgeSide side, Node node) {
    const Space *ground = lens->ground;
    const Tactics *tactics = lens->tactics;
    if (tactics->heuristic != HEURISTIC_OWN && tactics->heuristic != HEURISTIC_LANDMARKS) {
        return tactics->heuristic == HEURISTIC_ZERO
                   ? 0
                   : distance_between(lens, beacon->place, ground->place(ground, node));
    }
    return ground->estimate(ground, beacon, side, node);
}

static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    const Lens *lens = lens_of(space);
    const Cost cost = unweighted(lens, beacon, side, node);
    const double weight = lens->tactics->weight;
    return weight > 1 ? (Cost)fmin((double)cost * weight, (double)COST_INFINITE / 4) : cost;
}

static bool is_in_window(const Lens *lens, Node node) {
    const Frame *frame = lens->frame;
    const Point point = point_at(frame, lens->ground->place(lens->ground, node));
    const Point start = frame->graph ? lens->start : point_at(frame, cell_at(lens->start));
    return fmax(fabs(point.x - start.x), fabs(point.y - start.y)) <=
           lens->tactics->window / frame_cell_size(frame) + POINT_EPSILON;
}

static uint32_t edges_of(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const Space *ground = lens_of(space)->ground;
    return ground->edges(ground, node, side, edges);
}

static uint32_t watched_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const Lens *lens = lens_of(space);
    Sighting *sighting = lens->sighting;
    const uint32_t count = edges_of(space, node, side, edges);
    if (side == EDGES_IN) {
        return count;
    }
    const Cost distance = lens->ground->estimate(lens->ground, &lens->aim, EDGES_IN, node);
    if (distance < sighting->distance) {
        sighting->distance = distance;
        sighting->nearest = node;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        edges[kept] = edges[i];
        kept += lens->tactics->window == 0 || is_in_window(lens, edges[i].node);
    }
    sighting->met_window |= kept < count;
    return kept;
}

static uint32_t straight_on(const Space *space, Edge arrival, EdgeSide side, Edge *edges, uint32_t most) {
    const Space *ground = lens_of(space)->ground;
    return ground->straight_on(ground, arrival, side, edges, most);
}

static Cell place(const Space *space, Node node) {
    const Space *ground = lens_of(space)->ground;
    return ground->place(ground, node);
}

void lens_focus(Lens *lens, uint32_t moves) {
    const Tactics *tactics = lens->tactics;
    lens->space = (Space){.last_node = lens->ground->last_node,
                          .max_degree = lens->ground->max_degree,
                          .edges = tactics_cut_short(tactics) ? watched_edges : edges_of,
                          .straight_on = straight_on,
                          .estimate = estimate,
                          .place = place,
                          .is_hasty = tactics->queue_cap || tactics_overestimate(tactics, lens->frame, moves)};
    *lens->sighting = (Sighting){.distance = COST_INFINITE};
}
