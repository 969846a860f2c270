#include "tests/unit/inspector.h"

#include "planner/map/station.h"
#include "tests/support/yard.h"
#include "tests/unit/track.h"

/* A point off its cell's centre joins a cell beside its own, so its link is at most this long. */
#define LONGEST_JOINT (1.5 * M_SQRT2)

/* A frame snaps each coordinate of a pose by up to a millionth of a cell. */
#define SNAPPED (1e-6 * M_SQRT2)

static bool about(double a, double b) {
    return a == b || fabs(a - b) <= 1e-6 * fmin(a, b) + 1e-3;
}

static double weight_at(const Outlook *outlook, Dot dot) {
    return outlook->weights[spot_index(spot_of(dot))];
}

static Places goals_of(const Outlook *outlook) {
    const World *world = outlook->world;
    const Trip *trip = outlook->trip;
    return trip->goal.form == PLACE_STATION ? (Places){world->station, world->station_size} : (Places){&trip->goal, 1};
}

static Dot goal_dot(const Outlook *outlook, Place place) {
    return world_trip_dot(outlook->world, outlook->trip, place);
}

static bool is_tight(const Outlook *outlook, Heed heed, Dot dot) {
    return outlook_gap(outlook, heed, dot, dot) < outlook->radius - HAIRLINE;
}

static double lead_cost_from(Outlook *outlook, Ground ground, Dot dot) {
    if (dot_is_centre(dot) && outlook_is_clear(outlook, spot_of(dot))) {
        return 0;
    }
    Spread *spread = outlook_spread(outlook, ground, dot, NAN);
    const double cost = spread_nearest_clear(outlook, spread);
    free(spread);
    return cost;
}

/* Moves to the next of the clear cells that are as near as any. */
static bool next_nearest(Outlook *outlook, const Spread *lead, double least, Spot *spot) {
    while (!isinf(least) && layout_next_spot(&outlook->world->layout, spot)) {
        if (spread_cost(outlook, lead, *spot, NAN) < least + HAIRLINE && outlook_is_clear(outlook, *spot)) {
            return true;
        }
    }
    return false;
}

/* What the cheapest way between two points costs, through any of their nearest clear cells. */
static double cheapest_between(Outlook *outlook, Dot start, Dot goal) {
    Spread *out = outlook_spread(outlook, GROUND_LEAD_OUT, start, NAN);
    Spread *in = outlook_spread(outlook, GROUND_LEAD_IN, goal, NAN);
    const double leaving = spread_nearest_clear(outlook, out);
    const double entering = is_tight(outlook, HEED_ALL, goal) ? INFINITY : spread_nearest_clear(outlook, in);
    double least = INFINITY;
    for (Spot exit = {.x = -1}; !isinf(entering) && next_nearest(outlook, out, leaving, &exit);) {
        Spread *middle = outlook_spread(outlook, GROUND_CLEAR, dot_of(exit), NAN);
        for (Spot entry = {.x = -1}; next_nearest(outlook, in, entering, &entry);) {
            least = fmin(least, leaving + spread_cost(outlook, middle, entry, NAN) + entering);
        }
        free(middle);
    }
    free(out);
    free(in);
    return least;
}

static const char *inspect_refusal(Outlook *outlook, WayStatus status) {
    const Places goals = goals_of(outlook);
    bool goals_blocked = true;
    for (size_t i = 0; i < goals.count; i++) {
        goals_blocked &= is_tight(outlook, HEED_ALL, goal_dot(outlook, goals.places[i]));
    }
    const bool start_blocked = is_tight(outlook, HEED_UNLESS_CAUGHT, outlook->start) &&
                               isinf(lead_cost_from(outlook, GROUND_LEAD_OUT, outlook->start));
    const WayStatus right = start_blocked ? WAY_START_BLOCKED : goals_blocked ? WAY_GOAL_BLOCKED : WAY_UNREACHABLE;
    if (status != right) {
        return "it gives the wrong reason for having no path";
    }
    for (size_t i = 0; status == WAY_UNREACHABLE && i < goals.count; i++) {
        if (!isinf(cheapest_between(outlook, outlook->start, goal_dot(outlook, goals.places[i])))) {
            return "it has no path, though there is one";
        }
    }
    return NULL;
}

/* What the steps between two cells of a path cost. */
static double drive(Outlook *outlook, Ground ground, const Track *cells, size_t first, size_t last) {
    double cost = 0;
    for (size_t i = first; i < last; i++) {
        cost += outlook_step(outlook, ground, spot_of(cells->dots[i]), spot_of(cells->dots[i + 1]));
    }
    return cost;
}

/* What the turns between two cells of a path cost. Leaves `*facing` as the vehicle ends. */
static double turn_along(const Outlook *outlook, const Track *cells, size_t first, size_t last, double *facing) {
    double cost = 0;
    for (const Dot *dot = cells->dots + first; dot < cells->dots + last; dot++) {
        const double heading = dot[1].level == dot->level ? atan2(dot[1].y - dot->y, dot[1].x - dot->x) : *facing;
        cost += outlook_turn(outlook, *facing, heading);
        *facing = heading;
    }
    return cost;
}

static double turns_from(const Outlook *outlook, const Track *cells, size_t first, double facing, Place goal) {
    const double cost = turn_along(outlook, cells, first, cells->count - 1, &facing);
    return cost + outlook_turn(outlook, facing, outlook_facing(outlook, goal));
}

/* A vehicle that has left the cells of a zone that it was caught in keeps the way that it was given inside. */
static bool may_be_leaving(const Outlook *outlook, const Track *cells) {
    return outlook_is_near_exit(outlook, spot_of(cells->dots[0]), outlook->tolerance + LONGEST_JOINT);
}

static const char *inspect_direct(Outlook *outlook, const Track *cells) {
    const Dot end = cells->dots[cells->count - 1];
    if (cells->count == 1 || may_be_leaving(outlook, cells)) {
        return NULL;
    }
    Spread *spread = outlook_spread(outlook, GROUND_DIRECT, cells->dots[0], NAN);
    const double least = spread_cost(outlook, spread, spot_of(end), NAN);
    free(spread);
    if (isinf(least) || !about(drive(outlook, GROUND_DIRECT, cells, 0, cells->count - 1), least)) {
        return "its way through the margin is barred, or not the cheapest";
    }
    const double links = outlook->trip->in_metres
                             ? 2 * LONGEST_JOINT * fmax(weight_at(outlook, end), weight_at(outlook, cells->dots[0]))
                             : 0;
    const double round_trip =
        lead_cost_from(outlook, GROUND_LEAD_OUT, cells->dots[0]) + lead_cost_from(outlook, GROUND_LEAD_IN, end);
    return least > round_trip + 1.001 + links ? "it stays in the margin for longer than its leads would" : NULL;
}

static const char *inspect_middle(Outlook *outlook, const Way *way, const Track *cells, size_t first, size_t last) {
    const size_t end = cells->count - 1;
    const double lead_in = drive(outlook, GROUND_LEAD_IN, cells, last, end);
    double facing = outlook_facing(outlook, outlook->trip->position);
    const double before = turn_along(outlook, cells, 0, first, &facing) +
                          (may_be_leaving(outlook, cells) ? 0 : drive(outlook, GROUND_LEAD_OUT, cells, 0, first));
    const double own = drive(outlook, GROUND_CLEAR, cells, first, last) + lead_in +
                       turns_from(outlook, cells, first, facing, way->goal_place);
    if (isinf(own)) {
        return "a step is barred, or uses the margin";
    }
    const Dot *entry = &cells->dots[last];
    const double entering =
        last < end ? atan2(entry[1].y - entry->y, entry[1].x - entry->x) : outlook_facing(outlook, way->goal_place);
    Spread *spread = outlook_spread(outlook, GROUND_CLEAR, cells->dots[first], facing);
    double least = spread_cost(outlook, spread, spot_of(*entry), entering) + lead_in +
                   turns_from(outlook, cells, last, entering, way->goal_place);
    const Places goals = goals_of(outlook);
    for (size_t i = 0; i < goals.count; i++) {
        const Dot other = goal_dot(outlook, goals.places[i]);
        if (!is_tight(outlook, HEED_ALL, other) && outlook_allows(outlook, HEED_ALL, other, dot_of(spot_of(other)))) {
            const double cost = spread_cost(outlook, spread, spot_of(other), outlook_facing(outlook, goals.places[i]));
            least = fmin(least, cost);
        }
    }
    free(spread);
    const Dot goal = goal_dot(outlook, way->goal_place);
    const bool exact = dot_distance(outlook->start, cells->dots[0]) == 0 && dot_is_centre(goal);
    if ((first || last < end) && exact && outlook->turn_cost == 0 && !may_be_leaving(outlook, cells)) {
        least = fmin(least, cheapest_between(outlook, outlook->start, goal) - before);
    }
    const double lead_out = may_be_leaving(outlook, cells) && first ? cost_in_cells(way->cost) : 0;
    const double allowed = outlook->trip->vehicle.numbers[VEHICLE_SWITCH_MARGIN] * (before + lead_out + own);
    return own - allowed < least || about(own - allowed, least) ? NULL : "another way is cheaper";
}

/* Finds the first and last clear cell. False if there is none. */
static bool find_middle(Outlook *outlook, const Track *cells, size_t *first, size_t *last) {
    *first = cells->count;
    for (size_t i = 0; i < cells->count; i++) {
        if (outlook_is_clear(outlook, spot_of(cells->dots[i]))) {
            *first = i < *first ? i : *first;
            *last = i;
        }
    }
    return *first < cells->count;
}

static const char *inspect_path(Outlook *outlook, const Way *way) {
    static Track cells;
    track_read_cells(&cells, way);
    const size_t end = cells.count - 1;
    const Dot goal = goal_dot(outlook, way->goal_place);
    const bool exact = !outlook->trip->in_metres;
    if (dot_distance(outlook->start, cells.dots[0]) > (exact ? 0 : fmax(outlook->tolerance, LONGEST_JOINT)) ||
        dot_distance(goal, cells.dots[end]) > (dot_is_centre(goal) ? 0 : LONGEST_JOINT)) {
        return "its cells begin or end elsewhere";
    }
    if (is_tight(outlook, HEED_ALL, goal) && dot_distance(goal, outlook->start) > 0) {
        return "it leads to a goal that is blocked";
    }
    size_t first = 0;
    size_t last = 0;
    if (!way->path->has_middle || !find_middle(outlook, &cells, &first, &last)) {
        return inspect_direct(outlook, &cells);
    }
    if (!about(drive(outlook, GROUND_LEAD_IN, &cells, last, end),
               lead_cost_from(outlook, GROUND_LEAD_IN, cells.dots[end]))) {
        return "its lead in is not the cheapest from a clear cell";
    }
    if (first && !may_be_leaving(outlook, &cells) &&
        !about(drive(outlook, GROUND_LEAD_OUT, &cells, 0, first),
               lead_cost_from(outlook, GROUND_LEAD_OUT, cells.dots[0]))) {
        return "its lead out is not the cheapest to a clear cell";
    }
    return inspect_middle(outlook, way, &cells, first, last);
}

static bool ends_at_a_goal(const Outlook *outlook, const Way *way) {
    const Places goals = goals_of(outlook);
    bool found = false;
    for (const Place *goal = goals.places; goal < goals.places + goals.count; goal++) {
        found |= dot_distance(layout_dot(&outlook->world->layout, *goal),
                              layout_dot(&outlook->world->layout, way->goal_place)) < HAIRLINE &&
                 goal->has_yaw == way->goal_place.has_yaw && goal->yaw == way->goal_place.yaw;
    }
    return found;
}

const char *inspect_choice(Outlook *outlook, const Way *way) {
    if (!outlook->trip->has_goal || way->status == WAY_PARKED) {
        return !outlook->trip->has_goal && way->status == WAY_PARKED ? NULL
                                                                     : "it is parked with a goal, or not without";
    }
    if (!ends_at_a_goal(outlook, way)) {
        return "it has another goal";
    }
    if (!way->path) {
        return inspect_refusal(outlook, way->status);
    }
    const bool near = dot_distance(outlook->start, goal_dot(outlook, way->goal_place)) <= outlook->tolerance + HAIRLINE;
    const bool at_hand =
        near && way_measure(way, TRACE_CELLS, 0).length <= outlook->tolerance * outlook->world->layout.resolution &&
        way_steps(way) <= 2;
    if (way->status == WAY_ARRIVED ? !near : way->status != WAY_OK || at_hand) {
        return "it is wrong about having arrived";
    }
    return inspect_path(outlook, way);
}

/* Moves to the next cell that a leg runs through, and gives its length there. Start with the x of `*spot` at -1. */
static bool next_crossed(Dot a, Dot b, Spot *spot, double *length) {
    const Spot low = spot_of((Dot){fmin(a.x, b.x), fmin(a.y, b.y), a.level});
    const Spot high = spot_of((Dot){fmax(a.x, b.x), fmax(a.y, b.y), a.level});
    for (*spot = spot->x < 0 ? low : (Spot){spot->x + 1, spot->y, a.level}; a.level == b.level && spot->y <= high.y;
         *spot = (Spot){low.x, spot->y + 1, a.level}) {
        for (; spot->x <= high.x; spot->x++) {
            *length = length_in_spot(a, b, *spot);
            if (*length > 0) {
                return true;
            }
        }
    }
    return false;
}

static double toll_of(const Outlook *outlook, const Track *track) {
    double toll = 0;
    double length = 0;
    for (size_t i = 1; i < track->count; i++) {
        for (Spot spot = {.x = -1}; next_crossed(track->dots[i - 1], track->dots[i], &spot, &length);) {
            toll += length * outlook->weights[spot_index(spot)];
        }
    }
    return toll;
}

double line_toll(const Outlook *outlook, const Way *way) {
    static Track line;
    track_read(&line, way, TRACE_SMOOTH);
    return toll_of(outlook, &line);
}

static double stated_limit(const Outlook *outlook, Pace pace) {
    const double limit = pace_max_speed(pace, outlook->trip->vehicle.numbers[VEHICLE_SPEED]);
    return limit > 0 ? limit : INFINITY;
}

/* The short leg that brings a pose onto its path, or leaves the path for the very goal. */
static bool is_link(const Outlook *outlook, const Track *track, size_t leg) {
    const double length = dot_distance(track->dots[leg - 1], track->dots[leg]);
    const bool at_start = leg == 1 && length <= 4 * fmax(outlook->tolerance, LONGEST_JOINT) + M_SQRT2;
    const bool at_goal =
        leg + 1 == track->count && !dot_is_centre(track->dots[leg]) && length <= LONGEST_JOINT + M_SQRT2;
    return outlook->trip->in_metres && (at_start || at_goal);
}

static const char *inspect_rules(const Outlook *outlook, const Track *track, size_t leg) {
    const Dot a = track->dots[leg - 1];
    const Dot b = track->dots[leg];
    double limit = INFINITY;
    double length = 0;
    for (Spot spot = {.x = -1}; next_crossed(a, b, &spot, &length);) {
        if (!is_link(outlook, track, leg) && outlook_is_wrong_way(outlook, spot, b.x - a.x, b.y - a.y)) {
            return "a leg goes against a one-way zone";
        }
        limit = fmin(limit, outlook_speed_limit(outlook, spot));
    }
    const double stated = stated_limit(outlook, track->paces[leg]);
    return stated > limit + 1e-6 && !is_link(outlook, track, leg) ? "a leg lacks a speed limit" : NULL;
}

static const char *inspect_legs(Outlook *outlook, Place goal, const Track *track) {
    if (dot_distance(track->dots[0], outlook->start) > SNAPPED ||
        dot_distance(track->dots[track->count - 1], goal_dot(outlook, goal)) > SNAPPED) {
        return "it does not begin and end at the very points asked for";
    }
    const char *complaint = NULL;
    bool leaving = outlook_is_near_exit(outlook, spot_of(outlook->start), outlook->tolerance + LONGEST_JOINT);
    for (size_t leg = 1; !complaint && leg < track->count; leg++) {
        const Dot from = track->dots[leg - 1];
        const Dot to = track->dots[leg];
        leaving &= leg == 1 || outlook_gap(outlook, HEED_ALL, from, from) < outlook->clearance - HAIRLINE ||
                   !dot_is_centre(from);
        if (from.level != to.level) {
            complaint = isinf(outlook_step(outlook, GROUND_CLEAR, spot_of(from), spot_of(to)))
                            ? "it changes floors without a lift"
                            : NULL;
        } else if (!outlook_allows(outlook, leaving ? HEED_NO_EXITS : HEED_ALL, from, to) &&
                   !outlook_allows(outlook, HEED_ALL, from, to) &&
                   !(leaving && outlook_allows(outlook, HEED_UNLESS_CAUGHT, from, to))) {
            complaint = "a leg comes nearer than the radius";
        } else {
            complaint = inspect_rules(outlook, track, leg);
        }
    }
    return complaint;
}

static const char *inspect_sums(Outlook *outlook, const Way *way, const Track *track) {
    static Track cells;
    track_read_cells(&cells, way);
    const double speed = outlook->trip->vehicle.numbers[VEHICLE_SPEED];
    const double size = outlook->world->layout.resolution;
    double cost = turns_from(outlook, &cells, 0, outlook_facing(outlook, outlook->trip->position), way->goal_place);
    for (const Dot *to = cells.dots + 1; to < cells.dots + cells.count; to++) {
        cost += to[-1].level != to->level
                    ? outlook_step(outlook, GROUND_CLEAR, spot_of(to[-1]), spot_of(*to))
                    : dot_distance(to[-1], *to) * (weight_at(outlook, to[-1]) + weight_at(outlook, *to)) / 2;
    }
    WayMeasure sum = {0};
    for (size_t leg = 1; leg < track->count; leg++) {
        const Dot from = track->dots[leg - 1];
        const Dot to = track->dots[leg];
        const bool rides = from.level != to.level;
        const double length =
            rides ? outlook_step(outlook, GROUND_CLEAR, spot_of(from), spot_of(to)) : dot_distance(from, to);
        const double limit = rides                          ? INFINITY
                             : is_link(outlook, track, leg) ? stated_limit(outlook, track->paces[leg])
                                                            : fmin(outlook_speed_limit(outlook, spot_of(from)),
                                                                   outlook_speed_limit(outlook, spot_of(to)));
        sum.length += rides ? 0 : length * size;
        sum.time_s += speed > 0 ? length * size / fmin(speed, limit) : 0;
    }
    const WayMeasure stated = way_measure(way, TRACE_WAYPOINTS, speed);
    if (!about(cost_in_cells(way_total(way)), cost)) {
        return "it does not cost what it says";
    }
    return about(stated.length, sum.length) && about(stated.time_s, sum.time_s) ? NULL : "its length or time is wrong";
}

/* A line may use the margin only as far from each end as the path's leads and links reach. */
static const char *inspect_line(Outlook *outlook, const Way *way, const Track *line, const Track *steps) {
    size_t first = 0;
    size_t last = 0;
    if (!way->path->has_middle || !way->line_is_own || !find_middle(outlook, steps, &first, &last)) {
        return NULL;
    }
    const double out =
        (double)(first + 1) * M_SQRT2 + 4 * fmax(outlook->tolerance, LONGEST_JOINT) * outlook->trip->in_metres;
    const double in = (double)(steps->count - last) * M_SQRT2 + LONGEST_JOINT;
    for (const Dot *from = line->dots; from + 1 < line->dots + line->count; from++) {
        const double length = from[1].level == from->level ? dot_distance(from[0], from[1]) : 0;
        for (int32_t half_cells = 0; half_cells < 2 * length; half_cells++) {
            const double share = half_cells / (2 * length);
            const Dot dot = {from->x + (from[1].x - from->x) * share, from->y + (from[1].y - from->y) * share,
                             from->level};
            if (dot_distance(dot, line->dots[0]) > out && dot_distance(dot, line->dots[line->count - 1]) > in &&
                outlook_gap(outlook, HEED_ALL, dot, dot) < outlook->clearance - HAIRLINE) {
                return "its line uses the margin";
            }
        }
    }
    const bool fresh = way->line_next == 1 && point_equal(way->line->vertices->point, way->start);
    return fresh && toll_of(outlook, line) > toll_of(outlook, steps) * 1.02 + 0.5 ? "its line cuts through dearer cells"
                                                                                  : NULL;
}

const char *inspect_traces(Outlook *outlook, const Way *way) {
    static Track tracks[TRACE_SMOOTH + 1];
    if (!way->path) {
        return NULL;
    }
    const char *complaint = NULL;
    for (TraceForm form = TRACE_WAYPOINTS; !complaint && form <= TRACE_SMOOTH; form++) {
        track_read(&tracks[form], way, form);
        complaint = inspect_legs(outlook, way->goal_place, &tracks[form]);
    }
    complaint = complaint ? complaint : inspect_sums(outlook, way, &tracks[TRACE_CELLS]);
    return complaint || !way->line ? complaint
                                   : inspect_line(outlook, way, &tracks[TRACE_SMOOTH], &tracks[TRACE_CELLS]);
}

static bool keeps_margin(const Outlook *outlook, Dot a, Dot b) {
    return outlook_gap(outlook, HEED_ALL, a, b) > outlook->clearance - HAIRLINE;
}

const char *inspect_sampled(Outlook *outlook, Place goal, const Track *track, double cost) {
    double toll = toll_of(outlook, track);
    for (size_t leg = 1; leg < track->count; leg++) {
        const Dot from = track->dots[leg - 1];
        const Dot to = track->dots[leg];
        if (from.level != to.level) {
            toll += outlook_step(outlook, GROUND_CLEAR, spot_of(from), spot_of(to));
        } else if (!keeps_margin(outlook, from, to) && keeps_margin(outlook, from, from) &&
                   keeps_margin(outlook, to, to) && !is_link(outlook, track, leg)) {
            return "a leg uses the margin";
        }
    }
    return isnan(cost) || about(toll, cost) ? inspect_legs(outlook, goal, track) : "it does not cost what it says";
}

bool way_is_still_right(Outlook *outlook, const Way *way) {
    static Track cells;
    track_read_cells(&cells, way);
    size_t first = 0;
    size_t last = 0;
    if (!way->path || !way->path->has_middle || may_be_leaving(outlook, &cells) ||
        !find_middle(outlook, &cells, &first, &last) || !ends_at_a_goal(outlook, way)) {
        return false;
    }
    /* Left out are the ways whose leads the judge cannot rank against others: with turns, or from between centres. */
    const bool ranked = outlook->turn_cost == 0 && dot_distance(outlook->start, cells.dots[0]) == 0;
    const Dot goal = goal_dot(outlook, way->goal_place);
    return (ranked || (!first && last + 1 == cells.count)) && dot_is_centre(goal) && goals_of(outlook).count == 1 &&
           outlook_allows(outlook, HEED_ALL, outlook->start, cells.dots[0]) && !inspect_path(outlook, way);
}
