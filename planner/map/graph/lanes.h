/* What one kind of vehicle sees of a graph's nodes and edges: the tiles of its terrain.
 *
 * An edge's surcharge there is the sum of two weights above plain, and it is barred if it or either node is closed. */
#pragma once

#include "planner/map/derive.h"

/* Beside MOVES_BARRED and MOVES_CLOSED. */
enum {
    LANE_FOREIGN = 0x1000,  /* it is not for this type of vehicle */
    LANE_HAS_EXIT = 0x2000, /* it is closed only by zones that let out a vehicle which is there */
};

/* For an edge with LANE_HAS_EXIT: whether a vehicle at this pose on it has left behind, or is inside, each zone that
 * closes it. */
bool lanes_let_on(const Obstacles *obstacles, uint32_t edge, const Place *pose);

/* NULL without memory. */
TerrainTile *lanes_derive_tile(const Obstacles *obstacles, TileIndex index, Budget *budget);
