#include "planner/fleet/ends.h"

#include "planner/map/station.h"
#include "planner/search/sight.h"

static void drop_lead(Ends *ends) {
    lead_free(ends->lead);
    ends->lead = NULL;
    ends->aim = NULL;
}

static void drop_goals(Ends *ends) {
    drop_lead(ends);
    for (size_t i = 0; i < ends->goals_found; i++) {
        path_release(ends->goals[i].lead);
    }
    ends->goals_found = 0;
}

bool ends_set_goals(Ends *ends, const Trip *trip, const Terrain *terrain) {
    const Places places = station_lookup(terrain->grid, &trip->goal, &trip->station);
    drop_goals(ends);
    ends->watched[1] = RECT_EMPTY;
    if (places.count > ends->goal_count) {
        free(ends->goals);
        ends->goals = malloc(places.count * sizeof(End));
    }
    ends->goal_count = ends->goals ? places.count : 0;
    for (size_t i = 0; i < ends->goal_count; i++) {
        End *goal = &ends->goals[i];
        goal->place = places.places[i];
        goal->point = trip_point(trip, terrain_frame(terrain), &goal->place);
        goal->cell = cell_at(goal->point);
    }
    return ends->goal_count == places.count;
}

void ends_set_start(Ends *ends, Point point, Cell cell) {
    drop_lead(ends);
    path_release(ends->start.lead);
    ends->start.point = point;
    ends->start.cell = cell;
    ends->start.state = END_JOINED;
    ends->start.lead = NULL;
    ends->start.lead_cost = 0;
    ends->watched[0] = RECT_EMPTY;
    ends->direct = NULL;
}

/* Whether it is on a clear cell, with nothing between it and the centre. */
static bool joins_at_once(const End *end, Terrain *terrain, LeadKind kind, Rect *watched) {
    const Point centre = point_of(end->cell);
    if (!terrain_is_clear(terrain, end->cell)) {
        return false;
    }
    if (point_equal(end->point, centre)) {
        return true;
    }
    *watched = rect_union(*watched, rect_grow(rect_of(end->cell), 2));
    return kind == LEAD_OUT ? sight_keeps_radius(terrain, end->point, centre)
                            : sight_keeps_radius(terrain, centre, end->point);
}

/* Takes the way that the lead in hand has found. */
static bool take_lead(const Lead *lead, End *end) {
    path_release(end->lead);
    end->lead = path_from_lead(lead);
    end->lead_cost = lead_cost(lead);
    end->state = END_JOINED;
    return end->lead != NULL;
}

static SearchResult run_lead(Ends *ends, End *end, Terrain *terrain, uint32_t moves, LeadKind kind, int64_t *work) {
    ends->lead = ends->lead ? ends->lead : lead_new(terrain, moves, end->point, kind);
    SearchResult result = ends->lead ? lead_run(ends->lead, work) : SEARCH_NO_MEMORY;
    if (result == SEARCH_FOUND && !take_lead(ends->lead, end)) {
        return SEARCH_NO_MEMORY;
    }
    if (result == SEARCH_FOUND) {
        end->cell = kind == LEAD_OUT ? path_end(end->lead) : end->lead->points[0];
    } else if (result == SEARCH_NO_BETTER && !ends->aim) {
        end->state = lead_is_barred(ends->lead) || lead_is_tight(ends->lead) ? END_BLOCKED : END_SHUT_IN;
    }
    if (ends->lead) {
        ends->watched[kind == LEAD_IN] = rect_union(ends->watched[kind == LEAD_IN], lead_bounds(ends->lead));
    }
    return result;
}

SearchResult ends_find_goals(Ends *ends, Terrain *terrain, uint32_t moves, int64_t *work) {
    for (; ends->goals_found < ends->goal_count; ends->goals_found++) {
        End *goal = &ends->goals[ends->goals_found];
        goal->state = END_JOINED;
        goal->lead = NULL;
        goal->lead_cost = 0;
        goal->approach.joint_count = 0;
        if (ends->lead || !joins_at_once(goal, terrain, LEAD_IN, &ends->watched[1])) {
            const SearchResult result = run_lead(ends, goal, terrain, moves, LEAD_IN, work);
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
    path_release(start->lead);
    start->lead = path_of_cell(cell_at(start->point));
    start->lead_cost = 0;
    ends->direct = ends->aim;
    return start->lead ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

SearchResult ends_find_start(Ends *ends, Terrain *terrain, uint32_t moves, int64_t *work) {
    if (!ends->lead && joins_at_once(&ends->start, terrain, LEAD_OUT, &ends->watched[0])) {
        return SEARCH_FOUND;
    }
    SearchResult result = run_lead(ends, &ends->start, terrain, moves, LEAD_OUT, work);
    if (result == SEARCH_PAUSED || result == SEARCH_NO_MEMORY) {
        return result;
    }
    ends->direct = result == SEARCH_FOUND ? ends->aim : NULL;
    result = ends->aim ? SEARCH_FOUND : aim_at_goal(ends);
    if (result != SEARCH_PAUSED) {
        drop_lead(ends);
    }
    return result;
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
        area = rect_union(area, rect_of(goal->lead ? path_end(goal->lead) : goal->cell));
    }
    return area;
}

size_t ends_bytes(const Ends *ends) {
    return ends->goal_count * sizeof(End) + lead_bytes(ends->lead);
}

void ends_free(Ends *ends) {
    drop_goals(ends);
    path_release(ends->start.lead);
    free(ends->goals);
    *ends = (Ends){0};
}
