/* A graph's space with its aisles contracted. An edge is a whole aisle, with its index as its heading. A node is a
 * junction, or where the ground's nodes are stances, an aisle that has been driven to its end.
 *
 * After those come the berths, one at the end of each stance. They have no edges, and serve as both start and goal of a
 * way that never comes to a junction. */
#pragma once

#include "planner/map/graph/aisles.h"
#include "planner/search/graph_space.h"

typedef struct {
    Space space;
    GraphSpace ground;
    bool is_contracted; /* otherwise each stance counts as an aisle, and the space to search is the ground */
    Node first_berth;
    /* Gets each aisle that a search finds barred or dearer than plain. What it knows of the others is true of them at
     * their cheapest, so it need not hear of their falls. */
    Sieve *hindrances;
} AisleSpace;

AisleSpace aisle_space(GraphSpace ground, bool contracts, Sieve *hindrances);

/* The steps of the aisle that holds a stance. */
Span aisle_space_steps(const AisleSpace *space, const Stance *stance);

/* Those of a leg of a way that was found, in the order of driving. */
Span aisle_space_leg(const AisleSpace *space, Edge leg);

/* For a node of the ground that is at a junction. */
Node aisle_space_node(const AisleSpace *space, Node ground);

/* What some steps of one aisle cost, with the turns between them. COST_INFINITE if one is barred. */
Cost aisle_space_cost(const AisleSpace *space, Span steps);

/* Looks for hindrances among the aisles that hold the edges on one side of a graph's node, as a search would. */
void aisle_space_heed(const AisleSpace *space, uint32_t node, EdgeSide side);

/* As grid_space_lower, for a contracted space. */
bool aisle_space_lower(const AisleSpace *space, Search *search, Rect area, int64_t *work);

static inline const Space *aisle_space_to_search(const AisleSpace *space) {
    return space->is_contracted ? &space->space : &space->ground.space;
}

static inline bool aisle_space_passes(const AisleSpace *space, uint32_t rank) {
    return space->is_contracted && !rank_is_junction(space->ground.graph, rank);
}
