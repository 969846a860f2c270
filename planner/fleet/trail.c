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

void trail_price(Trail *trail, const GraphSpace *space, Attitude ending) {
    const Graph *graph = space->graph;
    Terrain *terrain = space->terrain;
    Attitude departure = ending;
    Cost rest = 0;
    for (uint32_t i = trail->count; i-- > 0;) {
        TrailLeg *leg = &trail->legs[i];
        const Stance *stance = &graph->stances[leg->stance];
        const GraphEdge *edge = &graph->edges[stance->edge];
        const Cell cell = edge_cell(graph, stance->edge);
        const Pace zoned = {terrain_tile(terrain, cell)->max_speeds[tile_offset_of(cell)], 0};
        trail->edges[i] = stance->edge;
        leg->pace = pace_stricter(zoned, (Pace){(float)edge->max_speed, edge->speed_percent});
        leg->toll = lane_toll(terrain, graph, stance->edge, edge->micrometres);
        leg->rest =
            cost_min(rest + graph_space_turn(space, edge->to, stance_exit(graph, stance), departure), COST_INFINITE);
        rest = lane_is_barred(terrain, graph, stance->edge) ? COST_INFINITE : leg->rest + leg->toll;
        departure = stance_entry(graph, stance);
    }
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
