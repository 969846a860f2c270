#include "planner/traffic/rounds.h"

#include "planner/traffic/corridor.h"

enum { MOST_PUSHED = 256, MOST_TRIES = 8, MOST_STEPS = 1024, FOLLOWED_STEPS = 16 };

/* In strides: how much dearer another way may be, at once and for each beat of waiting. The first four are for a
 * vehicle that goes round of its own accord, and the last two for one that is pushed. */
#define SLACK 0.5
#define SLACK_WHEN_HALTED 4.0
#define SLACK_PER_BEAT 6.0
#define MOST_SLACK 45.0
#define PUSHED_SLACK 30.0
#define PUSHED_SLACK_PER_BEAT 0.7

/* Most waits are over in so many beats, and are not worth a search. */
#define BRIEF_WAIT 1.5

/* After so many beats outside a corridor, those at its other end wait too. */
#define QUEUE_PATIENCE 40.0

typedef enum {
    OUTCOME_FREE,
    OUTCOME_BUSY,    /* others are on it, who may move */
    OUTCOME_LATER,   /* it is in the vehicle's own release */
    OUTCOME_HALTED,  /* by a gate, an obstacle, a corridor, another's claim, or one who is halted ahead */
    OUTCOME_REFUSED, /* by one who pushes it, or cannot be pushed */
    OUTCOME_WAITS,
} Outcome;

/* One choice of next steps. */
typedef struct {
    Traffic *traffic;
    Mover *mover;
    Holding course;
    uint32_t last, turn;
    Swath step;
    Blockers blockers;
    Blockers standing; /* those whose release ends in the way */
    Outcome outcome;
    bool is_outside_corridor;
} Attempt;

typedef struct {
    const Attempt *pusher; /* NULL if it goes of its own accord */
    uint32_t depth;
    Mover *first; /* of the chain */
} Push;

static bool is_hungry(const Traffic *traffic, const Mover *mover) {
    const Holding *holding = &mover->holding;
    if (holding_steps(holding) < traffic->rules.release_ahead) {
        return true;
    }
    double wanted = mover->orders.braking_distance;
    for (uint32_t i = holding->at; wanted > POINT_EPSILON && i < holding->end; i++) {
        const Swath step = mover_swath(mover, holding_stop(holding, i), holding_stop(holding, i + 1));
        for (Stroke stroke = {0}; swath_next_stroke(traffic->network, &step, &stroke) && !stroke.part;) {
            wanted -= point_distance(stroke.from, stroke.to);
        }
    }
    return wanted > POINT_EPSILON && holding_steps(holding) < MOST_STEPS;
}

static void worsen(Attempt *attempt, Outcome outcome) {
    attempt->outcome = outcome > attempt->outcome ? outcome : attempt->outcome;
}

static void meet(void *context, const Claim *claim) {
    Attempt *attempt = context;
    Mover *other = claim->owner;
    if (claim->kind == CLAIM_PLANNED && attempt->turn && claim->turn > attempt->turn) {
        return;
    }
    blockers_add(&attempt->blockers, other);
    const Swath far_end = mover_standing(other, mover_far_end(other));
    if (claim->kind == CLAIM_WANTED) {
        worsen(attempt, other->turn == TURN_IN_CHAIN ? OUTCOME_REFUSED : OUTCOME_HALTED);
    } else if (claim->kind == CLAIM_PLANNED || other->mark == CLAIM_OBSTACLE ||
               mover_keeps_goal_from(other, attempt->mover, attempt->course.itinerary)) {
        worsen(attempt, OUTCOME_HALTED);
    } else if (claim->kind == CLAIM_RELEASED &&
               swath_is_barred_by(attempt->traffic->network, &attempt->step, &far_end)) {
        blockers_add(&attempt->standing, other);
        worsen(attempt, other->turn == TURN_IN_CHAIN ? OUTCOME_REFUSED : OUTCOME_BUSY);
    } else {
        worsen(attempt, OUTCOME_BUSY);
    }
}

/* By more than 135 degrees, where its release ends. */
static bool turns_back(const Network *network, const Holding *course) {
    const Stop *corner = holding_stop(course, course->end);
    const Swath before = swath_of_step(network, holding_stop(course, course->end - 1), corner, 0);
    const Swath after = swath_of_step(network, corner, holding_stop(course, course->end + 1), 0);
    Point in = {0, 0};
    for (Stroke stroke = {0}; swath_next_stroke(network, &before, &stroke);) {
        in = (Point){stroke.to.x - stroke.from.x, stroke.to.y - stroke.from.y};
    }
    Stroke first = {0};
    swath_next_stroke(network, &after, &first);
    const Point out = {first.to.x - first.from.x, first.to.y - first.from.y};
    return -(in.x * out.x + in.y * out.y) > fabs(in.x * out.y - in.y * out.x) + POINT_EPSILON;
}

/* A report could not tell which of two visits to a place it is about. */
static bool is_released_already(const Network *network, const Holding *course, uint32_t index) {
    if (index == course->end + 1 && holding_steps(course) && turns_back(network, course)) {
        return true;
    }
    for (uint32_t i = course->at; i < index; i++) {
        if (stops_coincide(holding_stop(course, i), holding_stop(course, index))) {
            return i <= course->end && course->end > course->at;
        }
    }
    return false;
}

static void wait_outside_corridor(Attempt *attempt) {
    Mover *mover = attempt->mover;
    const Stop *mouth = NULL;
    Mover *rival = corridor_find_rival(attempt->traffic, mover, &attempt->course, &mouth);
    if (!rival) {
        return;
    }
    blockers_add(&attempt->blockers, rival);
    attempt->is_outside_corridor = true;
    worsen(attempt, OUTCOME_HALTED);
    if (attempt->course.itinerary == mover->holding.itinerary &&
        attempt->traffic->beat - mover->gained_at > QUEUE_PATIENCE) {
        claims_add(&attempt->traffic->claims, &mover->wanted,
                   &(Claim){.swath = mover_standing(mover, mouth), .owner = mover, .kind = CLAIM_QUEUED});
    }
}

/* Sees what is in the way of the next steps of an itinerary, and changes nothing. */
static void survey(Attempt *attempt, Traffic *traffic, Mover *mover, Itinerary *itinerary) {
    const bool is_scripted = mover_is_scripted(mover);
    Holding *course = &attempt->course;
    attempt->traffic = traffic;
    attempt->mover = mover;
    attempt->blockers.count = attempt->standing.count = 0;
    attempt->outcome = OUTCOME_FREE;
    attempt->is_outside_corridor = false;
    *course = mover->holding;
    if (itinerary != course->itinerary) {
        *course = (Holding){.itinerary = itinerary, .end = holding_steps(course), .here = course->here};
    }
    attempt->last = mover_stride_end(mover, course);
    for (uint32_t i = course->end + 1; i <= attempt->last; i++) {
        const Stop *from = holding_stop(course, i - 1);
        const Stop *to = holding_stop(course, i);
        const bool is_repeat = is_released_already(traffic->network, course, i);
        if (is_repeat || mover_shut_gate(mover, from, to)) {
            attempt->outcome = is_repeat ? OUTCOME_LATER : OUTCOME_HALTED;
            attempt->blockers.count = 0;
            return;
        }
        attempt->step = mover_swath(mover, from, to);
        attempt->turn = is_scripted ? to->turn : 0;
        const uint32_t kinds = CLAIM_RELEASED | CLAIM_WAKE | CLAIM_PLANNED | (is_scripted ? 0 : CLAIM_WANTED);
        claims_find(&traffic->claims, &(ClaimQuery){&attempt->step, true, kinds, mover}, meet, attempt);
    }

    if (!is_scripted && attempt->outcome <= OUTCOME_BUSY) {
        wait_outside_corridor(attempt);
    }
}

/* Whether it means to take the step that another is about to. */
static bool follows(const Attempt *attempt, const Mover *leader) {
    const Holding *course = &attempt->course;
    const Holding *ahead = &leader->holding;
    for (uint32_t i = course->end + 1;
         mover_wants_on(leader) && i + 1 < course->itinerary->count && i <= attempt->last + FOLLOWED_STEPS; i++) {
        if (stops_coincide(holding_stop(course, i), mover_far_end(leader))) {
            return stops_coincide(holding_stop(course, i + 1), holding_stop(ahead, ahead->end + 1));
        }
    }
    return false;
}

static Turn choose(Traffic *traffic, Mover *mover, Push push);

static Outcome push_aside(const Attempt *attempt, Mover *other, Push push) { // NOLINT(misc-no-recursion)
    if (!mover_can_yield(other) || other->turn == TURN_MOVED || other->turn == TURN_WAITS ||
        !is_hungry(attempt->traffic, other)) {
        return OUTCOME_WAITS;
    }
    if ((other->turn == TURN_HALTED || other->turn == TURN_FAILED) && follows(attempt, other)) {
        return OUTCOME_HALTED;
    }
    const bool may_push = other->turn != TURN_FAILED && other->turn != TURN_IN_CHAIN && push.depth < MOST_PUSHED;
    const Turn turn =
        may_push ? choose(attempt->traffic, other, (Push){attempt, push.depth + 1, push.first}) : TURN_FAILED;
    return turn == TURN_FAILED ? OUTCOME_REFUSED : turn == TURN_HALTED ? OUTCOME_HALTED : OUTCOME_WAITS;
}

/* Claims the steps, and pushes those who stand on them. */
static void press(Attempt *attempt, Push push) { // NOLINT(misc-no-recursion)
    Mover *mover = attempt->mover;
    Claims *claims = &attempt->traffic->claims;
    const Chain before = mover->wanted;
    for (uint32_t i = attempt->course.end; i < attempt->last; i++) {
        const Swath step = mover_swath(mover, holding_stop(&attempt->course, i), holding_stop(&attempt->course, i + 1));
        claims_add(claims, &mover->wanted, &(Claim){.swath = step, .owner = mover, .kind = CLAIM_WANTED});
    }
    attempt->outcome = OUTCOME_WAITS;
    for (uint32_t i = 0; attempt->outcome == OUTCOME_WAITS && i < attempt->standing.count; i++) {
        attempt->outcome = push_aside(attempt, attempt->standing.movers[i], push);
    }
    if (attempt->outcome != OUTCOME_WAITS) {
        claims_undo(claims, &mover->wanted, before);
    }
}

/* Takes over the attempt's itinerary, unless that is the vehicle's own. */
static Turn settle(const Attempt *attempt) {
    Mover *mover = attempt->mover;
    if (attempt->course.itinerary != mover->holding.itinerary) {
        mover_adopt(mover, attempt->course.itinerary);
        mover->is_deflected = true;
    }
    mover->blockers = attempt->blockers;
    if (attempt->outcome == OUTCOME_FREE) {
        mover->setbacks += mover->is_deflected;
        mover_grant(attempt->traffic, mover, attempt->last);
    }
    return attempt->outcome == OUTCOME_FREE ? TURN_MOVED : TURN_WAITS;
}

static bool is_on_course(const Attempt *attempt, const Stop *stop) {
    const Holding *course = &attempt->course;
    for (uint32_t i = course->end; i < course->itinerary->count && i <= attempt->last + FOLLOWED_STEPS; i++) {
        if (stops_coincide(holding_stop(course, i), stop)) {
            return true;
        }
    }
    return false;
}

/* With no goal to steer by: off the pusher's way, onto free floor, where least traffic passes. */
static double rate_refuge(const Traffic *traffic, const Mover *mover, const Attempt *pusher, const Stop *stop) {
    const Swath standing = mover_standing(mover, stop);
    const bool is_taken =
        claims_find(&traffic->claims, &(ClaimQuery){&standing, false, CLAIM_RELEASED, mover}, NULL, NULL);
    const double load = stop->link == STOP_NONE ? 0 : traffic->flow.loads[traffic->network->heads[stop->link]];
    return 4 * is_on_course(pusher, stop) + 2 * is_taken + load / (1 + load);
}

static Itinerary *find_refuge(const Traffic *traffic, Mover *mover, const GuideQuestion *question,
                              const Attempt *pusher) {
    const View *view = mover->view;
    const Stop *from = mover_far_end(mover);
    Departure departures[MOST_DEPARTURES];
    const size_t count = view_departures(view, question->trip, from, departures);
    const Departure *best = NULL;
    double least = INFINITY;
    for (const Departure *step = departures; step < departures + count; step++) {
        const double rating =
            guide_refuses(question, &step->stop) ? INFINITY : rate_refuge(traffic, mover, pusher, &step->stop);
        if (rating < least && view_lets_rest(view, &step->stop) &&
            mover_can_go_on(mover, from, &step->stop, view_leads_back(view, &step->stop))) {
            least = rating;
            best = step;
        }
    }
    return best ? guide_extend(question, best, 1) : NULL;
}

static Itinerary *find_other_way(const Traffic *traffic, Mover *mover, const GuideQuestion *question,
                                 const Attempt *pusher) {
    Itinerary *found = NULL;
    if (mover->status != WAY_OK) {
        return find_refuge(traffic, mover, question, pusher);
    }
    return guide_plan(&mover->guide, question, &found) == SEARCH_FOUND ? found : NULL;
}

static Cost price_with_slack(const Traffic *traffic, const Mover *mover, double strides) {
    const Holding *holding = &mover->holding;
    return holding->itinerary->points[holding->end].price +
           (Cost)(fmin(strides, MOST_STEPS) * (double)traffic->network->stride);
}

/* Tries each other first step, the best first. */
static Turn give_way(Traffic *traffic, Mover *mover, Push push, bool may_later) { // NOLINT(misc-no-recursion)
    Stop refused[MOST_TRIES];
    GuideQuestion question = mover_question(mover, mover->holding.end);
    question.refused = refused;
    question.ceiling = price_with_slack(traffic, mover,
                                        PUSHED_SLACK + PUSHED_SLACK_PER_BEAT * (traffic->beat - push.first->gained_at));
    refused[question.refused_count++] = *holding_stop(&mover->holding, mover->holding.end + mover_wants_on(mover));
    while (question.refused_count < MOST_TRIES) {
        Itinerary *itinerary = find_other_way(traffic, mover, &question, push.pusher);
        if (!itinerary) {
            break;
        }
        Attempt attempt;
        survey(&attempt, traffic, mover, itinerary);
        if (attempt.outcome == OUTCOME_BUSY) {
            press(&attempt, push);
        }
        if (attempt.outcome == OUTCOME_FREE || attempt.outcome == OUTCOME_WAITS) {
            push.first->setbacks += attempt.outcome == OUTCOME_FREE;
            push.first->evictions += attempt.outcome == OUTCOME_FREE && push.first->was_at_goal && mover->has_arrived;
            return settle(&attempt);
        }
        for (uint32_t i = 0; i < attempt.blockers.count; i++) {
            blockers_add(&mover->blockers, attempt.blockers.movers[i]);
        }
        may_later |= attempt.outcome == OUTCOME_LATER;
        refused[question.refused_count++] = *holding_stop(&attempt.course, attempt.course.end + 1);
        itinerary_release(itinerary);
    }
    return may_later ? TURN_WAITS : TURN_FAILED;
}

/* Spares a search the first steps that are taken, or that use up the slack by themselves. False if none is left. */
static bool refuse_hopeless(const Traffic *traffic, const Mover *mover, GuideQuestion *question, Stop *refused) {
    const Holding *holding = &mover->holding;
    const Stop *from = mover_far_end(mover);
    const Cost slack = question->ceiling - holding->itinerary->points[holding->end].price;
    Departure steps[MOST_DEPARTURES];
    const size_t count = view_departures(mover->view, question->trip, from, steps);
    bool has_hope = false;
    question->refused_count = 1;
    for (const Departure *step = steps; step < steps + count; step++) {
        const Swath swath = mover_swath(mover, from, &step->stop);
        const ClaimQuery query = {&swath, true, CLAIM_RELEASED | CLAIM_WANTED, mover};
        if (stops_coincide(&step->stop, refused) ||
            stops_coincide(&step->stop, holding_stop(holding, holding->end - (holding_steps(holding) > 0))) ||
            guide_surcharge(&mover->guide, step) > slack || claims_find(&traffic->claims, &query, NULL, NULL)) {
            refused[question->refused_count++] = step->stop;
        } else {
            has_hope = true;
        }
    }
    return has_hope;
}

/* Takes a free step that is nearly as good as the one that it would wait for. */
static bool go_round(Traffic *traffic, Mover *mover, const Attempt *own) {
    const Holding *holding = &mover->holding;
    if (!own->blockers.count || mover->status != WAY_OK || traffic->beat - mover->granted_at < BRIEF_WAIT ||
        !corridor_is_junction(mover->view, mover_far_end(mover))) {
        return false;
    }
    const double strides = (own->outcome == OUTCOME_HALTED ? SLACK_WHEN_HALTED : SLACK) +
                           SLACK_PER_BEAT * (traffic->beat - mover->granted_at);
    GuideQuestion question = mover_question(mover, holding->end);
    question.ceiling = price_with_slack(traffic, mover, fmin(strides, MOST_SLACK));
    Stop refused[MOST_DEPARTURES + 1] = {*holding_stop(holding, holding->end + 1)};
    question.refused = refused;
    if (!refuse_hopeless(traffic, mover, &question, refused)) {
        return false;
    }
    Itinerary *itinerary = find_other_way(traffic, mover, &question, NULL);
    if (!itinerary) {
        return false;
    }
    Attempt attempt;
    survey(&attempt, traffic, mover, itinerary);
    bool is_round = attempt.outcome == OUTCOME_FREE;
    for (uint32_t i = attempt.last; is_round && i < itinerary->count && i <= attempt.last + FOLLOWED_STEPS; i++) {
        is_round = !stops_coincide(&itinerary->points[i].stop, mover_far_end(mover)) &&
                   !stops_coincide(&itinerary->points[i].stop, refused);
    }
    if (is_round) {
        settle(&attempt);
    } else {
        itinerary_release(itinerary);
    }
    return is_round;
}

/* Whether it is halted only by vehicles that are getting on. */
static bool is_brief(const Attempt *attempt) {
    bool brief = attempt->blockers.count && !attempt->is_outside_corridor;
    for (uint32_t i = 0; brief && i < attempt->blockers.count; i++) {
        const Mover *other = attempt->blockers.movers[i];
        brief = other->mark != CLAIM_OBSTACLE && other->turn != TURN_IN_CHAIN;
    }
    return brief;
}

static Turn decide(Traffic *traffic, Mover *mover, Push push) { // NOLINT(misc-no-recursion)
    mover->blockers.count = 0;
    if (!mover_wants_on(mover)) {
        return push.pusher ? give_way(traffic, mover, push, false) : TURN_OPEN;
    }
    Attempt own;
    survey(&own, traffic, mover, mover->holding.itinerary);
    if (own.outcome != OUTCOME_FREE && own.outcome != OUTCOME_REFUSED && go_round(traffic, mover, &own)) {
        return TURN_MOVED;
    }
    if (own.outcome == OUTCOME_BUSY && (push.pusher || !mover->is_jammed)) {
        press(&own, push);
    }
    if (own.outcome == OUTCOME_FREE || own.outcome == OUTCOME_WAITS) {
        return settle(&own);
    }
    mover->blockers = own.blockers;
    if (!push.pusher) {
        return own.outcome == OUTCOME_REFUSED ? TURN_FAILED : TURN_HALTED;
    }
    return own.outcome == OUTCOME_HALTED && (follows(push.pusher, mover) || is_brief(&own))
               ? TURN_HALTED
               : give_way(traffic, mover, push, own.outcome == OUTCOME_LATER);
}

static Turn choose(Traffic *traffic, Mover *mover, Push push) { // NOLINT(misc-no-recursion)
    if (mover->is_deflected && !push.pusher) {
        mover_replan(traffic, mover);
    }
    mover->turn = TURN_IN_CHAIN;
    mover->turn = decide(traffic, mover, push);
    return mover->turn;
}

/* For a step that it may not choose, and pushes nobody for. */
static bool take_if_free(Traffic *traffic, Mover *mover) {
    Attempt attempt;
    survey(&attempt, traffic, mover, mover->holding.itinerary);
    return settle(&attempt) == TURN_MOVED;
}

void rounds_run_scripts(Traffic *traffic) {
    for (bool has_moved = true; has_moved && !traffic->claims.failed;) {
        has_moved = false;
        for (Mover *mover = traffic->movers; mover; mover = mover->next) {
            has_moved |= mover_is_scripted(mover) && is_hungry(traffic, mover) && take_if_free(traffic, mover);
        }
    }
}

/* Returns whether any vehicle may take another step. */
static bool run_round(Traffic *traffic, uint32_t most_steps) {
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        if (mover->turn == TURN_OPEN && holding_steps(&mover->holding) <= most_steps && mover_wants_on(mover) &&
            is_hungry(traffic, mover) && mover_can_yield(mover)) {
            choose(traffic, mover, (Push){NULL, 0, mover});
        }
    }
    bool goes_on = false;
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        mover->turn = mover->turn == TURN_MOVED ? TURN_OPEN : mover->turn;
        goes_on |=
            mover->turn == TURN_OPEN && mover_wants_on(mover) && is_hungry(traffic, mover) && mover_can_yield(mover);
    }
    return goes_on && !traffic->claims.failed;
}

/* Those who would otherwise stand still choose first. */
void rounds_run(Traffic *traffic) {
    rounds_run_scripts(traffic);
    for (uint32_t most_steps = 0; run_round(traffic, most_steps);) {
        most_steps = UINT32_MAX;
    }
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        claims_undo(&traffic->claims, &mover->wanted, 0);
        /* An order does not end until its goal is released, though the vehicle is near enough. */
        while (mover->has_arrived && mover->holding.end + 1 < mover->holding.itinerary->count &&
               !mover->holding.must_stop && !mover->orders.is_held && !traffic->claims.failed &&
               take_if_free(traffic, mover)) {
        }
    }
}
