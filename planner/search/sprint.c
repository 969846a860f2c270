#include "planner/search/sprint.h"

enum { FROM_STARTS, FROM_GOALS, JUMPERS };

/* Work for each turn. The first is long enough for most trips, which then never pay for the other end. */
enum { FIRST_TURN = 512, MAIN_TURN = 512, SIDE_TURN = 32, PROOF_TURN = 128 };

/* Rims are dear. Past the first number it leaves the next question to cells, and past the second this one too. */
enum { FEW_RIMS = 256, MANY_RIMS = 8192, COVERED_PER_RIM = 8 };

/* In clutter a search has more points than its way has steps. After so many of those, one on cells pays for itself. */
enum { DENSE_SEARCHES = 3, FEW_POINTS = 128 };

/* A search that is larger is not kept to be looked at. */
enum { MOST_VISITED = 4096 };

static void stop_jumping(Sprint *sprint) {
    for (size_t i = 0; sprint->jumpers && i < JUMPERS; i++) {
        jumper_free(&sprint->jumpers[i]);
    }
    free(sprint->jumpers);
    sprint->jumpers = NULL;
}

void sprint_clear(Sprint *sprint) {
    stop_jumping(sprint);
    free(sprint->legs);
    free(sprint->visited);
    *sprint = (Sprint){.dense_in_a_row = sprint->dense_in_a_row,
                       .goal_was_sealed = sprint->goal_was_sealed,
                       .is_outdone = sprint->is_outdone};
}

bool sprint_begin(Sprint *sprint, const GridSpace *space, const RaceQuestion *question) {
    sprint_clear(sprint);
    sprint->known_reachable = question->options.ceiling < COST_INFINITE;
    sprint->jumpers = calloc(JUMPERS, sizeof(Jumper));
    return sprint->jumpers &&
           jumper_begin(&sprint->jumpers[FROM_STARTS],
                        &(JumpQuestion){space, EDGES_OUT, question->starts, question->goals, question->start_count,
                                        question->goal_count, question->options});
}

static SearchResult take_turn(Jumper *jumper, int64_t turn, int64_t *work) {
    int64_t left = turn;
    const SearchResult result = jumper_run(jumper, &left);
    *work -= turn - left;
    return result;
}

static SearchResult run_from_goals(Sprint *sprint, int64_t turn, int64_t *work) {
    const JumpQuestion *own = &sprint->jumpers[FROM_STARTS].question;
    Jumper *jumper = &sprint->jumpers[FROM_GOALS];
    if (!jumper->ends && !jumper_begin(jumper, &(JumpQuestion){own->space, EDGES_IN, own->targets, own->sources,
                                                               own->target_count, own->source_count, own->options})) {
        return SEARCH_NO_MEMORY;
    }
    const SearchResult result = take_turn(jumper, turn, work);
    sprint->known_reachable = result == SEARCH_FOUND;
    sprint->goal_was_sealed = result == SEARCH_NO_BETTER;
    return result == SEARCH_FOUND ? SEARCH_PAUSED : result;
}

static bool is_uneven(const JumpEffort *effort, uint64_t least_rims) {
    return effort->rims > least_rims && effort->rims * COVERED_PER_RIM > effort->covered;
}

static SearchResult conclude(Sprint *sprint, SearchResult result) {
    const Jumper *jumper = &sprint->jumpers[FROM_STARTS];
    const size_t most = cost_min(jumper->effort.expanded, MOST_VISITED);
    const bool is_dense = result == SEARCH_FOUND && jumper->effort.expanded > FEW_POINTS + jumper->bound / COST_UNIT;
    sprint->dense_in_a_row = is_dense ? sprint->dense_in_a_row + 1 : 0;
    sprint->is_outdone = is_uneven(&jumper->effort, FEW_RIMS) || sprint->dense_in_a_row == DENSE_SEARCHES;
    sprint->legs = result == SEARCH_FOUND ? jumper_legs(jumper, &sprint->leg_count) : NULL;
    sprint->visited = most ? malloc(most * sizeof(Cell)) : NULL;
    for (size_t i = 0; sprint->visited && sprint->visited_count < most && i < jumper->point_count; i++) {
        sprint->visited[sprint->visited_count] = jumper->points[i].cell;
        sprint->visited_count += jumper->points[i].is_expanded;
    }
    stop_jumping(sprint);
    return (result == SEARCH_FOUND && !sprint->legs) || (most && !sprint->visited) ? SEARCH_NO_MEMORY : result;
}

SearchResult sprint_run(Sprint *sprint, int64_t *work) {
    Jumper *main = &sprint->jumpers[FROM_STARTS];
    SearchResult result = SEARCH_PAUSED;
    while (result == SEARCH_PAUSED && *work > 0 && !is_uneven(&main->effort, MANY_RIMS)) {
        if (sprint->goal_was_sealed && !sprint->known_reachable) {
            result = run_from_goals(sprint, PROOF_TURN, work);
            continue;
        }
        result = take_turn(main, main->effort.expanded ? MAIN_TURN : FIRST_TURN, work);
        if (result == SEARCH_PAUSED && !sprint->known_reachable) {
            result = run_from_goals(sprint, SIDE_TURN, work);
        }
    }
    sprint->expanded = main->effort.expanded + sprint->jumpers[FROM_GOALS].effort.expanded;
    return result == SEARCH_PAUSED && !is_uneven(&main->effort, MANY_RIMS) ? result : conclude(sprint, result);
}

size_t sprint_bytes(const Sprint *sprint) {
    size_t bytes = sprint->visited_count * sizeof(Cell) + sprint->leg_count * sizeof(Edge);
    for (size_t i = 0; sprint->jumpers && i < JUMPERS; i++) {
        bytes += jumper_bytes(&sprint->jumpers[i]);
    }
    return bytes;
}
