#include "planner/fleet/route.h"

Way way_copy(const Way *way) {
    path_retain(way->path);
    return *way;
}

void way_clear(Way *way, WayStatus status) {
    path_release(way->path);
    *way = (Way){.status = status};
}

static WayStatus plain_status(const Trip *trip, const Grid *grid) {
    if (!trip->has_goal) {
        return WAY_PARKED;
    }
    if (!grid_is_open(grid, trip->position)) {
        return WAY_START_BLOCKED;
    }
    if (!grid_is_open(grid, trip->goal)) {
        return WAY_GOAL_BLOCKED;
    }
    return cell_equal(trip->position, trip->goal) ? WAY_ARRIVED : WAY_UNPLANNED;
}

bool way_settle(Way *way, const Trip *trip, const Grid *grid) {
    const WayStatus status = plain_status(trip, grid);
    if (status != WAY_UNPLANNED) {
        way_clear(way, status);
    }
    return status != WAY_UNPLANNED;
}

/* The leg's last cell counts, and its first does not. */
static bool leg_holds(Cell from, Cell to, Cell cell) {
    const int32_t steps = cell_steps_between(from, cell);
    return steps > 0 && steps <= cell_steps_between(from, to) &&
           cell_equal(cell, cell_step(from, cell_heading(from, to), steps));
}

bool way_advance(Way *way, Cell from, Cell to, const Grid *grid) {
    const Path *path = way->path;
    if (cell_equal(from, to) || !path) {
        return cell_equal(from, to);
    }
    uint32_t leg = way->next;
    for (Cell at = from; leg < path->count && !leg_holds(at, path->points[leg], to); leg++) {
        at = path->points[leg];
    }
    if (leg == path->count) {
        return false;
    }
    for (; way->next < leg; way->next++) {
        way->cost -= path_leg_cost(grid, from, path->points[way->next]);
        from = path->points[way->next];
    }
    way->cost -= path_leg_cost(grid, from, to);
    way->next += cell_equal(to, path->points[leg]);
    return true;
}

Cost way_cost_on(const Way *way, const Trip *trip, const Grid *grid) {
    Cost cost = 0;
    Cell from = trip->position;
    for (uint32_t i = way->next; i < way->path->count; i++) {
        const Cell to = way->path->points[i];
        cost += cell_heading(from, to) < trip->vehicle.moves ? path_leg_cost(grid, from, to) : COST_INFINITE;
        if (cost >= COST_INFINITE) {
            return COST_INFINITE;
        }
        from = to;
    }
    return cost;
}

Cost way_length(const Way *way, Cell position) {
    Cost length = 0;
    for (uint32_t i = way->next; way->path && i < way->path->count; i++) {
        length += cost_on_open_floor(position, way->path->points[i], HEADING_COUNT);
        position = way->path->points[i];
    }
    return length;
}

Route route_copy(const Route *route) {
    path_retain(route->way.path);
    return *route;
}

void route_free(Route *route) {
    way_clear(&route->way, WAY_UNPLANNED);
}
