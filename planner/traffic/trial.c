#include "planner/traffic/trial.h"

enum { MOST_REACHED = 4096, MOST_DEPTH = 128, MOST_MOVES = 4096 };

static const Stop *place_of(const Mover *mover) {
    return mover->is_tried ? &mover->trial : mover_far_end(mover);
}

typedef struct {
    const Network *network;
    const ClaimQuery *query;
    Blockers movable;
    bool is_wall;
} Probe;

/* Whoever is still driving will be at the end of its release by the time that this step is released. */
static void meet(void *context, const Claim *claim) {
    Probe *probe = context;
    Mover *other = claim->owner;
    if (claim->kind == CLAIM_RELEASED && other->mark != CLAIM_OBSTACLE && !other->holding.must_stop) {
        const Swath standing = mover_standing(other, mover_far_end(other));
        if (other->is_tried || mover_is_scripted(other) ||
            !(probe->query->is_step ? swath_is_barred_by : swaths_clash)(probe->network, probe->query->swath,
                                                                         &standing)) {
            return;
        }
    }
    if (claim->kind & (CLAIM_RELEASED | CLAIM_TRIED) && mover_can_yield(other) && !other->is_pinned) {
        blockers_add(&probe->movable, other);
    } else {
        probe->is_wall = true;
    }
}

static Probe probe(Trial *trial, const Mover *mover, const Swath *swath, bool is_step) {
    const ClaimQuery query = {swath, is_step, CLAIM_RELEASED | CLAIM_WAKE | CLAIM_PLANNED | CLAIM_TRIED, mover};
    Probe found = {.network = trial->traffic->network, .query = &query};
    claims_find(&trial->traffic->claims, &query, meet, &found);
    found.query = NULL;
    trial->work--;
    return found;
}

bool trial_can_pass(Trial *trial, Mover *mover, const Stop *from, const Stop *to) {
    const Swath step = mover_swath(mover, from, to);
    const bool is_shut = !trial->passes_gates && mover_shut_gate(mover, from, to);
    trial->has_met_gate |= is_shut;
    return !is_shut && !probe(trial, mover, &step, true).is_wall;
}

void trial_add_stop(Trial *trial, const Stop *stop) {
    Stop *ways = array_grow(trial->ways, trial->way_count, &trial->way_capacity, sizeof *ways);
    trial->failed |= !ways;
    if (ways) {
        trial->ways = ways;
        ways[trial->way_count++] = *stop;
    }
}

static void reach(Trial *trial, Reached place) {
    Reached *reached = array_grow(trial->reached, trial->reached_count, &trial->reached_capacity, sizeof *reached);
    trial->failed |= !reached;
    if (reached) {
        trial->reached = reached;
        reached[trial->reached_count++] = place;
    }
    if (place.stop.node != STOP_NONE) {
        trial->traffic->visits[place.stop.node] = trial->traffic->next_visit;
    }
}

static void add_way_to(Trial *trial, uint32_t index) {
    const size_t first = trial->way_count;
    for (; index; index = trial->reached[index].parent) {
        trial_add_stop(trial, &trial->reached[index].stop);
    }
    for (size_t i = first, k = trial->way_count - 1; !trial->failed && i < k; i++, k--) {
        const Stop stop = trial->ways[i];
        trial->ways[i] = trial->ways[k];
        trial->ways[k] = stop;
    }
}

bool trial_seek(Trial *trial, Mover *mover, StopTest *test, void *context) {
    Traffic *traffic = trial->traffic;
    traffic->next_visit++;
    trial->reached_count = 0;
    reach(trial, (Reached){*place_of(mover), 0, true});
    for (uint32_t i = 0; i < trial->reached_count && i < MOST_REACHED && trial->work > 0 && !trial->failed; i++) {
        const Reached at = trial->reached[i];
        if (i && test && test(trial, mover, &at.stop, context) &&
            mover_can_go_on(mover, place_of(mover), &at.stop, at.leads_back)) {
            add_way_to(trial, i);
            return !trial->failed;
        }
        Departure steps[MOST_DEPARTURES];
        const size_t count = view_departures(mover->view, mover_trip(mover), &at.stop, steps);
        for (const Departure *step = steps; step < steps + count; step++) {
            if (traffic->visits[step->stop.node] != traffic->next_visit &&
                trial_can_pass(trial, mover, &at.stop, &step->stop)) {
                reach(trial, (Reached){step->stop, i, at.leads_back && view_leads_back(mover->view, &step->stop)});
            }
        }
    }
    return false;
}

static void put(Trial *trial, Mover *mover, const Stop *stop) {
    Claims *claims = &trial->traffic->claims;
    claims_undo(claims, &mover->tried, 0);
    mover->is_tried = stop != NULL;
    if (stop) {
        mover->trial = *stop;
        claims_add(claims, &mover->tried,
                   &(Claim){.swath = mover_standing(mover, stop), .owner = mover, .kind = CLAIM_TRIED});
    }
}

static bool move(Trial *trial, Mover *mover, const Stop *to) {
    TrialMove *moves = array_grow(trial->moves, trial->move_count, &trial->move_capacity, sizeof *moves);
    trial->failed |= !moves;
    if (moves) {
        trial->moves = moves;
        moves[trial->move_count++] = (TrialMove){mover, *place_of(mover), *to, !mover->is_tried};
        put(trial, mover, to);
    }
    return moves && trial->move_count < MOST_MOVES;
}

void trial_undo(Trial *trial, size_t move_count) {
    while (trial->move_count > move_count) {
        const TrialMove *last = &trial->moves[--trial->move_count];
        put(trial, last->mover, last->is_first ? NULL : &last->from);
    }
}

static bool is_out_of_the_way(Trial *trial, Mover *mover, const Stop *stop, void *context) {
    (void)context;
    const Swath standing = mover_standing(mover, stop);
    return !claims_find(&trial->traffic->claims, &(ClaimQuery){&standing, false, CLAIM_AVOIDED, mover}, NULL, NULL) &&
           view_lets_rest(mover->view, stop);
}

static bool is_free_refuge(Trial *trial, Mover *mover, const Stop *stop, void *context) {
    const Swath standing = mover_standing(mover, stop);
    return is_out_of_the_way(trial, mover, stop, context) && !probe(trial, mover, &standing, false).movable.count;
}

/* It heads for the nearest free place, but stops at the first that is out of the way: whoever is there goes on. */
static bool evacuate(Trial *trial, Mover *mover) { // NOLINT(misc-no-recursion)
    const size_t first = trial->way_count;
    if (trial->depth == MOST_DEPTH || !trial_seek(trial, mover, is_free_refuge, NULL)) {
        return false;
    }
    size_t count = first + 1;
    while (count < trial->way_count && !is_out_of_the_way(trial, mover, &trial->ways[count - 1], NULL)) {
        count++;
    }
    trial->way_count = count;
    return trial_drive(trial, mover, first);
}

static Swath step_of_way(const Trial *trial, const Mover *mover, size_t first, size_t index) {
    return mover_swath(mover, index > first ? &trial->ways[index - 1] : place_of(mover), &trial->ways[index]);
}

/* One who cannot leave yet may be able to once others have. */
static bool clear(Trial *trial, const Mover *mover, size_t first, size_t end) { // NOLINT(misc-no-recursion)
    for (bool has_gained = true; has_gained && trial->work > 0;) {
        bool is_clear = true;
        has_gained = false;
        for (size_t i = first; i < end; i++) {
            const Swath step = step_of_way(trial, mover, first, i);
            const Probe found = probe(trial, mover, &step, true);
            if (found.is_wall) {
                return false;
            }
            is_clear &= !found.movable.count;
            has_gained |= found.movable.count && evacuate(trial, found.movable.movers[0]);
        }
        if (is_clear) {
            return true;
        }
    }
    return false;
}

bool trial_drive(Trial *trial, Mover *mover, size_t first) { // NOLINT(misc-no-recursion)
    Claims *claims = &trial->traffic->claims;
    const size_t end = trial->way_count;
    const size_t move_count = trial->move_count;
    const Chain avoided = trial->avoided;
    for (size_t i = first; i < end; i++) {
        claims_add(claims, &trial->avoided,
                   &(Claim){.swath = step_of_way(trial, mover, first, i), .owner = mover, .kind = CLAIM_AVOIDED});
    }
    trial->depth++;
    mover->is_pinned = true;
    bool driven = !trial->failed && clear(trial, mover, first, end);
    mover->is_pinned = false;
    trial->depth--;
    claims_undo(claims, &trial->avoided, avoided);
    for (size_t i = first; driven && i < end; i++) {
        driven = move(trial, mover, &trial->ways[i]);
    }
    if (!driven) {
        trial_undo(trial, move_count);
    }
    trial->way_count = first;
    return driven;
}

void trial_free(Trial *trial) {
    trial_undo(trial, 0);
    free(trial->moves);
    free(trial->ways);
    free(trial->reached);
}
