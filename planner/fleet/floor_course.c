#include "planner/fleet/floor_course.h"

#include "planner/fleet/turns.h"

/* The old way, with its leads and middle as they lie now. */
static const Way *former_way(const Navigator *navigator) {
    return navigator->divided.path ? &navigator->divided : old_way(navigator);
}

static void prepare(Navigator *navigator) {
    const Vehicle *vehicle = &trip_of(navigator)->vehicle;
    Terrain *terrain = navigator->replan.terrain;
    navigator->floor = grid_space(terrain, vehicle_moves(vehicle), vehicle_turn_cost(vehicle, terrain_frame(terrain)));
    navigator->space = &navigator->floor.space;
}

static SearchResult finish_with(Navigator *navigator, WayStatus status) {
    Way *way = &navigator->way;
    const Ends *ends = &navigator->ends;
    way_clear(way, status);
    way->watched[0] = rect_union(ends->watched[0], rect_of(cell_at(way->start)));
    way->watched[1] = rect_union(ends->watched[1], ends_goal_area(ends));
    return SEARCH_FOUND;
}

/* Makes a path the best way so far. It takes the path, which is NULL if memory ran out. */
static bool take_path(Navigator *navigator, Path *path, Cell at, uint32_t next, Cost cost, const End *goal) {
    Way *way = &navigator->way;
    way_clear(way, WAY_UNPLANNED);
    if (!path) {
        return false;
    }
    way->path = path;
    way->bounds = path->bounds;
    way->at = at;
    way->next = next;
    way->cost = cost;
    way->goal = goal->point;
    way->goal_place = goal->place;
    way->goals = ends_goal_area(&navigator->ends);
    way->watched[0] = navigator->ends.watched[0];
    way->watched[1] = navigator->ends.watched[1];
    way_fit(way, trip_of(navigator), navigator->replan.terrain);
    return true;
}

static bool take_joined(Navigator *navigator, const Gate *start, const Stretch *middle, Cost middle_cost,
                        const Gate *goal) {
    Path *path = path_join(&(PathParts){start->lead, middle, goal->lead}, navigator->replan.terrain);
    return take_path(navigator, path, path ? path->points[0] : start->cell, 1,
                     start->lead_cost + middle_cost + goal->lead_cost, goal->end);
}

static bool needs_joining(const Navigator *navigator, const Gate *start, const Gate *goal) {
    return start->lead || goal->lead || grid_limits_speeds(navigator->replan.terrain->grid);
}

/* The gate of a goal that the old way's middle still leads to. */
static const Gate *old_goal(const Navigator *navigator) {
    const Way *old = former_way(navigator);
    const Ends *ends = &navigator->ends;
    const Gate *gate = old->path && old->path->has_middle ? ends_next_gate(ends, NULL) : NULL;
    while (gate && !(place_equal(&gate->end->place, &old->goal_place) &&
                     cell_equal(gate->cell, old->path->points[old->path->last_clear]))) {
        gate = ends_next_gate(ends, gate);
    }
    return gate;
}

/* Makes the rest of an old middle the way to beat, if it can still be driven. False without memory. */
static bool take_old_middle(Navigator *navigator, const Gate *start, const Way *rest, const Gate *goal,
                            bool unchanged) {
    Path *path = rest->path;
    if (unchanged) {
        return take_path(navigator, path_retain(path), rest->at, rest->next, rest->cost, goal->end);
    }
    const Cost cost = way_middle_cost(rest, navigator->replan.terrain);
    if (cost == COST_INFINITE) {
        return true;
    }
    if (!path->paces && path->last_clear + 1 == path->count && !needs_joining(navigator, start, goal)) {
        return take_path(navigator, path_retain(path), rest->at, rest->next, cost, goal->end);
    }
    const Stretch middle = path_stretch(path, rest->at, rest->next, path->last_clear);
    return take_joined(navigator, start, &middle, cost, goal);
}

static void follow_lead(Turns *turns, const Frame *frame, const Path *lead) {
    if (lead) {
        turns_follow(turns, frame, lead->points[0], lead->points + 1, lead->count - 1);
    }
}

static void list_starts(Navigator *navigator) {
    const GridSpace *space = &navigator->floor;
    const Frame *frame = terrain_frame(space->terrain);
    const End *start = &navigator->ends.start;
    terminals_restart(&navigator->starts);
    for (const Gate *gate = start->gates; gate < start->gates + start->gate_count; gate++) {
        Turns lead = {space->turn_cost, BEARING_ANY, gate->lead_cost};
        if (space->turn_cost) {
            lead.facing = bearing_of_place(frame, &trip_of(navigator)->position);
            follow_lead(&lead, frame, gate->lead);
        }
        for (uint32_t heading = 0; heading < grid_space_headings(space); heading++) {
            /* The headings further round are reached by turning on from these. */
            if (bearing_between(lead.facing, bearing_of_heading(heading)) < BEARING_TURN / space->moves) {
                Turns turns = lead;
                turns_face(&turns, bearing_of_heading(heading));
                terminals_add(&navigator->starts, (Terminal){grid_space_node(space, gate->cell) + heading, turns.cost});
            }
        }
    }
}

static Terminal root_of(const GridSpace *space, const Gate *goal, uint32_t heading) {
    const Frame *frame = terrain_frame(space->terrain);
    Turns turns = {space->turn_cost, bearing_of_heading(heading), goal->lead_cost};
    if (space->turn_cost) {
        follow_lead(&turns, frame, goal->lead);
        turns_face(&turns, bearing_of_place(frame, &goal->end->place));
    }
    return (Terminal){grid_space_node(space, goal->cell) + heading, turns.cost};
}

/* The old way was a cheapest one, and only its own cost can have changed. */
static void keep_tail(Navigator *navigator) {
    const Way *old = former_way(navigator);
    const Gate *goal = old_goal(navigator);
    if (navigator->replan.concern == CONCERN_OWN_COST && goal && !old->contested && navigator_may_jump(navigator)) {
        const Path *path = old->path;
        const uint32_t first = old->next > path->first_clear ? old->next : path->first_clear;
        if (first < path->last_clear) {
            navigator->tail =
                tail_of(navigator->replan.terrain, path->points + first, path->last_clear + 1 - first, goal->lead_cost);
        }
    }
}

static SearchResult ask(Navigator *navigator) {
    const Ends *ends = &navigator->ends;
    if (keeps_old_way(navigator)) {
        return SEARCH_FOUND;
    }
    keep_tail(navigator);
    list_starts(navigator);
    terminals_restart(&navigator->roots);
    for (const Gate *gate = ends_next_gate(ends, NULL); gate; gate = ends_next_gate(ends, gate)) {
        for (uint32_t heading = 0; heading < grid_space_headings(&navigator->floor); heading++) {
            terminals_add(&navigator->roots, root_of(&navigator->floor, gate, heading));
        }
    }
    navigator->phase = NAVIGATOR_CATCHING_UP;
    return SEARCH_PAUSED;
}

static EndsQuestion ends_question(const Navigator *navigator) {
    return (EndsQuestion){navigator->replan.terrain, navigator->floor.moves, former_way(navigator)};
}

/* Whether the vehicle can still get onto its old way. */
static bool joins_old_way(const Navigator *navigator) {
    Way probe = *old_way(navigator);
    return probe.path &&
           (!(navigator->replan.concern & CONCERN_OWN_COST) || point_equal(probe.start, point_of(probe.at)) ||
            way_fit(&probe, trip_of(navigator), navigator->replan.terrain));
}

/* False without memory. */
static bool divide_old_way(Navigator *navigator) {
    const Way *old = old_way(navigator);
    Terrain *terrain = navigator->replan.terrain;
    const Path *path = old->path;
    if (navigator->divided.path || !(navigator->replan.concern & CONCERN_OWN_COST) || !path || !path->has_middle ||
        (way_is_in_middle(old) && path->last_clear + 1 == path->count && terrain_is_clear(terrain, old->at) &&
         terrain_is_clear(terrain, path_end(path)))) {
        return true;
    }
    const Stretch rest = path_stretch(path, old->at, old->next, path->count - 1);
    navigator->divided = *old;
    navigator->divided.next = 1;
    navigator->divided.path = path_divide(&rest, terrain);
    return navigator->divided.path != NULL;
}

/* Any change near the only goal of a way is a concern for the way's own cost. */
static bool knows_goals(const Navigator *navigator) {
    const Replan *replan = &navigator->replan;
    return navigator->goals_version == replan->route->map_version ||
           (navigator->goals_version && navigator->ends.goal_count == 1 && replan->route->way.path &&
            !(replan->concern & CONCERN_OWN_COST));
}

/* A vehicle that is beside its old way starts from there, as long as it can. */
static SearchResult find_goals(Navigator *navigator, int64_t *work) {
    Ends *ends = &navigator->ends;
    Terrain *terrain = navigator->replan.terrain;
    if (!divide_old_way(navigator) || (!knows_goals(navigator) && !ends_set_goals(ends, trip_of(navigator), terrain))) {
        return SEARCH_NO_MEMORY;
    }
    navigator->goals_version = navigator->replan.route->map_version;
    const EndsQuestion question = ends_question(navigator);
    const SearchResult result = ends_find_goals(ends, &question, work);
    if (result != SEARCH_FOUND) {
        return result;
    }
    const Way *old = former_way(navigator);
    const Gate *goal = old_goal(navigator);
    const bool unchanged = !(navigator->replan.concern & CONCERN_OWN_COST);
    const bool joins = joins_old_way(navigator);
    if (goal && joins && way_is_in_middle(old)) {
        ends_set_start(ends, old->start, old->at, false);
        if (!take_old_middle(navigator, ends->start.gates, old, goal, unchanged)) {
            return SEARCH_NO_MEMORY;
        }
    }
    if (navigator->way.path) {
        return ask(navigator);
    }
    const bool resumes = joins && !way_is_in_middle(old);
    ends_set_start(ends, navigator->way.start, resumes ? old->at : cell_at(navigator->way.start), resumes);
    navigator->phase = NAVIGATOR_FINDING_START;
    return SEARCH_PAUSED;
}

static SearchResult find_start(Navigator *navigator, int64_t *work) {
    Ends *ends = &navigator->ends;
    Terrain *terrain = navigator->replan.terrain;
    const EndsQuestion question = ends_question(navigator);
    const SearchResult result = ends_find_start(ends, &question, work);
    if (result != SEARCH_FOUND) {
        return result;
    }
    if (ends->direct) {
        return take_joined(navigator, ends->start.gates, NULL, 0, &(Gate){.end = ends->direct}) ? SEARCH_FOUND
                                                                                                : SEARCH_NO_MEMORY;
    }
    if (ends_status(ends) != WAY_UNPLANNED) {
        return finish_with(navigator, ends_status(ends));
    }
    const Gate *goal = old_goal(navigator);
    const Gate *start = ends->resumed ? ends->resumed : ends->start.gates;
    Way rest = *former_way(navigator);
    const bool rejoins = goal && (start->lead || !way_is_in_middle(&rest)) &&
                         way_seek(&rest, point_of(start->cell), 0, terrain) && way_is_in_middle(&rest);
    return !rejoins || take_old_middle(navigator, start, &rest, goal, false) ? ask(navigator) : SEARCH_NO_MEMORY;
}

static bool lower(const Navigator *navigator, Search *search, Rect fall, int64_t *work) {
    return grid_space_lower(&navigator->floor, search, fall, work);
}

/* The cheapest gate at the node where the search's way ends. */
static const Gate *goal_reached(const Navigator *navigator, Node node) {
    const uint32_t heading = navigator->floor.turn_cost ? node % HEADING_COUNT : 0;
    const Gate *reached = navigator->ends.goals->gates;
    Cost least = COST_INFINITE;
    for (const Gate *gate = ends_next_gate(&navigator->ends, NULL); gate;
         gate = ends_next_gate(&navigator->ends, gate)) {
        const Terminal root = root_of(&navigator->floor, gate, heading);
        if (root.node == node && root.entry < least) {
            reached = gate;
            least = root.entry;
        }
    }
    return reached;
}

static const Gate *start_at(const End *start, Cell cell) {
    const Gate *gate = start->gates;
    while (!cell_equal(gate->cell, cell)) {
        gate++;
    }
    return gate;
}

static SearchResult take_found(Navigator *navigator, const Edge *legs, size_t count) {
    const Gate *goal = goal_reached(navigator, legs[count - 1].node);
    Cost cost = 0;
    Path *middle = path_from_search(legs, count, &navigator->floor, &cost);
    if (!middle) {
        return SEARCH_NO_MEMORY;
    }
    const Gate *start = start_at(&navigator->ends.start, middle->points[0]);
    const Stretch whole = path_whole(middle);
    const bool taken = needs_joining(navigator, start, goal)
                           ? take_joined(navigator, start, &whole, cost, goal)
                           : take_path(navigator, path_retain(middle), whole.from, 1, cost, goal->end);
    path_release(middle);
    return taken ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

const Course FLOOR_COURSE = {prepare, find_goals, find_start, lower, take_found, finish_with};
