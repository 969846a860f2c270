#include "planner/fleet/ends.h"

#include "planner/map/station.h"
#include "planner/search/sight.h"

static void drop_lead(Ends *ends) {
    lead_free(ends->lead);
    ends->lead = NULL;
    ends->aim = NULL;
}

static void drop_gates(End *end) {
    while (end->gate_count) {
        path_release(end->gates[--end->gate_count].lead);
    }
}

static void join_at(End *end, Cell cell) {
    drop_gates(end);
    end->state = END_JOINED;
    end->gates[end->gate_count++] = (Gate){.end = end, .cell = cell};
}

static void drop_goals(Ends *ends) {
    drop_lead(ends);
    for (size_t i = 0; i < ends->goal_count; i++) {
        drop_gates(&ends->goals[i]);
    }
    ends->goals_found = 0;
}

static bool make_room_for_goals(Ends *ends, size_t count) {
    drop_goals(ends);
    ends->watched[1] = RECT_EMPTY;
    if (count > ends->goal_count) {
        free(ends->goals);
        ends->goals = malloc(count * sizeof(End));
    }
    ends->goal_count = ends->goals ? count : 0;
    return ends->goal_count == count;
}

static void set_goal(End *goal, Place place, Point point) {
    goal->place = place;
    goal->point = point;
    goal->gate_count = 0;
    goal->approach.joint_count = 0;
    join_at(goal, cell_at(point));
}

bool ends_set_goals(Ends *ends, const Trip *trip, const Terrain *terrain) {
    const Places places = station_lookup(terrain->grid, &trip->goal, &trip->station);
    const bool has_room = make_room_for_goals(ends, places.count);
    for (size_t i = 0; i < ends->goal_count; i++) {
        set_goal(&ends->goals[i], places.places[i], trip_point(trip, terrain_frame(terrain), &places.places[i]));
    }
    return has_room;
}

bool ends_set_goal_points(Ends *ends, const Point *points, size_t count) {
    const bool has_room = make_room_for_goals(ends, count);
    for (size_t i = 0; i < ends->goal_count; i++) {
        set_goal(&ends->goals[i], (Place){0}, points[i]);
    }
    return has_room;
}

void ends_set_start(Ends *ends, Point point, Cell cell, bool resumes) {
    drop_lead(ends);
    ends->start.point = point;
    join_at(&ends->start, cell);
    ends->watched[0] = RECT_EMPTY;
    ends->direct = NULL;
    ends->resumes = resumes;
    ends->resumed = NULL;
}

bool point_joins_at_once(Point point, Cell cell, Terrain *terrain, LeadKind kind) {
    const Point centre = point_of(cell);
    return terrain_is_clear(terrain, cell) &&
           (point_equal(point, centre) || (kind == LEAD_OUT ? sight_keeps_radius(terrain, point, centre)
                                                            : sight_keeps_radius(terrain, centre, point)));
}

static bool joins_at_once(const End *end, Terrain *terrain, LeadKind kind, Rect *watched) {
    const Cell cell = end->gates->cell;
    if (terrain_is_clear(terrain, cell) && !point_equal(end->point, point_of(cell))) {
        *watched = rect_union(*watched, rect_grow(rect_of(cell), 2));
    }
    return point_joins_at_once(end->point, cell, terrain, kind);
}

/* The part of the former way that did the job of the lead in hand. False if none did. */
static bool find_former(const Ends *ends, const End *end, const Way *way, Stretch *former) {
    const Path *path = way->path;
    const End *goal = end == &ends->start ? ends->aim : end;
    if (!path || (end == &ends->start && !ends->resumes) || (goal && !place_equal(&goal->place, &way->goal_place))) {
        return false;
    }
    if (ends->aim) {
        *former = path_stretch(path, way->at, way->next, path->count - 1);
        return true;
    }
    *former = goal ? path_stretch(path, path->points[path->last_clear], path->last_clear + 1, path->count - 1)
                   : path_stretch(path, way->at, way->next, path->first_clear);
    return path->has_middle && (goal || way->next <= path->first_clear);
}

/* Takes the ways that the lead in hand has found, or in place of one the former if that is as good. */
static bool take_leads(Ends *ends, End *end, const Way *way) {
    Lead *lead = ends->lead;
    Stretch former;
    const bool has_former = find_former(ends, end, way, &former);
    drop_gates(end);
    end->state = END_JOINED;
    ends->resumed = NULL;
    for (; end->gate_count < lead_way_count(lead); end->gate_count++) {
        if (!lead_choose(lead, end->gate_count)) {
            return false;
        }
        const Cost cost = has_former ? lead_match(lead, &former) : COST_INFINITE;
        Path *path = cost < COST_INFINITE ? path_of_stretch(&former) : path_from_lead(lead);
        if (!path) {
            return false;
        }
        Gate *gate = &end->gates[end->gate_count];
        *gate = (Gate){end, end == &ends->start ? path_end(path) : path->points[0], path,
                       cost < COST_INFINITE ? cost : lead_cost(lead)};
        ends->resumed = cost < COST_INFINITE ? gate : ends->resumed;
    }
    return true;
}

static SearchResult run_lead(Ends *ends, End *end, const EndsQuestion *question, int64_t *work) {
    const LeadKind kind = end == &ends->start ? LEAD_OUT : LEAD_IN;
    const Point point = kind == LEAD_OUT && ends->resumes ? point_of(question->former->at) : end->point;
    ends->lead = ends->lead ? ends->lead : lead_new(question->terrain, question->moves, point, kind);
    SearchResult result = ends->lead ? lead_run(ends->lead, work) : SEARCH_NO_MEMORY;
    if (result == SEARCH_FOUND && !take_leads(ends, end, question->former)) {
        return SEARCH_NO_MEMORY;
    }
    if (result == SEARCH_NO_BETTER && !ends->aim) {
        drop_gates(end);
        end->state = lead_is_barred(ends->lead) || lead_is_tight(ends->lead) ? END_BLOCKED : END_SHUT_IN;
    }
    if (ends->lead) {
        ends->watched[kind == LEAD_IN] = rect_union(ends->watched[kind == LEAD_IN], lead_bounds(ends->lead));
    }
    return result;
}

SearchResult ends_find_goals(Ends *ends, const EndsQuestion *question, int64_t *work) {
    for (; ends->goals_found < ends->goal_count; ends->goals_found++) {
        End *goal = &ends->goals[ends->goals_found];
        if (ends->lead || !joins_at_once(goal, question->terrain, LEAD_IN, &ends->watched[1])) {
            const SearchResult result = run_lead(ends, goal, question, work);
            if (result == SEARCH_PAUSED || result == SEARCH_NO_MEMORY) {
                return result;
            }
            goal->approach = *lead_end(ends->lead);
            drop_lead(ends);
        }
    }
    return SEARCH_FOUND;
}

/* The nearest goal that the vehicle is at, or that has a lead too. */
static const End *goal_to_aim_at(const Ends *ends) {
    const End *nearest = NULL;
    double least = INFINITY;
    for (const End *goal = ends->goals; goal < ends->goals + ends->goal_count; goal++) {
        const double distance = point_distance(goal->point, ends->start.point);
        if ((goal->approach.joint_count || distance == 0) && distance < least) {
            nearest = goal;
            least = distance;
        }
    }
    return nearest;
}

/* A vehicle in the margin of its dock must not be sent out of it and in again. */
static SearchResult aim_at_goal(Ends *ends) {
    End *start = &ends->start;
    ends->aim = lead_is_barred(ends->lead) ? NULL : goal_to_aim_at(ends);
    if (!ends->aim) {
        return SEARCH_FOUND;
    }
    if (!point_equal(ends->aim->point, start->point)) {
        return lead_aim_at(ends->lead, &ends->aim->approach) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
    }
    join_at(start, cell_at(start->point));
    start->gates->lead = path_of_stretch(&(Stretch){.from = start->gates->cell});
    ends->direct = ends->aim;
    return start->gates->lead ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

SearchResult ends_find_start(Ends *ends, const EndsQuestion *question, int64_t *work) {
    if (!ends->lead && !ends->resumes && joins_at_once(&ends->start, question->terrain, LEAD_OUT, &ends->watched[0])) {
        return SEARCH_FOUND;
    }
    SearchResult result = run_lead(ends, &ends->start, question, work);
    if (result == SEARCH_PAUSED || result == SEARCH_NO_MEMORY) {
        return result;
    }
    ends->direct = result == SEARCH_FOUND ? ends->aim : NULL;
    result = ends->aim ? SEARCH_FOUND : aim_at_goal(ends);
    if (result == SEARCH_FOUND && ends->resumes && !ends->resumed) {
        ends_set_start(ends, ends->start.point, cell_at(ends->start.point), false);
        return SEARCH_PAUSED;
    }
    if (result != SEARCH_PAUSED) {
        drop_lead(ends);
    }
    return result;
}

const Gate *ends_next_gate(const Ends *ends, const Gate *gate) {
    if (gate && gate + 1 < gate->end->gates + gate->end->gate_count) {
        return gate + 1;
    }
    for (const End *goal = gate ? gate->end + 1 : ends->goals; goal < ends->goals + ends->goal_count; goal++) {
        if (goal->gate_count) {
            return goal->gates;
        }
    }
    return NULL;
}

WayStatus ends_status(const Ends *ends) {
    EndState best = END_BLOCKED;
    for (size_t i = 0; i < ends->goal_count; i++) {
        best = ends->goals[i].state < best ? ends->goals[i].state : best;
    }
    if (ends->start.state == END_BLOCKED) {
        return WAY_START_BLOCKED;
    }
    return best == END_BLOCKED                                       ? WAY_GOAL_BLOCKED
           : best == END_SHUT_IN || ends->start.state == END_SHUT_IN ? WAY_UNREACHABLE
                                                                     : WAY_UNPLANNED;
}

Rect ends_goal_area(const Ends *ends) {
    Rect area = RECT_EMPTY;
    for (const End *goal = ends->goals; goal < ends->goals + ends->goal_count; goal++) {
        area = rect_union(area, rect_of(cell_at(goal->point)));
    }
    for (const Gate *gate = ends_next_gate(ends, NULL); gate; gate = ends_next_gate(ends, gate)) {
        area = gate->lead ? rect_union(area, rect_of(path_end(gate->lead))) : area;
    }
    return area;
}

size_t ends_bytes(const Ends *ends) {
    return ends->goal_count * sizeof(End) + lead_bytes(ends->lead);
}

void ends_free(Ends *ends) {
    drop_goals(ends);
    drop_gates(&ends->start);
    free(ends->goals);
    *ends = (Ends){0};
}
