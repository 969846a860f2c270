/* A replan finds how its ends join the clear cells, sees what the old way is worth now, and searches for one that beats
 * that. */
#include "planner/fleet/navigator.h"

#include "planner/fleet/line.h"
#include "planner/fleet/trace.h"
#include "planner/fleet/turns.h"

/* In units of work, or for each. Checking a step takes far less than a search takes for a node. */
enum { STEPS_PER_WORK = 8, WORK_PER_SMOOTHED_STEP = 8, SKETCHED_BYTES_PER_WORK = 32, DERIVED_CELLS_PER_WORK = 24 };
enum { WORK_BETWEEN_COUNTS = 1024 };

static const Trip *trip_of(const Navigator *navigator) {
    return &navigator->replan.route->trip;
}

static const Way *old_way(const Navigator *navigator) {
    return &navigator->replan.route->way;
}

/* The old way, with its leads and middle as they lie now. */
static const Way *former_way(const Navigator *navigator) {
    return navigator->divided.path ? &navigator->divided : old_way(navigator);
}

static size_t falls_pending(const Navigator *navigator) {
    return (size_t)(navigator->replan.log_end - navigator->log_position);
}

static void trace_step(const void *context, const SearchStep *step) {
    const Replan *replan = context;
    replan->tracer(replan->route->session.text, step);
}

static bool copy_falls(Navigator *navigator, const ChangeLog *log) {
    if (!navigator->race.searches[RACE_KEPT]) {
        navigator->log_position = navigator->replan.log_end;
    }
    const size_t count = navigator->replan.plans ? falls_pending(navigator) : 0;
    if (count && change_log_holds(log, navigator->log_position)) {
        navigator->falls = malloc(count * sizeof(Rect));
    }
    for (size_t i = 0; navigator->falls && i < count; i++) {
        navigator->falls[i] = change_log_at(log, navigator->log_position + i);
    }
    return !count || navigator->falls;
}

bool navigator_prepare(Navigator *navigator, const Replan *replan, const ChangeLog *log) {
    const Trip *trip = &replan->route->trip;
    Terrain *terrain = replan->terrain;
    navigator->replan = *replan;
    navigator->way = replan->plans ? way_begin(trip, terrain) : way_copy(&replan->route->way);
    navigator->expanded = 0;
    navigator->failures = terrain->failures;
    navigator->phase = replan->plans ? NAVIGATOR_FINDING_GOALS : NAVIGATOR_FINISHING;
    navigator->deferred = false;
    navigator->falls_told = 0;
    navigator->space =
        grid_space(terrain, vehicle_moves(&trip->vehicle), vehicle_turn_cost(&trip->vehicle, terrain_frame(terrain)));
    navigator->question.options =
        (SearchOptions){.observer = replan->tracer ? trace_step : NULL, .context = &navigator->replan};
    return copy_falls(navigator, log);
}

static int64_t tile_work(const Terrain *terrain) {
    const int64_t side = TILE_SIDE + 2 * (int64_t)terrain->reach;
    return side * side / DERIVED_CELLS_PER_WORK;
}

int64_t navigator_unsliced_work(const Navigator *navigator) {
    const bool checks = navigator->replan.concern & CONCERN_OWN_COST;
    return tile_work(navigator->replan.terrain) +
           (checks ? (int64_t)way_steps(old_way(navigator)) / STEPS_PER_WORK : 0);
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
    return start->lead || goal->lead || terrain_limits_speeds(navigator->replan.terrain);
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

static size_t list_starts(Navigator *navigator) {
    const GridSpace *space = &navigator->space;
    const Frame *frame = terrain_frame(space->terrain);
    const End *start = &navigator->ends.start;
    size_t count = 0;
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
                navigator->starts[count++] = (Terminal){grid_space_node(space, gate->cell) + heading, turns.cost};
            }
        }
    }
    return count;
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

/* A search grows from its roots, so it is no use with others. */
static bool list_roots(Navigator *navigator) {
    const Ends *ends = &navigator->ends;
    const uint32_t headings = grid_space_headings(&navigator->space);
    size_t count = 0;
    bool same = true;
    for (const Gate *gate = ends_next_gate(ends, NULL); gate; gate = ends_next_gate(ends, gate)) {
        for (uint32_t heading = 0; heading < headings; heading++, count++) {
            const Terminal root = root_of(&navigator->space, gate, heading);
            Terminal *roots = array_grow(navigator->roots, count, &navigator->root_capacity, sizeof root);
            if (!roots) {
                return false;
            }
            same = same && count < navigator->root_count && root.node == roots[count].node &&
                   root.entry == roots[count].entry;
            navigator->roots = roots;
            roots[count] = root;
        }
    }
    if (!same || count != navigator->root_count) {
        race_clear(&navigator->race);
    }
    navigator->root_count = count;
    return true;
}

/* Decides whether any way might beat the best so far, and sets the question if so. */
static SearchResult ask(Navigator *navigator) {
    Way *way = &navigator->way;
    const Way *old = old_way(navigator);
    if (way->path && !(navigator->replan.concern & CONCERN_RIVAL) && way->cost <= old->cost &&
        ways_alike(way, old, TRACE_WAYPOINTS)) {
        way->contested = old->contested;
        return SEARCH_FOUND;
    }
    if (!list_roots(navigator)) {
        return SEARCH_NO_MEMORY;
    }
    const double margin = trip_of(navigator)->vehicle.numbers[VEHICLE_SWITCH_MARGIN];
    const Cost cost = way->cost + way->turning;
    RaceQuestion *question = &navigator->question;
    question->starts = navigator->starts;
    question->start_count = list_starts(navigator);
    question->goals = navigator->roots;
    question->goal_count = navigator->root_count;
    question->options.ceiling = way->path ? cost - (Cost)(margin * (double)cost) : COST_INFINITE;
    way->contested = margin > 0;
    navigator->phase = NAVIGATOR_CATCHING_UP;
    return SEARCH_PAUSED;
}

static EndsQuestion ends_question(const Navigator *navigator) {
    return (EndsQuestion){navigator->replan.terrain, navigator->space.moves, former_way(navigator)};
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

static SearchResult catch_up(Navigator *navigator, int64_t *work) {
    Race *race = &navigator->race;
    for (; navigator->falls_told < falls_pending(navigator) && *work > 0; navigator->falls_told++) {
        for (RaceLane lane = RACE_KEPT; lane < RACE_LANES; lane++) {
            if (race->searches[lane] && !grid_space_lower(&navigator->space, race->searches[lane],
                                                          navigator->falls[navigator->falls_told], work)) {
                return SEARCH_NO_MEMORY;
            }
        }
    }
    if (navigator->falls_told < falls_pending(navigator)) {
        return SEARCH_PAUSED;
    }
    navigator->log_position = navigator->replan.log_end;
    navigator->phase = NAVIGATOR_SEARCHING;
    return race_begin(race, &navigator->space.space, &navigator->question) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

/* The cheapest gate at the node where the search's way ends. */
static const Gate *goal_reached(const Navigator *navigator, const Search *search) {
    size_t count = 0;
    const Edge *legs = search_legs(search, &count);
    const Node node = legs[count - 1].node;
    const uint32_t heading = navigator->space.turn_cost ? node % HEADING_COUNT : 0;
    const Gate *reached = navigator->ends.goals->gates;
    Cost least = COST_INFINITE;
    for (const Gate *gate = ends_next_gate(&navigator->ends, NULL); gate;
         gate = ends_next_gate(&navigator->ends, gate)) {
        const Terminal root = root_of(&navigator->space, gate, heading);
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

static SearchResult search_on(Navigator *navigator, int64_t *work) {
    const SearchResult result = race_run(&navigator->race, &navigator->space.space, &navigator->question, work);
    navigator->expanded = navigator->race.expanded;
    if (result == SEARCH_NO_BETTER) {
        return navigator->way.path ? SEARCH_FOUND : finish_with(navigator, WAY_UNREACHABLE);
    }
    if (result != SEARCH_FOUND) {
        return result;
    }
    const Search *search = navigator->race.searches[RACE_KEPT];
    const Gate *goal = goal_reached(navigator, search);
    Cost cost = 0;
    Path *middle = path_from_search(search, &navigator->space, &cost);
    if (!middle) {
        return SEARCH_NO_MEMORY;
    }
    const Gate *start = start_at(&navigator->ends.start, middle->points[0]);
    const Stretch whole = path_whole(middle);
    navigator->way.contested = false;
    const bool taken = needs_joining(navigator, start, goal)
                           ? take_joined(navigator, start, &whole, cost, goal)
                           : take_path(navigator, path_retain(middle), whole.from, 1, cost, goal->end);
    path_release(middle);
    return taken ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

/* A vehicle that follows its line leaves the cells of its path, and keeps the line all the same. */
static void smooth(Navigator *navigator) {
    Way *way = &navigator->way;
    const Way *old = old_way(navigator);
    Terrain *terrain = navigator->replan.terrain;
    const bool same = way->cost == old->cost && ways_alike(way, old, TRACE_WAYPOINTS);
    const bool unchanged = !(navigator->replan.concern & CONCERN_OWN_COST);
    const LineQuestion question = {terrain, trip_tolerance(trip_of(navigator), way->frame), same, unchanged};
    if (old->line && (same || !old->path) && line_keep(way, old, &question)) {
        way->line_is_own = same && old->line_is_own;
    } else {
        line_draw(way, terrain);
    }
}

static void sketch(const Navigator *navigator, Layer **layer) {
    const Search *search = navigator->race.searches[RACE_KEPT];
    const Space *space = &navigator->space.space;
    const Grid *grid = navigator->replan.terrain->grid;
    *layer = layer_new(navigator->replan.terrain->budget, grid->width, grid->height);
    bool whole = *layer != NULL;
    for (uint64_t node = 0; whole && search && search_next_node(search, space, &node); node++) {
        whole = layer_set(layer, space->place(space, (Node)node), 1);
    }
    if (!whole) {
        layer_release(*layer);
        *layer = NULL;
    }
}

/* A long finish pauses first, so that it can be moved to another thread. */
static void finish(Navigator *navigator, int64_t *work) {
    const Replan *replan = &navigator->replan;
    const bool smooths = replan->smooths && navigator->way.path;
    const uint64_t cost = (smooths ? way_steps(&navigator->way) * WORK_PER_SMOOTHED_STEP : 0) +
                          (replan->sketch ? race_bytes(&navigator->race) / SKETCHED_BYTES_PER_WORK : 0);
    if ((int64_t)cost > *work && !navigator->deferred) {
        navigator->deferred = true;
        return;
    }
    if (smooths) {
        smooth(navigator);
    }
    if (replan->sketch) {
        sketch(navigator, replan->sketch);
    }
    *work -= (int64_t)cost;
    navigator->phase = NAVIGATOR_DONE;
}

static void give_up(Navigator *navigator) {
    way_clear(&navigator->way, WAY_UNPLANNED);
    race_clear(&navigator->race);
    ends_free(&navigator->ends);
    navigator->goals_version = 0;
    navigator->phase = NAVIGATOR_DONE;
}

bool navigator_run(Navigator *navigator, int64_t *work) {
    static SearchResult (*const PHASES[])(Navigator *, int64_t *) = {find_goals, find_start, catch_up, search_on};
    const Terrain *terrain = navigator->replan.terrain;
    SearchResult result = SEARCH_PAUSED;
    while (result == SEARCH_PAUSED && *work > 0 && navigator->phase < NAVIGATOR_FINISHING) {
        const unsigned derived = terrain->derived;
        const int64_t turn = *work < WORK_BETWEEN_COUNTS ? *work : WORK_BETWEEN_COUNTS;
        int64_t left = turn;
        result = PHASES[navigator->phase](navigator, &left);
        *work -= 1 + turn - left + (terrain->derived - derived) * tile_work(terrain);
        navigator->phase = result == SEARCH_FOUND ? NAVIGATOR_FINISHING : navigator->phase;
    }
    if (navigator->phase == NAVIGATOR_FINISHING) {
        finish(navigator, work);
    }
    if (result == SEARCH_NO_MEMORY || terrain->failures != navigator->failures) {
        give_up(navigator);
    }
    return navigator->phase == NAVIGATOR_DONE;
}

Race navigator_take_searches(Navigator *navigator) {
    const Race race = navigator->race;
    navigator->race = (Race){0};
    navigator->log_position = navigator->replan.log_end;
    if (navigator->phase == NAVIGATOR_SEARCHING) {
        navigator->phase = NAVIGATOR_CATCHING_UP;
    }
    return race;
}

Way navigator_take_way(Navigator *navigator, bool complete) {
    if (!complete) {
        way_clear(&navigator->way, WAY_UNPLANNED);
        ends_free(&navigator->ends);
        navigator->goals_version = 0;
    }
    const Way way = navigator->way;
    navigator->way = (Way){0};
    path_release(navigator->divided.path);
    navigator->divided.path = NULL;
    free(navigator->falls);
    navigator->falls = NULL;
    return way;
}

size_t navigator_bytes(const Navigator *navigator) {
    return race_bytes(&navigator->race) + ends_bytes(&navigator->ends) + navigator->root_capacity * sizeof(Terminal);
}

void navigator_free(Navigator *navigator) {
    ends_free(&navigator->ends);
    free(navigator->roots);
}
