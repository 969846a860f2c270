#include "planner/library/route_export.h"

/* The nodes follow the points. */
typedef struct {
    FleetpathRoute route;
    FleetpathPoint points[];
} Exported;

typedef struct {
    const Route *route;
    FleetpathPoint *points; /* NULL only counts */
    size_t count;
} PointWriter;

static const FleetpathRouteStatus STATUSES[] = {
    [WAY_UNPLANNED] = FLEETPATH_ROUTE_UNPLANNED,
    [WAY_OK] = FLEETPATH_ROUTE_OK,
    [WAY_ARRIVED] = FLEETPATH_ROUTE_ARRIVED,
    [WAY_PARKED] = FLEETPATH_ROUTE_PARKED,
    [WAY_START_BLOCKED] = FLEETPATH_ROUTE_START_BLOCKED,
    [WAY_GOAL_BLOCKED] = FLEETPATH_ROUTE_GOAL_BLOCKED,
    [WAY_UNREACHABLE] = FLEETPATH_ROUTE_UNREACHABLE,
    [WAY_OFF_ROUTE] = FLEETPATH_ROUTE_OFF_LANES,
};

/* The ends come back with the very numbers that were given. */
static FleetpathPoint in_map_units(const Route *route, Point point) {
    const Way *way = &route->way;
    if (way->frame->resolution == 0) {
        return (FleetpathPoint){point.x, point.y};
    }
    const Place place = point_equal(point, way->start)  ? route->trip.position
                        : point_equal(point, way->goal) ? way->goal_place
                                                        : frame_place(way->frame, point, PLACE_POSE);
    return (FleetpathPoint){place.x, place.y};
}

static void write_point(void *context, const Vertex *vertex) {
    PointWriter *writer = context;
    if (writer->points) {
        writer->points[writer->count] = in_map_units(writer->route, vertex->point);
    }
    writer->count++;
}

static size_t write_points(const Route *route, TraceForm form, FleetpathPoint *points) {
    PointWriter writer = {route, points, 0};
    way_trace(&route->way, form, write_point, &writer);
    return writer.count;
}

FleetpathRoute *route_export(const Route *route, TraceForm form) {
    const Way *way = &route->way;
    const uint32_t first_leg = way->next + (way->footing.node == GRAPH_NONE);
    const uint32_t node_count = way->trail ? way->trail->count + 1 - first_leg : 0;
    const size_t point_count = write_points(route, form, NULL);
    Exported *exported =
        malloc(sizeof *exported + point_count * sizeof(FleetpathPoint) + node_count * sizeof(uint32_t));
    if (!exported) {
        return NULL;
    }
    write_points(route, form, exported->points);
    uint32_t *nodes = (uint32_t *)&exported->points[point_count];
    for (uint32_t i = 0; i < node_count; i++) {
        nodes[i] = trail_node(way->trail, way->frame->graph, first_leg + i);
    }
    const bool has_cost = way_has_cost(way);
    exported->route = (FleetpathRoute){
        .status = STATUSES[way->status],
        .revision = route->revision,
        .cost = has_cost ? (double)way_total(way) / frame_cost_unit(way->frame) : INFINITY,
        .length = has_cost ? way_measure(way, form, 0).length : INFINITY,
        .points = exported->points,
        .point_count = point_count,
        .nodes = nodes,
        .node_count = node_count,
    };
    return &exported->route;
}

void fleetpath_route_free(FleetpathRoute *route) {
    free(route);
}
