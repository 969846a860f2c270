/* A node is named by its index, and the one or two edges of a lane by the lane's. */
#include "planner/library/handle.h"
#include "planner/map/graph/build.h"
#include "planner/search/landmarks.h"

#include <stdio.h>

enum { NAME_BYTES = sizeof "4294967295" };

static Point node_point(const FleetpathGraph *source, uint32_t node) {
    return (Point){source->nodes[node].x, source->nodes[node].y};
}

static double lane_length(const FleetpathGraph *source, const FleetpathLane *lane) {
    return lane->length > 0 ? lane->length
                            : point_distance(node_point(source, lane->from), node_point(source, lane->to));
}

static uint32_t lane_edge_count(const FleetpathLane *lane) {
    return lane->one_way ? 1 : 2;
}

static uint32_t edge_count(const FleetpathGraph *source) {
    uint32_t count = 0;
    for (size_t i = 0; i < source->lane_count; i++) {
        count += lane_edge_count(&source->lanes[i]);
    }
    return count;
}

static bool check_lanes(const FleetpathGraph *source, FleetpathError *error) {
    const double last_node = (double)source->node_count - 1;
    double metres = 0;
    for (size_t i = 0; i < source->lane_count; i++) {
        const FleetpathLane *lane = &source->lanes[i];
        if (!argument_within(lane->from, 0, last_node, "from", error) ||
            !argument_within(lane->to, 0, last_node, "to", error) ||
            !argument_within(lane->length, 0, GRAPH_MAX_LENGTH, "length", error)) {
            return error_in_item(error, "lanes", i);
        }
        metres += lane_length(source, lane) * lane_edge_count(lane);
    }
    return argument_within(metres, 0, GRAPH_MAX_LENGTH, "the length of all lanes, in each direction,", error) &&
           argument_within((double)source->node_count + edge_count(source), 1, GRAPH_MAX_ELEMENTS,
                           "the number of nodes and of lanes, in each direction,", error);
}

static bool check_graph(const FleetpathGraph *source, FleetpathError *error) {
    if (!argument_within((double)source->node_count, 1, GRAPH_MAX_ELEMENTS, "node_count", error) ||
        !argument_within((double)source->lane_count, 0, GRAPH_MAX_ELEMENTS, "lane_count", error) ||
        !argument_given(source->nodes, "nodes", error) ||
        (source->lane_count && !argument_given(source->lanes, "lanes", error))) {
        return false;
    }
    for (size_t i = 0; i < source->node_count; i++) {
        if (!argument_pose(&(FleetpathPose){.x = source->nodes[i].x, .y = source->nodes[i].y}, "a node", error)) {
            return error_in_item(error, "nodes", i);
        }
    }
    return check_lanes(source, error);
}

static Words name_of(uint32_t index) {
    return (index + 1) * NAME_BYTES;
}

static bool write_names(Graph *graph, uint32_t count) {
    graph->text_size = name_of(count);
    graph->text = calloc(graph->text_size, 1);
    for (uint32_t i = 0; graph->text && i < count; i++) {
        snprintf(graph->text + name_of(i), NAME_BYTES, "%u", i);
    }
    return graph->text != NULL;
}

static GraphEdge edge_of(const FleetpathGraph *source, uint32_t index, bool backwards) {
    const FleetpathLane *lane = &source->lanes[index];
    const uint32_t from = backwards ? lane->to : lane->from;
    const uint32_t to = backwards ? lane->from : lane->to;
    const Point a = node_point(source, from);
    const Point b = node_point(source, to);
    const Bearing bearing =
        point_distance(a, b) * GRAPH_MICROMETRES < 1 ? BEARING_ANY : bearing_of_angle(atan2(b.y - a.y, b.x - a.x));
    const double length = lane_length(source, lane);
    return (GraphEdge){.from = from,
                       .to = to,
                       .micrometres = (uint64_t)llround(length * GRAPH_MICROMETRES),
                       .types = GRAPH_ALL,
                       .load_sets = GRAPH_ALL,
                       .length = length,
                       .entry = bearing,
                       .exit = bearing,
                       .name = name_of(index),
                       .weight = WEIGHT_PLAIN};
}

static bool fill_graph(const FleetpathGraph *source, Graph *graph) {
    const uint32_t lane_count = (uint32_t)source->lane_count;
    if (!write_names(graph, graph->node_count > lane_count ? graph->node_count : lane_count)) {
        return false;
    }
    graph->levels.count = 1;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const Place place = {source->nodes[i].x, source->nodes[i].y, .node = i, .form = PLACE_NODE};
        graph->nodes[i] = (GraphNode){.place = place, .types = GRAPH_ALL, .name = name_of(i)};
    }
    graph_sort_nodes(graph);
    GraphEdge *edge = graph->edges;
    for (uint32_t i = 0; i < lane_count; i++) {
        for (uint32_t side = 0; side < lane_edge_count(&source->lanes[i]); side++) {
            *edge++ = edge_of(source, i, side == 1);
        }
    }
    return graph_finish(graph) && landmarks_build(graph);
}

static Grid *build_grid(const void *context, Budget *budget, FleetpathError *error) {
    const FleetpathGraph *source = context;
    Graph *graph = graph_new(budget, (uint32_t)source->node_count, edge_count(source));
    if (!graph || !fill_graph(source, graph)) {
        graph_free(graph);
        error_no_memory(error);
        return NULL;
    }
    return grid_taking_frame(budget, frame_of_graph(budget, graph), error);
}

FleetpathMap *fleetpath_map_from_graph(const FleetpathGraph *graph, FleetpathError *error) {
    return argument_given(graph, "graph", error) && check_graph(graph, error)
               ? handle_new(build_grid, graph, graph->memory_bytes, error)
               : NULL;
}
