#pragma once

#include "api/buffer.h"
#include "tests/bench/lane_contender.h"
#include "tests/support/dice.h"

enum { NETWORK_LEAST_NODES = 100, NETWORK_MOST_NODES = 1400000 };

/* A square warehouse of about that many nodes. Its aisles are one-way, in turn up and down, and two-way cross-aisles
 * join them at both ends and at every 20th node. So every node can reach every other. */
Network network_warehouse(uint32_t node_count, Dice *dice);
void network_discard(Network *network);

/* NULL if there is none. */
Lane *network_lane(const Network *network, uint32_t from, uint32_t to);

/* As an upload, with a terminator that its size leaves out. Node 7 is named "n7". */
Buffer network_json(const Network *network);
