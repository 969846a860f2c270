#include "planner/map/station.h"

#include "planner/map/graph/nearby.h"

static void destroy(Entry *entry) {
    free(((Station *)entry)->nodes);
    free(entry);
}

Station *station_new(const Id *name, size_t count) {
    Station *station = calloc(1, sizeof *station + count * sizeof(Place));
    if (station) {
        entry_init(&station->entry, name, destroy);
        station->count = count;
    }
    return station;
}

bool station_equal(const Station *a, const Station *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = place_equal(&a->places[i], &b->places[i]);
    }
    return same;
}

Places station_lookup(const Grid *grid, const Place *place, const Id *station) {
    if (place->form != PLACE_STATION) {
        return (Places){place, 1};
    }
    const Station *found = grid_station(grid, station);
    const Graph *graph = grid->frame->graph;
    const uint32_t node = graph && !(found && place->is_station) ? graph_find_node(graph, station->text) : GRAPH_NONE;
    if (node != GRAPH_NONE) {
        return (Places){&graph->nodes[node].place, 1};
    }
    return found ? (Places){found->places, found->count} : (Places){NULL, 0};
}

Status place_resolve(const Grid *grid, Place *place, const Id *name, bool cells_meant) {
    const Graph *graph = grid->frame->graph;
    const uint32_t node = graph && (place->form == PLACE_STATION || place->has_last_node)
                              ? graph_find_node(graph, name->text)
                              : GRAPH_NONE;
    if (place->form == PLACE_STATION) {
        const bool has_station = grid_station(grid, name) != NULL;
        place->is_station = has_station && (place->is_station || node == GRAPH_NONE);
        *place = place->is_station || node == GRAPH_NONE ? *place : graph->nodes[node].place;
        return has_station || node != GRAPH_NONE ? STATUS_OK : STATUS_NO_STATION;
    }
    if (graph && place->has_last_node) {
        if (node == GRAPH_NONE) {
            return STATUS_NO_NODE;
        }
        place->node = node;
        place->floor = place->has_floor ? place->floor : graph->nodes[node].place.floor;
        place->has_floor |= place->floor > 0;
    }
    return frame_check(grid->frame, place, cells_meant);
}

Status place_snap(const Grid *grid, Place *place, uint64_t types) {
    const Graph *graph = grid->frame->graph;
    if (!graph || place->form != PLACE_POSE) {
        return STATUS_OK;
    }
    const uint32_t node = graph_nearest_node(graph, place, GRAPH_CATCH_M, types);
    *place = node == GRAPH_NONE ? *place : graph->nodes[node].place;
    return node == GRAPH_NONE ? STATUS_OFF_MAP : STATUS_OK;
}
