#include "planner/fleet/trail.h"

static size_t bytes_for(uint32_t count) {
    return sizeof(Trail) + count * (sizeof(TrailLeg) + sizeof(uint32_t));
}

Trail *trail_new(uint32_t count) {
    Trail *trail = malloc(bytes_for(count));
    if (trail) {
        atomic_init(&trail->refs, 1);
        trail->count = count;
        trail->edges = (uint32_t *)(trail->legs + count);
    }
    return trail;
}

/* At the end of a leg, given the one after it. */
static Cost turn_after(const Trail *trail, const GraphSpace *space, uint32_t leg, Attitude ending) {
    const Graph *graph = space->graph;
    const AisleStep *step = trail_step(trail, graph, leg);
    const Attitude departure =
        leg + 1 < trail->count ? stance_entry(graph, &graph->stances[trail->legs[leg + 1].stance]) : ending;
    return graph_space_turn(space, step->to, stance_exit(graph, &graph->stances[step->stance]), departure);
}

void trail_price(Trail *trail, const GraphSpace *space, Attitude ending) {
    const Graph *graph = space->graph;
    Terrain *terrain = space->terrain;
    Cost rest = 0;
    trail->districts = (Sieve){0};
    for (uint32_t i = trail->count; i-- > 0;) {
        TrailLeg *leg = &trail->legs[i];
        const AisleStep *step = trail_step(trail, graph, i);
        const Cell cell = edge_cell(graph, step->edge);
        const Pace zoned = {terrain_tile(terrain, cell)->max_speeds[tile_offset_of(cell)], 0};
        sieve_add(&trail->districts, step_district(graph, leg->step));
        trail->edges[i] = step->edge;
        leg->stance = step->stance;
        leg->pace = pace_stricter(zoned, (Pace){step->max_speed, step->speed_percent});
        leg->toll = lane_toll(terrain, graph, step->edge, step->micrometres);
        leg->rest = cost_min(rest + (space->by_stances ? turn_after(trail, space, i, ending) : 0), COST_INFINITE);
        rest = lane_is_barred(terrain, graph, step->edge) ? COST_INFINITE : leg->rest + leg->toll;
    }
}

bool trail_is_barred(const Trail *trail, const GraphSpace *space, uint32_t first) {
    bool is_barred = false;
    for (uint32_t i = first; !is_barred && i < trail->count; i++) {
        is_barred = lane_is_barred(space->terrain, space->graph, trail->edges[i]);
    }
    return is_barred;
}

Trail *trail_retain(Trail *trail) {
    if (trail) {
        refcount_retain(&trail->refs);
    }
    return trail;
}

void trail_release(Trail *trail) {
    if (trail && refcount_release(&trail->refs)) {
        free(trail);
    }
}

size_t trail_bytes(const Trail *trail) {
    return trail ? bytes_for(trail->count) : 0;
}
