#include "planner/traffic/verdict.h"

#include "planner/traffic/knot.h"
#include "planner/traffic/rounds.h"

/* A vehicle that has got no nearer for so many beats, or setbacks, is in a knot although others move. */
#define PATIENT_BEATS 300.0
#define PATIENT_SETBACKS 20
#define FIRST_RETRY 2.0
#define LAST_RETRY 32.0

/* Vehicles whose goals cannot all be taken at once would otherwise push each other off them for ever. */
enum { MOST_EVICTIONS = 32 };

enum { RUN_WORK = 1000000, MOST_DEPTH = 512 };

static bool is_waiting(const Mover *mover) {
    return !mover_is_driving(mover) && mover->blockers.count;
}

/* A vehicle that stands with nobody in its way has no reason to leave, unless it waits for a gate or has to stop. */
static bool moves_by_itself(const Mover *mover) {
    return mover->mark != CLAIM_OBSTACLE && (mover_is_driving(mover) || mover->holding.must_stop || mover->gate);
}

static bool gets_on(Traffic *traffic, Mover *mover, uint32_t *ranks, uint32_t depth) { // NOLINT(misc-no-recursion)
    if (mover->rank || mover->visit == traffic->next_visit || depth == MOST_DEPTH) {
        return mover->rank != 0;
    }
    mover->visit = traffic->next_visit;
    bool can = moves_by_itself(mover);
    for (uint32_t i = 0; !can && mover->mark != CLAIM_OBSTACLE && i < mover->blockers.count; i++) {
        can = gets_on(traffic, mover->blockers.movers[i], ranks, depth + 1);
    }
    mover->rank = can ? ++*ranks : 0;
    return can;
}

static void rank_all(Traffic *traffic) {
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        mover->rank = 0;
    }
    uint32_t ranks = 0;
    for (bool goes_on = true; goes_on;) {
        const uint32_t before = ranks;
        bool has_left = false;
        traffic->next_visit++;
        for (Mover *mover = traffic->movers; mover; mover = mover->next) {
            has_left |= is_waiting(mover) && !gets_on(traffic, mover, &ranks, 0);
        }
        goes_on = has_left && ranks > before;
    }
}

/* The first vehicle on its forecast that does not move, or NULL. `*is_gated`: a shut gate comes before any. */
static Mover *find_obstacle(const Traffic *traffic, const Mover *mover, bool *is_gated) {
    const Holding *holding = &mover->holding;
    Blockers found = {0};
    *is_gated = false;
    for (uint32_t i = holding->end + 1; !found.count && i < holding->itinerary->count; i++) {
        const Stop *from = holding_stop(holding, i - 1);
        const Stop *to = holding_stop(holding, i);
        *is_gated = *is_gated || mover_shut_gate(mover, from, to);
        if (view_marks_of(mover->view, from, to) & MARK_OBSTRUCTED) {
            const Swath step = mover_swath(mover, from, to);
            claims_find(&traffic->claims, &(ClaimQuery){&step, true, CLAIM_OBSTACLE, mover}, blockers_take, &found);
        }
    }
    return found.count ? found.movers[0] : NULL;
}

/* Another that may yield has come to rest on the goal that they share. */
static Mover *find_usurper(const Traffic *traffic, const Mover *mover) {
    const Itinerary *itinerary = mover->holding.itinerary;
    const Swath goal = mover_at_end(mover, itinerary);
    Blockers found = {0};
    claims_find(&traffic->claims, &(ClaimQuery){&goal, false, CLAIM_RELEASED, mover}, blockers_take, &found);
    return found.count && mover_keeps_goal_from(found.movers[0], mover, itinerary) ? found.movers[0] : NULL;
}

static bool wanders(const Mover *mover) {
    return mover->setbacks > PATIENT_SETBACKS;
}

static bool needs_plan(const Traffic *traffic, Mover *mover) {
    const bool is_locked = is_waiting(mover) && !mover->rank;
    mover->is_jammed |= mover->evictions > MOST_EVICTIONS;
    if (mover->status != WAY_OK || mover->evictions > MOST_EVICTIONS || !mover_wants_on(mover) ||
        !mover_can_yield(mover) || !(is_locked || wanders(mover) || traffic->beat - mover->gained_at > PATIENT_BEATS) ||
        mover->tried_epoch == traffic->epoch || (traffic->beat < mover->retry_at && traffic->driving_count)) {
        return false;
    }
    bool is_gated = false;
    if (find_obstacle(traffic, mover, &is_gated) || find_usurper(traffic, mover) ||
        (is_gated && !is_locked && !wanders(mover))) {
        mover->is_jammed |= wanders(mover) && !is_gated;
        mover_renew_patience(traffic, mover);
        return false;
    }
    return true;
}

static void count_driving(Traffic *traffic) {
    traffic->driving_count = 0;
    for (const Mover *mover = traffic->movers; mover; mover = mover->next) {
        traffic->driving_count += mover_is_driving(mover) && mover->mark != CLAIM_OBSTACLE;
    }
}

static void find_gate(Mover *mover) {
    const Holding *holding = &mover->holding;
    mover->gate = NULL;
    for (uint32_t i = holding->end, last = mover_wants_on(mover) ? mover_stride_end(mover, holding) : 0;
         !mover->gate && i < last; i++) {
        mover->gate = mover_shut_gate(mover, holding_stop(holding, i), holding_stop(holding, i + 1));
    }
}

static void survey(Traffic *traffic) {
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        if (traffic->gates.count || mover->gate) {
            find_gate(mover);
        }
    }
    count_driving(traffic);
    rank_all(traffic);
}

static void undo_knots(Traffic *traffic) {
    int64_t work = RUN_WORK;
    for (Mover *mover = traffic->movers; mover && work > 0; mover = mover->next) {
        if (mover_is_scripted(mover) && !mover_is_driving(mover) && !mover->rank) {
            mover_quit_knot(traffic, mover);
            mover_replan(traffic, mover);
        }
        if (!needs_plan(traffic, mover)) {
            continue;
        }
        if (knot_undo(traffic, mover, &work)) {
            mover->is_jammed = false;
            mover_renew_patience(traffic, mover);
            rounds_run_scripts(traffic);
            survey(traffic);
        } else {
            mover->is_jammed |= (is_waiting(mover) && !mover->rank) || wanders(mover);
            mover->patience = clamp(2 * mover->patience, FIRST_RETRY, LAST_RETRY);
            mover->retry_at = traffic->beat + mover->patience;
            mover->tried_epoch = traffic->epoch;
        }
    }
}

static Plight plight_behind(const Mover *obstacle) {
    return obstacle->orders.is_held ? PLIGHT_BEHIND_HELD
           : obstacle->is_silent    ? PLIGHT_BEHIND_SILENT
                                    : PLIGHT_BEHIND_PARKED;
}

/* Its blockers become the one that does not move, if there is one, and those right in its way. */
static Plight explain_stuck(const Traffic *traffic, Mover *mover) {
    const Blockers near = mover->blockers;
    bool is_gated = false;
    Mover *obstacle = find_obstacle(traffic, mover, &is_gated);
    obstacle = obstacle ? obstacle : find_usurper(traffic, mover);
    for (uint32_t i = 0; !obstacle && i < near.count; i++) {
        obstacle = near.movers[i]->mark == CLAIM_OBSTACLE ? near.movers[i] : NULL;
    }
    if (!obstacle) {
        return PLIGHT_NO_ROOM;
    }
    mover->blockers = (Blockers){{obstacle}, 1};
    for (uint32_t i = 0; i < near.count; i++) {
        blockers_add(&mover->blockers, near.movers[i]);
    }
    return plight_behind(obstacle);
}

static Plight judge(const Traffic *traffic, Mover *mover) {
    Blockers *blockers = &mover->blockers;
    blockers->count = holding_steps(&mover->holding) ? 0 : blockers->count;
    if (is_waiting(mover) && !mover->rank && mover->status == WAY_OK && mover_wants_on(mover)) {
        return explain_stuck(traffic, mover);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; is_waiting(mover) && i < blockers->count; i++) {
        const uint32_t rank = blockers->movers[i]->rank;
        blockers->movers[kept] = blockers->movers[i];
        kept += rank && rank < mover->rank;
    }
    blockers->count = kept;
    return mover->holding.must_stop ? PLIGHT_STOP : mover->is_silent ? PLIGHT_SILENT : PLIGHT_NONE;
}

void verdict_reach(Traffic *traffic, bool may_release) {
    survey(traffic);
    if (may_release) {
        undo_knots(traffic);
    }
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        mover->plight = judge(traffic, mover);
    }
}
