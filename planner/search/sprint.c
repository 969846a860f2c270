#include "planner/search/sprint.h"

enum { FROM_STARTS, FROM_GOALS, JUMPERS };

/* In points. Most trips end within the first number, and never pay for the other end. */
enum { HEAD_START = 192, POINTS_PER_SIDE_POINT = 16 };

/* Rims are dear. Past the first number it leaves the next question to cells, and past the second this one too. */
enum { FEW_RIMS = 256, MANY_RIMS = 8192, COVERED_PER_RIM = 8 };

/* In clutter a search has more corners than its way has steps. After so many of those, one on cells pays for itself. */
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

bool sprint_begin(Sprint *sprint, const GridSpace *space, const RaceQuestion *question, Tail tail) {
    sprint_clear(sprint);
    sprint->known_reachable = question->options.ceiling < COST_INFINITE;
    sprint->jumpers = calloc(JUMPERS, sizeof(Jumper));
    return sprint->jumpers &&
           jumper_begin(&sprint->jumpers[FROM_STARTS],
                        &(JumpQuestion){space, EDGES_OUT, question->starts, question->goals, question->start_count,
                                        question->goal_count, question->options, tail});
}

static SearchResult run_from_goals(Sprint *sprint, int64_t *work) {
    const JumpQuestion *own = &sprint->jumpers[FROM_STARTS].question;
    Jumper *jumper = &sprint->jumpers[FROM_GOALS];
    if (!jumper->ends &&
        !jumper_begin(jumper, &(JumpQuestion){own->space, EDGES_IN, own->targets, own->sources, own->target_count,
                                              own->source_count, own->options, .tail = {0}})) {
        return SEARCH_NO_MEMORY;
    }
    const SearchResult result = jumper_step(jumper, work);
    sprint->known_reachable = result == SEARCH_FOUND;
    return result == SEARCH_FOUND ? SEARCH_PAUSED : result;
}

static bool is_uneven(const JumpEffort *effort, uint64_t least_rims) {
    return effort->rims > least_rims && effort->rims * COVERED_PER_RIM > effort->covered;
}

static SearchResult conclude(Sprint *sprint, SearchResult result) {
    const Jumper *jumper = &sprint->jumpers[FROM_STARTS];
    sprint->expanded = jumper->effort.expanded + sprint->jumpers[FROM_GOALS].effort.expanded;
    const size_t most = cost_min(jumper->effort.expanded, MOST_VISITED);
    const bool is_dense = result == SEARCH_FOUND &&
                          jumper->effort.expanded - jumper->effort.rims > FEW_POINTS + jumper->bound / COST_UNIT;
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

/* A goal that was sealed last time has the head start. */
static bool is_goals_turn(const Sprint *sprint) {
    const uint64_t own = sprint->jumpers[FROM_STARTS].effort.expanded;
    const uint64_t other = sprint->jumpers[FROM_GOALS].effort.expanded;
    return !sprint->known_reachable &&
           (sprint->goal_was_sealed ? other < HEAD_START + own : own >= HEAD_START + other * POINTS_PER_SIDE_POINT);
}

SearchResult sprint_run(Sprint *sprint, int64_t *work) {
    Jumper *own = &sprint->jumpers[FROM_STARTS];
    const Terrain *terrain = own->question.space->terrain;
    const unsigned derived = terrain->derived;
    SearchResult result = SEARCH_PAUSED;
    bool from_goals = false;
    while (result == SEARCH_PAUSED && !is_uneven(&own->effort, MANY_RIMS)) {
        if (*work <= 0 || terrain->derived != derived) {
            return SEARCH_PAUSED;
        }
        from_goals = is_goals_turn(sprint);
        result = from_goals ? run_from_goals(sprint, work) : jumper_step(own, work);
    }
    sprint->goal_was_sealed = from_goals && result == SEARCH_NO_BETTER;
    return conclude(sprint, result);
}

size_t sprint_bytes(const Sprint *sprint) {
    size_t bytes = sprint->visited_count * sizeof(Cell) + sprint->leg_count * sizeof(Edge);
    for (size_t i = 0; sprint->jumpers && i < JUMPERS; i++) {
        bytes += jumper_bytes(&sprint->jumpers[i]);
    }
    return bytes;
}
