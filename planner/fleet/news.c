#include "planner/fleet/news.h"

#include "planner/fleet/line.h"
#include "planner/fleet/trace.h"

static bool way_differs(const Task *task, const Way *old) {
    const Way *way = &task->answer.route.way;
    /* A vehicle that follows its line merely drives on, though it leaves the cells of its path. */
    if (task->report && old->line && task->concern != CONCERN_ALL) {
        return !line_goes_on(way, old);
    }
    return way_total(way) != way_total(old) || !ways_alike(way, old, TRACE_WAYPOINTS) ||
           (old->line && !ways_alike(way, old, TRACE_SMOOTH));
}

bool task_route_differs(const Task *task, const Route *old) {
    const Route *route = &task->answer.route;
    const Way *way = &route->way;
    const double *numbers = route->trip.vehicle.numbers;
    const double *old_numbers = old->trip.vehicle.numbers;
    return way->status != old->way.status || way->frame != old->way.frame ||
           (way->trail && !id_equal(&route->trip.vehicle.type, &old->trip.vehicle.type)) ||
           (way_is_found(way) &&
            (way_differs(task, &old->way) || numbers[VEHICLE_TURN_COST] != old_numbers[VEHICLE_TURN_COST] ||
             numbers[VEHICLE_SPEED] != old_numbers[VEHICLE_SPEED])) ||
           !trip_same_goal(&route->trip, &old->trip) || !place_equal(&way->goal_place, &old->way.goal_place);
}
