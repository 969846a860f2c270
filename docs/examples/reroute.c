/* cc reroute.c $(pkg-config --cflags --libs fleetpath) */
#include <fleetpath.h>

#include <stdio.h>

enum { WIDTH = 6, HEIGHT = 3, TUG = 7 };

static bool print_route(FleetpathMap *map, FleetpathSession session, FleetpathError *error) {
    FleetpathRoute *route = fleetpath_session_route(map, session, FLEETPATH_PATH_WAYPOINTS, error);
    if (!route) {
        return false;
    }
    printf("cost %g:", route->cost);
    for (size_t i = 0; i < route->point_count; i++) {
        printf(" (%g, %g)", route->points[i].x, route->points[i].y);
    }
    printf("\n");
    fleetpath_route_free(route);
    return true;
}

static bool drop_pallet(FleetpathMap *map, FleetpathError *error) {
    const FleetpathChange pallet = {.action = FLEETPATH_BLOCK, .target = FLEETPATH_RECT, .from = {3, 0}, .to = {3, 0}};
    FleetpathRerouted *rerouted = fleetpath_map_change(map, &pallet, 1, error);
    bool ok = rerouted != NULL;
    for (size_t i = 0; ok && i < rerouted->count; i++) {
        ok = print_route(map, rerouted->sessions[i], error);
    }
    fleetpath_rerouted_free(rerouted);
    return ok;
}

int main(void) {
    static const uint8_t WALLS[WIDTH * HEIGHT] = {
        0, 0, 0, 0, 0, 0, /* row 0 */
        0, 1, 1, 1, 1, 0, /* row 1 */
        0, 0, 0, 0, 0, 0, /* row 2 */
    };
    const FleetpathGrid yard = {.width = WIDTH, .height = HEIGHT, .walls = WALLS};
    const FleetpathPose start = {.x = 0, .y = 0};
    const FleetpathPose goal = {.x = 5, .y = 0};
    FleetpathError error;

    FleetpathMap *map = fleetpath_map_from_grid(&yard, &error);
    const bool ok = map && fleetpath_session_open(map, TUG, &start, &goal, NULL, &error) &&
                    print_route(map, TUG, &error) && drop_pallet(map, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    fleetpath_map_free(map);
    return ok ? 0 : 1;
}
