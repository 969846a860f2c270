#include "planner/search/race.h"

/* Work for each turn. The first turn is long enough for most repairs, which then never pay for the other lanes. */
enum { FIRST_TURN = 384, KEPT_TURN = 1024, SIDE_TURN = 32, PROOF_TURN = 512 };

static void drop(Race *race, RaceLane lane) {
    search_free(race->searches[lane]);
    race->searches[lane] = NULL;
}

/* Aims the lane's search, which is made if need be. */
static bool aim(Race *race, RaceLane lane, const Space *space, const RaceQuestion *question) {
    Search **search = &race->searches[lane];
    if (lane == RACE_FROM_STARTS) {
        *search = *search ? *search
                          : search_new(space, question->mirrored ? SEARCH_BACKWARD : SEARCH_FORWARD, question->starts,
                                       question->start_count);
        return *search && search_aim(*search, space, question->goals, question->goal_count);
    }
    *search = *search ? *search
                      : search_new(space, question->mirrored ? SEARCH_FORWARD : SEARCH_BACKWARD, question->goals,
                                   question->goal_count);
    return *search && search_aim(*search, space, question->starts, question->start_count);
}

/* A search from earlier starts speaks for these only while it holds them. */
static bool holds_starts(const Search *search, const RaceQuestion *question) {
    bool holds = true;
    for (size_t i = 0; holds && i < question->start_count; i++) {
        holds = search_has_reached(search, question->starts[i].node);
    }
    return holds;
}

bool race_begin(Race *race, const Space *space, const RaceQuestion *question) {
    if (race->searches[RACE_FROM_STARTS] && !holds_starts(race->searches[RACE_FROM_STARTS], question)) {
        drop(race, RACE_FROM_STARTS);
    }
    race->spent = 0;
    race->expanded = 0;
    race->repairing = race->searches[RACE_KEPT] && !question->alone;
    race->checking_proof = race->searches[RACE_FROM_STARTS] || race->searches[RACE_FROM_GOALS];
    race->known_reachable = question->options.ceiling < COST_INFINITE || question->alone;
    return aim(race, RACE_KEPT, space, question);
}

typedef struct {
    Race *race;
    const Space *space;
    const RaceQuestion *question;
    int64_t *work;
} Round;

static SearchResult take_turn(const Round *round, RaceLane lane, int64_t turn) {
    Race *race = round->race;
    if (!race->searches[lane] && !aim(race, lane, round->space, round->question)) {
        return SEARCH_NO_MEMORY;
    }
    Search *search = race->searches[lane];
    const SearchOptions *own = &round->question->options;
    const SearchOptions side = {.ceiling = own->ceiling,
                                .observer = round->question->observes_all ? own->observer : NULL,
                                .context = own->context};
    const uint64_t before = search_expansions(search);
    int64_t left = turn;
    const SearchResult result = search_run(search, round->space, lane == RACE_KEPT ? own : &side, &left);
    race->expanded += search_expansions(search) - before;
    race->spent += lane == RACE_KEPT ? turn - left : 0;
    *round->work -= turn - left;
    return result;
}

static SearchResult check_proof(const Round *round) {
    Race *race = round->race;
    const RaceLane lane = race->searches[RACE_FROM_STARTS] ? RACE_FROM_STARTS : RACE_FROM_GOALS;
    race->checking_proof = false;
    if (aim(race, lane, round->space, round->question) && take_turn(round, lane, PROOF_TURN) == SEARCH_NO_BETTER &&
        (lane == RACE_FROM_GOALS || holds_starts(race->searches[lane], round->question))) {
        return SEARCH_NO_BETTER;
    }
    drop(race, lane);
    return SEARCH_PAUSED;
}

/* The fresh search from the goals takes the kept one's place. */
static void give_up_repair(Race *race) {
    drop(race, RACE_KEPT);
    race->searches[RACE_KEPT] = race->searches[RACE_FROM_GOALS];
    race->searches[RACE_FROM_GOALS] = NULL;
    race->repairing = false;
    race->spent = (int64_t)search_expansions(race->searches[RACE_KEPT]);
}

static SearchResult run_from_goals(const Round *round) {
    Race *race = round->race;
    const SearchResult result = take_turn(round, RACE_FROM_GOALS, SIDE_TURN);
    if (result == SEARCH_NO_MEMORY) {
        return result;
    }
    if (result == SEARCH_NO_BETTER && round->question->options.ceiling == COST_INFINITE) {
        drop(race, RACE_FROM_STARTS);
        return result;
    }
    if (result != SEARCH_PAUSED || race->spent > race->fresh_work) {
        give_up_repair(race);
    }
    return SEARCH_PAUSED;
}

static SearchResult run_from_starts(const Round *round) {
    const SearchResult result = take_turn(round, RACE_FROM_STARTS, SIDE_TURN);
    if (result == SEARCH_NO_BETTER) {
        drop(round->race, RACE_FROM_GOALS);
    }
    round->race->known_reachable = result == SEARCH_FOUND;
    return result == SEARCH_FOUND ? SEARCH_PAUSED : result;
}

static SearchResult run_round(const Round *round) {
    Race *race = round->race;
    if (race->checking_proof) {
        return check_proof(round);
    }
    SearchResult result = take_turn(round, RACE_KEPT, race->spent ? KEPT_TURN : FIRST_TURN);
    if (result != SEARCH_PAUSED) {
        race->fresh_work = race->repairing && race->fresh_work > race->spent ? race->fresh_work : race->spent;
        drop(race, RACE_FROM_GOALS);
        drop(race, RACE_FROM_STARTS);
        return result;
    }
    if (!race->known_reachable) {
        result = run_from_starts(round);
    }
    return result == SEARCH_PAUSED && race->repairing ? run_from_goals(round) : result;
}

SearchResult race_run(Race *race, const Space *space, const RaceQuestion *question, int64_t *work) {
    Round round = {race, space, question, NULL};
    round.work = work;
    SearchResult result = SEARCH_PAUSED;
    while (result == SEARCH_PAUSED && *work > 0) {
        result = run_round(&round);
    }
    return result;
}

void race_clear(Race *race) {
    for (RaceLane lane = RACE_KEPT; lane < RACE_LANES; lane++) {
        search_free(race->searches[lane]);
    }
    *race = (Race){0};
}

size_t race_bytes(const Race *race) {
    size_t bytes = 0;
    for (RaceLane lane = RACE_KEPT; lane < RACE_LANES; lane++) {
        bytes += race->searches[lane] ? search_bytes(race->searches[lane]) : 0;
    }
    return bytes;
}
