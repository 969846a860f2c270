/* A grid's network: every so many columns and rows, and those that a lift stops on, with 4-way links. A pose or a goal
 * between its points is joined to them by a straight leg. */
#pragma once

#include "planner/traffic/network.h"

uint64_t lattice_most_spots(const Frame *frame, double pitch);

/* False without memory. */
bool lattice_lay(Network *network, double pitch);

/* A link is a spot and a heading. After those come the rides, one to each landing. */
static inline uint32_t lattice_link(Node node, uint32_t heading) {
    return node * HEADING_STRAIGHT_COUNT + heading;
}

static inline uint32_t lattice_ride(const Network *network, uint32_t landing) {
    return lattice_link(network->spot_count, landing);
}

/* Spots are numbered in pages of 8 by 8. */
static inline Node lattice_node(const Network *network, uint32_t column, uint32_t row) {
    return ((row / 8 * ((network->columns + 7) / 8) + column / 8) * 8 + row % 8) * 8 + column % 8;
}

/* The columns and rows that lie in a box, and `more` on each side. */
Rect lattice_lines_in(const Network *network, Box box, int32_t more);

/* STOP_NONE if no spot is exactly there. */
Node lattice_node_at(const Network *network, Point point);
