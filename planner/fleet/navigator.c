#include "planner/fleet/navigator.h"

#include <stdlib.h>

/* Checking a way's cost takes far less for each step than a search takes for each node. */
enum { STEPS_PER_WORK = 8 };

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
    const size_t count = falls_pending(navigator);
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
    navigator->replan = *replan;
    navigator->way = way_copy(&replan->route->way);
    navigator->expanded = 0;
    navigator->phase = NAVIGATOR_CHECKING;
    navigator->falls_told = 0;
    navigator->space = grid_space(replan->grid, trip->vehicle.moves);
    navigator->start = (Terminal){grid_space_node(&navigator->space, trip->position), 0};
    navigator->goal = (Terminal){grid_space_node(&navigator->space, trip->goal), 0};
    navigator->question = (RaceQuestion){
        .starts = &navigator->start,
        .goals = &navigator->goal,
        .start_count = 1,
        .goal_count = 1,
        .options = {.observer = replan->tracer ? trace_step : NULL, .context = &navigator->replan},
    };
    return copy_falls(navigator, log);
}

int64_t navigator_unsliced_work(const Navigator *navigator) {
    const bool checks = navigator->replan.concern & CONCERN_OWN_COST;
    return checks ? (int64_t)(way_length(&navigator->way, navigator->replan.route->trip.position) / COST_UNIT /
                              STEPS_PER_WORK)
                  : 0;
}

/* Brings the old way's cost up to date: a new way must beat it. Returns whether one might. */
static bool check_old_way(Navigator *navigator) {
    Way *way = &navigator->way;
    const Replan *replan = &navigator->replan;
    Cost cost = way->path ? way->cost : COST_INFINITE;
    if (way->path && (replan->concern & CONCERN_OWN_COST)) {
        cost = way_cost_on(way, &replan->route->trip, replan->grid);
    }
    const bool rivals = !way->path || cost > way->cost || (replan->concern & CONCERN_RIVAL);
    navigator->question.options.ceiling = cost;
    way->cost = cost;
    return rivals;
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

static void conclude(Navigator *navigator, SearchResult result) {
    Way *way = &navigator->way;
    const Search *search = navigator->race.searches[RACE_KEPT];
    navigator->expanded = navigator->race.expanded;
    if (result == SEARCH_NO_BETTER) {
        if (way->cost == COST_INFINITE) {
            way_clear(way, WAY_UNREACHABLE);
        }
        return;
    }
    way_clear(way, WAY_UNPLANNED);
    Path *path = result == SEARCH_FOUND ? path_from_search(search, &navigator->space) : NULL;
    if (path) {
        *way = (Way){.status = WAY_OK, .next = 1, .path = path, .cost = search_cost(search)};
    } else {
        race_clear(&navigator->race);
    }
}

bool navigator_run(Navigator *navigator, int64_t *work) {
    if (navigator->phase == NAVIGATOR_CHECKING) {
        *work -= navigator_unsliced_work(navigator) + 1;
        if (!check_old_way(navigator)) {
            return true;
        }
        navigator->phase = NAVIGATOR_CATCHING_UP;
    }
    SearchResult result = navigator->phase == NAVIGATOR_CATCHING_UP ? catch_up(navigator, work) : SEARCH_PAUSED;
    if (result == SEARCH_PAUSED && navigator->phase == NAVIGATOR_SEARCHING) {
        result = race_run(&navigator->race, &navigator->space.space, &navigator->question, work);
    }
    if (result != SEARCH_PAUSED) {
        conclude(navigator, result);
    }
    return result != SEARCH_PAUSED;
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
    }
    const Way way = navigator->way;
    navigator->way = (Way){0};
    free(navigator->falls);
    navigator->falls = NULL;
    return way;
}
