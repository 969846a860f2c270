/* A replan finds how its ends join the space, sees what the old way is worth now, and searches for one that beats
 * that. */
#include "planner/fleet/navigator.h"

#include "planner/fleet/floor_course.h"
#include "planner/fleet/lane_course.h"
#include "planner/fleet/line.h"

/* In units of work, or for each. Checking a step takes far less than a search takes for a node. */
enum { STEPS_PER_WORK = 8, WORK_PER_SMOOTHED_STEP = 8, SKETCHED_BYTES_PER_WORK = 32 };
enum { WORK_BETWEEN_COUNTS = 1024 };

static size_t falls_pending(const Navigator *navigator) {
    return (size_t)(navigator->replan.log_end - navigator->log_position);
}

static void trace_step(const void *context, const SearchStep *step) {
    const Replan *replan = context;
    if (replan->tracer) {
        replan->tracer(replan->route->session.text, step);
    }
    if (replan->recording) {
        recording_add(replan->recording, step);
    }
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

static const Tactics *tactics_of(const Navigator *navigator) {
    static const Tactics USUAL;
    return navigator->replan.tactics ? navigator->replan.tactics : &USUAL;
}

static void put_on_lens(Navigator *navigator) {
    const Frame *frame = navigator->way.frame;
    navigator->lens = (Lens){.ground = navigator->space,
                             .frame = frame,
                             .tactics = tactics_of(navigator),
                             .start = navigator->way.start,
                             .sighting = &navigator->sighting};
    lens_focus(&navigator->lens, navigator->way.moves);
    navigator->space = &navigator->lens.space;
}

bool navigator_was_cut_short(const Navigator *navigator, Place *nearest) {
    const Search *search = navigator->race.searches[RACE_KEPT];
    const Sighting *sighting = &navigator->sighting;
    if (!search || !(sighting->met_window || search_has_dropped(search))) {
        return false;
    }
    const Frame *frame = terrain_frame(navigator->replan.terrain);
    const Cell cell = navigator->space->place(navigator->space, sighting->nearest);
    *nearest =
        frame->graph ? frame->graph->nodes[cell_element(cell)].place : frame_place(frame, point_of(cell), PLACE_CELL);
    return true;
}

bool navigator_prepare(Navigator *navigator, const Replan *replan, const ChangeLog *log) {
    const Trip *trip = &replan->route->trip;
    Terrain *terrain = replan->terrain;
    navigator->replan = *replan;
    navigator->way = replan->plans ? way_begin(trip, terrain) : way_copy(&replan->route->way);
    navigator->expanded = 0;
    navigator->method = METHOD_NONE;
    navigator->failures = terrain->failures;
    navigator->phase = replan->plans ? NAVIGATOR_FINDING_GOALS : NAVIGATOR_FINISHING;
    navigator->deferred = false;
    navigator->falls_told = 0;
    navigator->course = terrain_frame(terrain)->graph ? &LANE_COURSE : &FLOOR_COURSE;
    navigator->course->prepare(navigator);
    const Tactics *tactics = tactics_of(navigator);
    if (tactics_need_lens(tactics)) {
        put_on_lens(navigator);
    }
    navigator->question.mirrored = tactics->forwards;
    navigator->question.observes_all = replan->recording != NULL;
    navigator->question.alone = tactics->alone;
    navigator->question.options = (SearchOptions){.queue_cap = tactics->queue_cap,
                                                  .observer = replan->tracer || replan->recording ? trace_step : NULL,
                                                  .context = &navigator->replan};
    return copy_falls(navigator, log);
}

int64_t navigator_unsliced_work(const Navigator *navigator) {
    const bool checks = navigator->replan.concern & CONCERN_OWN_COST;
    return terrain_tile_work(navigator->replan.terrain) +
           (checks ? (int64_t)way_steps(old_way(navigator)) / STEPS_PER_WORK : 0);
}

static SearchResult take_none(Navigator *navigator) {
    return way_is_found(&navigator->way) ? SEARCH_FOUND : navigator->course->finish_with(navigator, WAY_UNREACHABLE);
}

/* Only a way that beats the best so far by the switch margin is of use. */
static void pose_question(Navigator *navigator) {
    Way *way = &navigator->way;
    const double margin = trip_of(navigator)->vehicle.numbers[VEHICLE_SWITCH_MARGIN];
    const Cost cost = way->cost + way->turning;
    RaceQuestion *question = &navigator->question;
    const TerminalList *starts = question->mirrored ? &navigator->roots : &navigator->starts;
    const TerminalList *goals = question->mirrored ? &navigator->starts : &navigator->roots;
    const Node aim = navigator->roots.items->node;
    navigator->lens.aim = (Beacon){aim, navigator->space->place(navigator->space, aim)};
    question->starts = starts->items;
    question->start_count = starts->count;
    question->goals = goals->items;
    question->goal_count = goals->count;
    question->options.ceiling = way_is_found(way) ? cost - (Cost)(margin * (double)cost) : COST_INFINITE;
    way->contested = margin > 0;
}

bool navigator_may_jump(const Navigator *navigator) {
    const Tactics *tactics = tactics_of(navigator);
    return navigator->space == &navigator->floor.space && !navigator->floor.turn_cost && !tactics->on_cells &&
           !navigator->sprint.is_outdone;
}

/* Without memory for landmarks it does without them. A kept search goes on with the estimate that it began with. */
static SearchResult take_atlas(Navigator *navigator, int64_t *work) {
    Atlas *atlas = navigator->replan.atlas;
    const bool is_kept = navigator->race.searches[RACE_KEPT] != NULL;
    const bool wanted =
        is_kept ? navigator->atlas_serial != 0 : !navigator->sprint.dense_in_a_row || navigator_may_jump(navigator);
    const SearchResult survey = atlas && wanted ? atlas_survey(atlas, work) : SEARCH_NO_BETTER;
    const uint64_t serial = survey == SEARCH_FOUND ? atlas->serial : 0;
    if (survey == SEARCH_FOUND) {
        atlas_guide(atlas, &navigator->floor);
    }
    if (survey != SEARCH_PAUSED && serial != navigator->atlas_serial) {
        race_clear(&navigator->race);
        navigator->atlas_serial = serial;
    }
    return survey;
}

static SearchResult catch_up(Navigator *navigator, int64_t *work) {
    Race *race = &navigator->race;
    if (navigator->starts.failed || navigator->roots.failed) {
        return SEARCH_NO_MEMORY;
    }
    /* A search grows from its roots, so it is no use with others. */
    if (terminals_settle(navigator->question.mirrored ? &navigator->starts : &navigator->roots)) {
        race_clear(race);
    }
    if (!navigator->starts.count || !navigator->roots.count) {
        return take_none(navigator);
    }
    if (take_atlas(navigator, work) == SEARCH_PAUSED) {
        return SEARCH_PAUSED;
    }
    pose_question(navigator);
    if (navigator_may_jump(navigator)) {
        navigator->phase = NAVIGATOR_JUMPING;
        navigator->method = METHOD_JUMPS;
        return sprint_begin(&navigator->sprint, &navigator->floor, &navigator->question, navigator->tail)
                   ? SEARCH_PAUSED
                   : SEARCH_NO_MEMORY;
    }
    sprint_clear(&navigator->sprint);
    for (; navigator->falls_told < falls_pending(navigator) && *work > 0; navigator->falls_told++) {
        for (RaceLane lane = RACE_KEPT; lane < RACE_LANES; lane++) {
            if (race->searches[lane] && !navigator->course->lower(navigator, race->searches[lane],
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
    navigator->method = race->searches[RACE_KEPT] ? METHOD_REPAIR : METHOD_FRESH;
    return race_begin(race, navigator->space, &navigator->question) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

static SearchResult take_legs(Navigator *navigator, const Edge *legs, size_t count) {
    navigator->way.contested = false;
    return navigator->course->take_found(navigator, legs, count);
}

static SearchResult jump_on(Navigator *navigator, int64_t *work) {
    Sprint *sprint = &navigator->sprint;
    const SearchResult result = sprint_run(sprint, work);
    navigator->expanded = sprint->expanded;
    if (result == SEARCH_PAUSED && sprint->is_outdone) {
        navigator->phase = NAVIGATOR_CATCHING_UP;
    }
    return result == SEARCH_NO_BETTER ? take_none(navigator)
           : result == SEARCH_FOUND   ? take_legs(navigator, sprint->legs, sprint->leg_count)
                                      : result;
}

static SearchResult search_on(Navigator *navigator, int64_t *work) {
    const uint64_t before = navigator->race.expanded;
    const SearchResult result = race_run(&navigator->race, navigator->space, &navigator->question, work);
    navigator->expanded += navigator->race.expanded - before;
    if (result == SEARCH_NO_BETTER) {
        return take_none(navigator);
    }
    if (result != SEARCH_FOUND) {
        return result;
    }
    if (navigator->question.mirrored) {
        search_turn_round(navigator->race.searches[RACE_KEPT]);
    }
    size_t count = 0;
    const Edge *legs = search_legs(navigator->race.searches[RACE_KEPT], &count);
    return take_legs(navigator, legs, count);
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
    const Space *space = navigator->space;
    const Grid *grid = navigator->replan.terrain->grid;
    *layer = layer_new(navigator->replan.terrain->budget, grid->width, grid->height);
    bool whole = *layer != NULL;
    for (uint64_t node = 0; whole && search && search_next_node(search, space, &node); node++) {
        whole = layer_set(layer, space->place(space, (Node)node), 1);
    }
    for (size_t i = 0; whole && i < navigator->sprint.visited_count; i++) {
        whole = layer_set(layer, navigator->sprint.visited[i], 1);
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
    sprint_clear(&navigator->sprint);
    ends_free(&navigator->ends);
    navigator->goals_version = 0;
    navigator->phase = NAVIGATOR_DONE;
}

bool navigator_run(Navigator *navigator, int64_t *work) {
    const Course *course = navigator->course;
    SearchResult (*const phases[])(Navigator *, int64_t *) = {course->find_goals, course->find_start, catch_up,
                                                              search_on, jump_on};
    const Terrain *terrain = navigator->replan.terrain;
    SearchResult result = SEARCH_PAUSED;
    while (result == SEARCH_PAUSED && *work > 0 && navigator->phase < NAVIGATOR_FINISHING) {
        const unsigned derived = terrain->derived;
        const int64_t turn = *work < WORK_BETWEEN_COUNTS ? *work : WORK_BETWEEN_COUNTS;
        int64_t left = turn;
        result = phases[navigator->phase](navigator, &left);
        *work -= 1 + turn - left + (terrain->derived - derived) * terrain_tile_work(terrain);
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
    sprint_clear(&navigator->sprint);
    if (navigator->phase == NAVIGATOR_SEARCHING || navigator->phase == NAVIGATOR_JUMPING) {
        navigator->phase = NAVIGATOR_CATCHING_UP;
    }
    return race;
}

void navigator_drop_searches(Navigator *navigator) {
    Race race = navigator_take_searches(navigator);
    race_clear(&race);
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
    tail_clear(&navigator->tail);
    free(navigator->falls);
    navigator->falls = NULL;
    return way;
}

size_t navigator_bytes(const Navigator *navigator) {
    return race_bytes(&navigator->race) + sprint_bytes(&navigator->sprint) + ends_bytes(&navigator->ends) +
           (navigator->starts.capacity + navigator->roots.capacity) * sizeof(Terminal);
}

void navigator_free(Navigator *navigator) {
    Way unfinished = navigator_take_way(navigator, false);
    way_free(&unfinished);
    navigator_drop_searches(navigator);
    free(navigator->starts.items);
    free(navigator->roots.items);
}
