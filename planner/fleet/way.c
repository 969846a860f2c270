#include "planner/fleet/way.h"

#include "planner/fleet/turns.h"
#include "planner/map/station.h"
#include "planner/search/sight.h"

/* A pose further from its way than this many cells is planned for, whatever its tolerance. */
enum { MOST_OFFSET = 32 };

Way way_begin(const Trip *trip, Terrain *terrain) {
    Frame *frame = terrain->grid->frame;
    Way way = {.status = trip->has_goal ? WAY_UNPLANNED : WAY_PARKED,
               .frame = frame_retain(frame),
               .reach = terrain->reach,
               .moves = (uint8_t)vehicle_moves(&trip->vehicle),
               .goals = RECT_EMPTY,
               .watched = {RECT_EMPTY, RECT_EMPTY},
               .start = trip_point(trip, frame, &trip->position),
               .goal_place = trip->goal};
    Places goals = trip->has_goal ? station_lookup(terrain->grid, &trip->goal, &trip->station) : (Places){NULL, 0};
    Place nodes[STATION_MAX_PLACES];
    if (frame->graph) {
        const GraphSpace space = trip_graph_space(trip, terrain);
        const size_t count = trip->has_goal ? trip_goal_nodes(trip, terrain->grid, nodes) : 0;
        way.footing = footing_find(&space, trip, (Expected){NULL, 0});
        way.watch = (LaneWatch){.hindrances = SIEVE_FULL};
        goals = count ? (Places){nodes, count} : goals;
    }
    if (goals.count) {
        way.goal_place = *goals.places;
        way.goal = trip_point(trip, frame, goals.places);
    }
    return way;
}

Way way_copy(const Way *way) {
    path_retain(way->path);
    trail_retain(way->trail);
    frame_retain(way->frame);
    if (way->line) {
        refcount_retain(&way->line->refs);
    }
    return *way;
}

void line_release(Line *line) {
    if (line && refcount_release(&line->refs)) {
        free(line);
    }
}

void way_clear(Way *way, WayStatus status) {
    path_release(way->path);
    line_release(way->line);
    trail_release(way->trail);
    way->path = NULL;
    way->trail = NULL;
    way->is_free = false;
    way->line = NULL;
    way->cost = 0;
    way->status = status;
}

void way_free(Way *way) {
    way_clear(way, WAY_UNPLANNED);
    frame_release(way->frame);
    way->frame = NULL;
}

size_t way_bytes(const Way *way) {
    return path_bytes(way->path) + trail_bytes(way->trail) +
           (way->line ? sizeof(Line) + way->line->count * sizeof(Vertex) : 0);
}

static bool is_ride(const Way *way, Cell from, Cell to) {
    return !frame_same_floor(way->frame, from, to);
}

static Cell nearest_on_leg(const Way *way, Cell from, Cell to, Point point) {
    if (is_ride(way, from, to)) {
        return to;
    }
    const double steps = segment_share(point_of(from), point_of(to), point) * cell_steps_between(from, to);
    return cell_step(from, cell_heading(from, to), cell_coordinate(steps));
}

/* What a leg costs, barred or not. */
static Cost leg_toll(const Way *way, Terrain *terrain, Cell from, Cell to) {
    if (is_ride(way, from, to)) {
        return frame_fare(way->frame, from, to);
    }
    Cost cost = 0;
    for (const uint32_t heading = cell_heading(from, to); !cell_equal(from, to); from = cell_step(from, heading, 1)) {
        cost += terrain_step_toll(terrain, from, heading);
    }
    return cost;
}

bool way_seek(Way *way, Point point, double tolerance, Terrain *terrain) {
    const Path *path = way->path;
    const Cell own = cell_at(point);
    double nearest = INFINITY;
    Cell found = way->at;
    uint32_t found_leg = way->next;
    Cell from = way->at;
    for (uint32_t i = way->next - 1; i < path->count && nearest > 0; i++) {
        const Cell cell = i < way->next ? from : nearest_on_leg(way, from, path->points[i], point);
        const double distance = cell_equal(cell, own) ? 0 : point_distance(point, point_of(cell));
        if (distance < nearest && !is_ride(way, cell, own)) {
            nearest = distance;
            found = cell;
            found_leg = i < way->next ? way->next : i;
        }
        from = i < way->next ? from : path->points[i];
    }
    if (nearest > tolerance || (nearest > 0 && terrain_against(terrain, own) & ~terrain_against(terrain, found))) {
        return false;
    }
    for (; way->next < found_leg; way->at = path->points[way->next++]) {
        way->cost -= leg_toll(way, terrain, way->at, path->points[way->next]);
    }
    way->cost -= leg_toll(way, terrain, way->at, found);
    way->at = found;
    way->next += way->next < path->count && cell_equal(found, path->points[way->next]);
    return true;
}

/* A pose off its cell's centre joins the path a little way on, so that it never doubles back. */
static bool fit_start(Way *way, Terrain *terrain) {
    const Path *path = way->path;
    const double offset = point_distance(way->start, point_of(way->at));
    way->joint = way->at;
    if (offset == 0) {
        return true;
    }
    if (way->next < path->count && !is_ride(way, way->at, path->points[way->next])) {
        const Cell waypoint = path->points[way->next];
        const int32_t steps = min_i32(1 + (int32_t)(2 * offset), cell_steps_between(way->at, waypoint));
        const Cell ahead = cell_step(way->at, cell_heading(way->at, waypoint), steps);
        way->joint = sight_keeps_radius(terrain, way->start, point_of(ahead)) ? ahead : way->at;
    }
    way->watched[0] = rect_union(way->watched[0], rect_grow(rect_between(cell_at(way->start), way->joint), 1));

    return !cell_equal(way->joint, way->at) || sight_keeps_radius(terrain, way->start, point_of(way->at));
}

/* Likewise a goal off its cell's centre is reached from one step before. */
static void fit_goal(Way *way, Terrain *terrain) {
    const Path *path = way->path;
    const Cell end = path_end(path);
    way->last = end;
    if (point_equal(way->goal, point_of(end))) {
        return;
    }
    if (way->next < path->count && !cell_equal(way->joint, end) && !is_ride(way, path->points[path->count - 2], end)) {
        const Cell before = cell_step(end, cell_heading(path->points[path->count - 2], end), -1);
        way->last = sight_keeps_radius(terrain, point_of(before), way->goal) ? before : end;
    }
}

bool way_is_near_goal(const Way *way, const Trip *trip, double left) {
    const double tolerance = trip_tolerance(trip, way->frame) + POINT_EPSILON;
    return point_distance(way->start, way->goal) <= tolerance && left <= 2 * tolerance + 2;
}

/* The steps are counted only for the few vehicles that are near. */
static bool has_arrived(const Way *way, const Trip *trip) {
    return way_is_near_goal(way, trip, 0) && !is_ride(way, way->at, path_end(way->path)) &&
           way_is_near_goal(way, trip, (double)way_steps(way));
}

bool way_fit(Way *way, const Trip *trip, Terrain *terrain) {
    const Path *path = way->path;
    Turns turns = {.eighth_cost = vehicle_turn_cost(&trip->vehicle, way->frame)};
    if (turns.eighth_cost) {
        turns.facing = bearing_of_place(way->frame, &trip->position);
        turns_follow(&turns, way->frame, way->at, path->points + way->next, path->count - way->next);
        turns_face(&turns, bearing_of_place(way->frame, &way->goal_place));
    }
    way->turning = turns.cost;
    const bool joins = fit_start(way, terrain);
    fit_goal(way, terrain);
    way->direct = way->next + 1 >= path->count && cell_equal(way->joint, path_end(path)) &&
                  !point_equal(way->goal, point_of(way->joint)) && sight_keeps_radius(terrain, way->start, way->goal);
    way->status = has_arrived(way, trip) ? WAY_ARRIVED : WAY_OK;
    return joins || way->direct;
}

bool way_advance(Way *way, const Trip *trip, Terrain *terrain) {
    const Point point = trip_point(trip, way->frame, &trip->position);
    const bool stood_still = point_equal(point, way->start);
    const unsigned failures = terrain->failures;
    way->start = point;
    if (!way->path) {
        return stood_still || way->status == WAY_PARKED;
    }
    if (!stood_still && !way_seek(way, point, fmin(trip_tolerance(trip, way->frame), MOST_OFFSET), terrain)) {
        return false;
    }
    if (way_is_in_middle(way)) {
        way->watched[0] = RECT_EMPTY;
    }
    return (way_fit(way, trip, terrain) || stood_still) && terrain->failures == failures;
}

bool way_is_in_middle(const Way *way) {
    const Path *path = way->path;
    return path->has_middle && way->next > path->first_clear &&
           (way->next <= path->last_clear ||
            (way->next == path->last_clear + 1 && cell_equal(way->at, path->points[path->last_clear])));
}

Cost way_middle_cost(const Way *way, Terrain *terrain) {
    Cost cost = terrain_is_clear(terrain, way->at) ? 0 : COST_INFINITE;
    Cell from = way->at;
    for (uint32_t i = way->next; i <= way->path->last_clear && cost < COST_INFINITE; from = way->path->points[i++]) {
        cost += path_leg_cost(terrain, way->moves, from, way->path->points[i]);
    }
    return cost_min(cost, COST_INFINITE);
}

uint64_t way_steps(const Way *way) {
    uint64_t steps = way->trail ? way->trail->count - way->next : 0;
    Cell from = way->at;
    for (uint32_t i = way->next; way->path && i < way->path->count; from = way->path->points[i++]) {
        steps +=
            is_ride(way, from, way->path->points[i]) ? 1 : (uint64_t)cell_steps_between(from, way->path->points[i]);
    }
    return steps;
}
