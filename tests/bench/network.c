#include "tests/bench/network.h"

#include "tests/support/floor.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { CROSS_AISLE_EVERY = 20, MOST_LANES_OUT = 3 };

/* Racks and bays differ in size, and each node is a little off its line, as when it is taught on site. */
enum { LEAST_AISLE_MM = 2800, MOST_AISLE_MM = 3700, LEAST_BAY_MM = 1000, MOST_BAY_MM = 1600, MOST_ERROR_MM = 40 };

static double surveyed_m(int32_t planned_mm, Dice *dice) {
    return (planned_mm + dice_roll(dice, -MOST_ERROR_MM, MOST_ERROR_MM)) / 1000.0;
}

static void place_nodes(Spot *spots, uint32_t aisles, uint32_t bays, Dice *dice) {
    const Dice same_bays = {(uint64_t)dice_roll(dice, 0, INT32_MAX)};
    int32_t x_mm = 0;
    for (uint32_t aisle = 0; aisle < aisles; aisle++) {
        Dice bay_dice = same_bays;
        int32_t y_mm = 0;
        x_mm += dice_roll(dice, LEAST_AISLE_MM, MOST_AISLE_MM);
        for (uint32_t bay = 0; bay < bays; bay++, spots++) {
            y_mm += dice_roll(&bay_dice, LEAST_BAY_MM, MOST_BAY_MM);
            spots->x = surveyed_m(x_mm, dice);
            spots->y = surveyed_m(y_mm, dice);
        }
    }
}

static void add_lane(Network *network, uint32_t from, uint32_t to) {
    const Spot a = network->spots[from];
    const Spot b = network->spots[to];
    network->lanes[network->lane_count++] = (Lane){.from = from, .to = to, .length = hypot(b.x - a.x, b.y - a.y)};
}

Network network_warehouse(uint32_t node_count, Dice *dice) {
    const double bays_per_aisle = (double)(LEAST_AISLE_MM + MOST_AISLE_MM) / (LEAST_BAY_MM + MOST_BAY_MM);
    const uint32_t aisles = (uint32_t)lround(sqrt(node_count / bays_per_aisle));
    const uint32_t bays = node_count / aisles;
    Network network = {.node_count = aisles * bays};
    network.spots = must_allocate(network.node_count, sizeof(Spot));
    network.firsts = must_allocate((size_t)network.node_count + 1, sizeof(uint32_t));
    network.lanes = must_allocate((size_t)network.node_count * MOST_LANES_OUT, sizeof(Lane));
    place_nodes(network.spots, aisles, bays, dice);
    for (uint32_t node = 0; node < network.node_count; node++) {
        const uint32_t aisle = node / bays; // NOLINT(clang-analyzer-core.DivideZero): it is at least 1
        const uint32_t bay = node % bays;
        const bool goes_up = aisle % 2 == 0;
        const bool crosses = bay % CROSS_AISLE_EVERY == 0 || bay == bays - 1;
        if (bay != (goes_up ? bays - 1 : 0)) {
            add_lane(&network, node, goes_up ? node + 1 : node - 1);
        }
        if (crosses && aisle > 0) {
            add_lane(&network, node, node - bays);
        }
        if (crosses && aisle < aisles - 1) {
            add_lane(&network, node, node + bays);
        }
        network.firsts[node + 1] = network.lane_count;
    }
    return network;
}

void network_discard(Network *network) {
    free(network->spots);
    free(network->firsts);
    free(network->lanes);
}

Lane *network_lane(const Network *network, uint32_t from, uint32_t to) {
    for (uint32_t i = network->firsts[from]; i < network->firsts[from + 1]; i++) {
        if (network->lanes[i].to == to) {
            return &network->lanes[i];
        }
    }
    return NULL;
}

Buffer network_json(const Network *network) {
    Buffer json = {0};
    buffer_add_text(&json, "{\"nodes\":[");
    for (uint32_t i = 0; i < network->node_count; i++) {
        buffer_add_format(&json, "%s{\"id\":\"n%" PRIu32 "\",\"x\":%.3f,\"y\":%.3f}", i ? "," : "", i,
                          network->spots[i].x, network->spots[i].y);
    }
    buffer_add_text(&json, "],\"edges\":[");
    for (uint32_t i = 0; i < network->lane_count; i++) {
        buffer_add_format(&json, "%s{\"from\":\"n%" PRIu32 "\",\"to\":\"n%" PRIu32 "\"}", i ? "," : "",
                          network->lanes[i].from, network->lanes[i].to);
    }
    buffer_add(&json, "]}", sizeof "]}");
    if (json.failed) {
        abort();
    }
    json.size--;
    return json;
}
