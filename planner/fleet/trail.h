/* A way over a graph: its edges in order, with what each cost when it was built. Immutable once priced, and shared by
 * every route that drives on it. */
#pragma once

#include "planner/map/graph/aisles.h"
#include "planner/search/graph_space.h"

typedef struct {
    uint32_t step, stance;
    Pace pace;
    Cost toll;
    Cost rest; /* of all that follows it, turns included; COST_INFINITE if any of that is barred */
} TrailLeg;

typedef struct {
    Refcount refs;
    uint32_t count;
    uint32_t goal;    /* the node where it ends */
    uint32_t *edges;  /* of its legs, apart from them for quick scans */
    Potentials goals; /* the greatest of all nodes where it might have ended */
    Sieve districts;  /* of its steps */
    TrailLeg legs[];
} Trail;

/* What a way keeps at hand for the changes that miss it. */
typedef struct {
    Sieve districts;  /* its trail's */
    Sieve hindrances; /* as an AisleSpace has them. No other aisle can give a cheaper way by getting cheaper. */
} LaneWatch;

/* Set the legs' steps, its goal and `goals`, and then price it. NULL without memory. */
Trail *trail_new(uint32_t count);

/* `ending` is how the vehicle must face at the goal. Whether the first leg is barred is not looked at. */
void trail_price(Trail *trail, const GraphSpace *space, Attitude ending);

/* Whether any leg from `first` on is barred now, which is far quicker to tell than its price. */
bool trail_is_barred(const Trail *trail, const GraphSpace *space, uint32_t first);

Trail *trail_retain(Trail *trail);
void trail_release(Trail *trail);
size_t trail_bytes(const Trail *trail);

static inline const GraphEdge *trail_edge(const Trail *trail, const Graph *graph, uint32_t leg) {
    return &graph->edges[trail->edges[leg]];
}

static inline const AisleStep *trail_step(const Trail *trail, const Graph *graph, uint32_t leg) {
    return &graph->aisles.steps[trail->legs[leg].step];
}

/* The node that a leg leaves; after the last leg, the goal. */
static inline uint32_t trail_node(const Trail *trail, const Graph *graph, uint32_t leg) {
    return leg == trail->count ? trail->goal
           : leg               ? trail_step(trail, graph, leg - 1)->to
                               : trail_edge(trail, graph, 0)->from;
}
