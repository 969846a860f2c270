#include "planner/traffic/network.h"

#include "planner/traffic/lane_ground.h"
#include "planner/traffic/lattice.h"

Status network_check(const Grid *grid) {
    const Frame *frame = grid->frame;
    const TrafficRules *rules = &grid->traffic;
    if (!rules->enabled || frame->graph) {
        return STATUS_OK;
    }
    if (rules->pitch > 0 ? frame->resolution == 0 : frame->from_ros) {
        return STATUS_NEEDS_PITCH;
    }
    return lattice_most_spots(frame, rules->pitch) > NETWORK_MOST_SPOTS ? STATUS_TOO_MANY_SPOTS : STATUS_OK;
}

static bool list_memberships(Network *network) {
    const Frame *frame = network->frame;
    const Fixtures *fixtures = &network->fixtures;
    const size_t elements = frame->graph ? graph_element_count(frame->graph) : frame->landing_count;
    uint32_t *ends = budget_allocate_zeros(network->budget, elements + 1, sizeof(uint32_t));
    network->first_memberships = ends;
    network->memberships = budget_allocate_zeros(network->budget, fixtures->member_count, sizeof(uint32_t));
    if (!ends || !network->memberships) {
        return false;
    }
    for (uint32_t i = 0; i < fixtures->member_count; i++) {
        ends[fixtures->members[i]]++;
    }
    for (size_t i = 1; i <= elements; i++) {
        ends[i] += ends[i - 1];
    }
    for (uint32_t i = 0; i < fixtures->count; i++) {
        const Span members = fixtures->items[i].members;
        for (uint32_t k = members.first; k < members.first + members.count; k++) {
            network->memberships[--ends[fixtures->members[k]]] = i;
        }
    }
    return true;
}

Network *network_new(const Grid *grid) {
    Network *network = calloc(1, sizeof *network);
    if (!network) {
        return NULL;
    }
    network->frame = frame_retain(grid->frame);
    network->budget = grid_budget(grid);
    const bool laid = grid->frame->graph ? lanes_lay(network) : lattice_lay(network, grid->traffic.pitch);
    if (!laid || !fixtures_find(grid->frame, &network->fixtures) ||
        (network->fixtures.count && !list_memberships(network))) {
        network_free(network);
        return NULL;
    }
    return network;
}

void network_free(Network *network) {
    if (!network) {
        return;
    }
    void *const parts[] = {network->heads,       network->reverses, network->first_memberships,
                           network->memberships, network->xs,       network->ys,
                           network->cells};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        budget_free(parts[i]);
    }
    fixtures_free(&network->fixtures);
    frame_release(network->frame);
    free(network);
}

void approaches_add(Approaches *approaches, Approach approach) {
    Approach *items = array_grow(approaches->items, approaches->count, &approaches->capacity, sizeof approach);
    approaches->failed |= !items;
    if (items) {
        approaches->items = items;
        items[approaches->count++] = approach;
    }
}
