#include "planner/fleet/lane_ramps.h"

#include "planner/fleet/lane_ends.h"

typedef struct {
    const LaneEnds *ends;
    RampVisitor *visit;
    void *context;
} Survey;

static Cost turn_at_goal(const GraphSpace *ground, const Stance *last, const Place *goal) {
    return graph_space_turn(ground, goal->node, stance_exit(ground->graph, last), attitude_of_place(goal));
}

/* Adds the steps after the ramp's last, up to and with `last`. */
static Ramp lengthened(const AisleSpace *space, Ramp ramp, const Stance *last) {
    Span *steps = &ramp.steps[ramp.steps[1].count > 0];
    const Span more = {span_end(*steps), last->step + 1 - span_end(*steps)};
    if (more.count) {
        const uint32_t bend = space->ground.graph->aisles.steps[more.first].bend;
        ramp.terminal.entry += cost_of_turn(space->ground.turn_cost, bend) + aisle_space_cost(space, more);
    }
    steps->count += more.count;
    return ramp;
}

static void offer(const Survey *survey, const Ramp *ramp) {
    if (ramp->terminal.entry < COST_INFINITE) {
        survey->visit(survey->context, ramp);
    }
}

static void end_at_goal(const Survey *survey, const Ramp *begun, const Stance *driven, const Place *goal) {
    const AisleSpace *space = survey->ends->space;
    const Graph *graph = space->ground.graph;
    const uint32_t rank = graph->nodes[goal->node].rank;
    for (const Link *link = links_begin(&graph->in, rank);
         aisle_space_passes(space, rank) && link < links_end(&graph->in, rank); link++) {
        const Stance *last = edge_stance(graph, link->edge);
        if (last->aisle == driven->aisle && last->step >= driven->step) {
            Ramp ramp = lengthened(space, *begun, last);
            ramp.terminal.node = space->first_berth + (uint32_t)(last - graph->stances);
            ramp.terminal.entry += turn_at_goal(&space->ground, last, goal);
            ramp.goal = goal;
            offer(survey, &ramp);
        }
    }
}

/* From a ramp whose last step is `driven`, to the end of that aisle and to each goal before it. */
static void drive_on(const Survey *survey, const Ramp *begun, const Stance *driven) {
    const LaneEnds *ends = survey->ends;
    const AisleSpace *space = ends->space;
    const Graph *graph = space->ground.graph;
    const uint32_t last = graph->aisles.steps[span_end(aisle_space_steps(space, driven)) - 1].stance;
    Ramp ramp = lengthened(space, *begun, &graph->stances[last]);
    ramp.terminal.node = aisle_space_node(space, graph_space_after(&space->ground, last));
    offer(survey, &ramp);
    for (size_t i = 0; aisle_space_passes(space, driven->end_rank) && i < ends->goal_count; i++) {
        end_at_goal(survey, begun, driven, &ends->goals[i]);
    }
}

/* A vehicle that may not turn back between two nodes can do so on the next. */
static void turn_back(const Survey *survey, const Ramp *begun, const Stance *driven) {
    const AisleSpace *space = survey->ends->space;
    const GraphSpace *ground = &space->ground;
    const Graph *graph = ground->graph;
    const uint32_t rank = driven->end_rank;
    for (const Link *link = links_begin(&graph->out, rank);
         aisle_space_passes(space, rank) && link < links_end(&graph->out, rank); link++) {
        const Stance *back = edge_stance(graph, link->edge);
        Ramp ramp = *begun;
        ramp.steps[1] = (Span){back->step, 1};
        ramp.terminal.entry +=
            aisle_space_cost(space, ramp.steps[1]) +
            graph_space_turn(ground, graph->ranked[rank], stance_exit(graph, driven), stance_entry(graph, back));
        if (back->step != driven->step + 1 && ramp.terminal.entry < COST_INFINITE) {
            drive_on(survey, &ramp, back);
        }
    }
}

static void begin_each(const Survey *survey, void (*go_on)(const Survey *, const Ramp *, const Stance *)) {
    const LaneEnds *ends = survey->ends;
    const GraphSpace *ground = &ends->space->ground;
    for (LaneStart start = {.space = ground, .footing = ends->footing, .pose = ends->pose}; lane_start_next(&start);) {
        const Stance *first = &ground->graph->stances[start.stance];
        go_on(survey, &(Ramp){start.terminal, .steps = {{first->step, 1}}}, first);
    }
}

void ramps_from_start(const LaneEnds *ends, RampVisitor *visit, void *context) {
    const Survey survey = {ends, visit, context};
    const AisleSpace *space = ends->space;
    const uint32_t node = ends->footing->node;
    if (node == GRAPH_NONE) {
        begin_each(&survey, drive_on);
        begin_each(&survey, turn_back);
        return;
    }
    const uint32_t rank = space->ground.graph->nodes[node].rank;
    if (space->ground.by_stances || aisle_space_passes(space, rank)) {
        begin_each(&survey, drive_on);
    } else {
        offer(&survey, &(Ramp){.terminal.node = aisle_space_node(space, rank)});
    }
}

/* Leads each way of arriving at a junction onto a ramp that begins there, facing as `departure`. */
static void arrive(const Survey *survey, uint32_t node, Attitude departure, const Ramp *rest) {
    const AisleSpace *space = survey->ends->space;
    for (LaneArrival arrival = {&space->ground, node, .departure = departure}; lane_arrival_next(&arrival);) {
        Ramp ramp = *rest;
        ramp.terminal.node = aisle_space_node(space, arrival.terminal.node);
        ramp.terminal.entry += arrival.terminal.entry;
        offer(survey, &ramp);
    }
}

static void arrive_inside(const Survey *survey, const Stance *last, const Place *goal) {
    const AisleSpace *space = survey->ends->space;
    const Graph *graph = space->ground.graph;
    const uint32_t first_step = aisle_space_steps(space, last).first;
    const Stance *first = &graph->stances[graph->aisles.steps[first_step].stance];
    const Span steps = {first_step, last->step + 1 - first_step};
    const Cost cost = aisle_space_cost(space, steps) + turn_at_goal(&space->ground, last, goal);
    arrive(survey, graph->edges[first->edge].from, stance_entry(graph, first), &(Ramp){{0, cost}, {steps}, goal});
}

void ramps_to_goals(const LaneEnds *ends, RampVisitor *visit, void *context) {
    const Survey survey = {ends, visit, context};
    const Graph *graph = ends->space->ground.graph;
    for (const Place *goal = ends->goals; goal < ends->goals + ends->goal_count; goal++) {
        const uint32_t rank = graph->nodes[goal->node].rank;
        if (!aisle_space_passes(ends->space, rank)) {
            arrive(&survey, goal->node, attitude_of_place(goal), &(Ramp){.goal = goal});
            continue;
        }
        for (const Link *link = links_begin(&graph->in, rank); link < links_end(&graph->in, rank); link++) {
            arrive_inside(&survey, edge_stance(graph, link->edge), goal);
        }
    }
}
