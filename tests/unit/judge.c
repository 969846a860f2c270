#include "tests/unit/judge.h"

#include <math.h>
#include <stdio.h>

static WayStatus right_status(const Floor *floor, const Trip *trip, double least) {
    if (!trip->has_goal) {
        return WAY_PARKED;
    }
    if (!floor_is_open(floor, cell_of_place(trip->position))) {
        return WAY_START_BLOCKED;
    }
    if (!floor_is_open(floor, cell_of_place(trip->goal))) {
        return WAY_GOAL_BLOCKED;
    }
    return least < 0 ? WAY_UNREACHABLE : least > 0 ? WAY_OK : WAY_ARRIVED;
}

void judge_route(const Floor *floor, const Route *route) {
    const Trip *trip = &route->trip;
    const int32_t moves = (int32_t)vehicle_moves(&trip->vehicle);
    const double least = trip->has_goal
                             ? floor_cheapest(floor, cell_of_place(trip->position), cell_of_place(trip->goal), moves)
                             : NO_WAY;
    const WayStatus status = right_status(floor, trip, least);
    REQUIRE(route->way.status == status, "%s has status %d, not %d", route->session.text, route->way.status, status);
    if (status == WAY_OK) {
        Cell *points = must_allocate(route->way.path->count, sizeof *points);
        const size_t count = route_points(route, points);
        const double driven = floor_drive(floor, points, count, moves);
        const double claimed = cost_in_cells(route->way.cost);
        REQUIRE(cell_equal(points[count - 1], cell_of_place(trip->goal)), "%s does not end at its goal",
                waypoints_of(route));
        REQUIRE(fabs(driven - least) < 1e-7 * least && fabs(claimed - least) < 1e-7 * least,
                "%s costs %f and claims %f, but the least is %f", waypoints_of(route), driven, claimed, least);
        free(points);
    }
}

const char *waypoints_of(const Route *route) {
    static char text[1024];
    Cell *points = must_allocate(route->way.path ? route->way.path->count : 1, sizeof *points);
    const size_t count = route_points(route, points);
    text[0] = '\0';
    for (size_t i = 0, used = 0; i < count && used < sizeof text; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%d,%d", i ? " " : "", points[i].x, points[i].y);
    }
    free(points);
    return text;
}
