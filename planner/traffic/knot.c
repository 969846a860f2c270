#include "planner/traffic/knot.h"

#include "planner/traffic/corridor.h"
#include "planner/traffic/trial.h"

enum { KNOT_WORK = 200000, LEAST_GAIN = 4, NEAR_RETREATS = 8, MOST_RETREATS = 256 };

typedef struct {
    Trial trial;
    Mover *hero;
    uint32_t target; /* in its itinerary */
} Knot;

static bool join_course(Trial *trial, Mover *mover, const Stop *stop, void *context) {
    (void)trial;
    Knot *knot = context;
    const Holding *holding = &mover->holding;
    for (uint32_t i = holding->end + 1; i <= knot->target; i++) {
        if (holding_stop(holding, i)->node == stop->node) {
            return true;
        }
    }
    return false;
}

/* From where the trial has it, along its forecast up to the target. */
static bool drive_through(Knot *knot) {
    Trial *trial = &knot->trial;
    Mover *hero = knot->hero;
    const Holding *holding = &hero->holding;
    const size_t first = trial->way_count;
    uint32_t joined = holding->end;
    if (hero->is_tried) {
        if (!trial_seek(trial, hero, join_course, knot)) {
            return false;
        }
        for (joined = knot->target; holding_stop(holding, joined)->node != trial->ways[trial->way_count - 1].node;) {
            joined--;
        }
    }
    for (uint32_t i = joined + 1; i <= knot->target; i++) {
        trial_add_stop(trial, holding_stop(holding, i));
    }
    return trial_drive(trial, hero, first);
}

static bool is_retreat(Trial *trial, Mover *mover, const Stop *stop, void *context) {
    const Stop *wanted = context;
    (void)trial, (void)mover;
    return stop->node == wanted->node;
}

/* It can only let others by just after a junction; those nearest are tried whatever they are. */
static size_t list_retreats(Knot *knot, Stop retreats[MOST_RETREATS]) {
    Trial *trial = &knot->trial;
    Mover *hero = knot->hero;
    size_t count = 0;
    trial_seek(trial, hero, NULL, NULL);
    for (size_t i = 1; i < trial->reached_count && count < MOST_RETREATS; i++) {
        const Reached *reached = &trial->reached[i];
        if ((count < NEAR_RETREATS || corridor_is_junction(hero->view, &trial->reached[reached->parent].stop)) &&
            !join_course(trial, hero, &reached->stop, knot) && view_lets_rest(hero->view, &reached->stop)) {
            retreats[count++] = reached->stop;
        }
    }
    return count;
}

static bool try_target(Knot *knot, bool may_retreat) {
    Trial *trial = &knot->trial;
    if (drive_through(knot)) {
        return true;
    }
    trial_undo(trial, 0);
    Stop retreats[MOST_RETREATS];
    const size_t count = may_retreat ? list_retreats(knot, retreats) : 0;
    for (size_t i = 0; i < count && trial->work > 0; i++) {
        trial->way_count = 0;
        if (trial_seek(trial, knot->hero, is_retreat, &retreats[i]) && trial_drive(trial, knot->hero, 0) &&
            drive_through(knot)) {
            return true;
        }
        trial_undo(trial, 0);
    }
    trial->way_count = 0;
    return false;
}

/* The first stop from `least` on that beats its record, and is its goal or a junction. Or 0 if it cannot get to one. */
static uint32_t find_target(Knot *knot, uint32_t least) {
    Mover *hero = knot->hero;
    const Holding *holding = &hero->holding;
    for (uint32_t i = holding->end + 1; i < holding->itinerary->count; i++) {
        const Milestone *point = &holding->itinerary->points[i];
        if (!trial_can_pass(&knot->trial, hero, holding_stop(holding, i - 1), &point->stop)) {
            return 0;
        }
        if (i + 1 == holding->itinerary->count ||
            (i >= least && point->price < hero->record && corridor_is_junction(hero->view, &point->stop) &&
             view_lets_rest(hero->view, &point->stop))) {
            return i;
        }
    }
    return 0;
}

static bool solve(Knot *knot) {
    const uint32_t end = knot->hero->holding.end;
    const uint32_t far = find_target(knot, end + LEAST_GAIN);
    const uint32_t near = find_target(knot, end + 1);
    knot->target = far ? far : near;
    if (knot->target && try_target(knot, knot->target == near)) {
        return true;
    }
    if (!far || far == near) {
        return false;
    }
    knot->target = near;
    if (try_target(knot, false)) {
        return true;
    }
    const int64_t half = knot->trial.work / 2;
    knot->target = far;
    knot->trial.work -= half;
    if (try_target(knot, true)) {
        return true;
    }
    knot->target = near;
    knot->trial.work += half;
    return try_target(knot, true);
}

static bool write_script(Traffic *traffic, const Trial *trial, Mover *mover, Departure *steps) {
    size_t count = 0;
    for (size_t i = 0; i < trial->move_count; i++) {
        const TrialMove *move = &trial->moves[i];
        if (move->mover == mover) {
            steps[count] = (Departure){move->to, view_ground(mover->view)->toll(mover->view, &move->from, &move->to)};
            steps[count++].stop.turn = traffic->next_turn + 1 + (uint32_t)i;
        }
    }
    const GuideQuestion question = mover_question(mover, mover->holding.end);
    Itinerary *itinerary = guide_extend(&question, steps, count);
    if (itinerary) {
        mover_adopt(mover, itinerary);
        mover->knot = traffic->next_turn + 1;
        mover->script_end = itinerary->count - 1;

        mover_claim_script(traffic, mover);
        mover_replan(traffic, mover);
    }
    return itinerary != NULL;
}

static bool write_scripts(Traffic *traffic, const Knot *knot) {
    const Trial *trial = &knot->trial;
    Departure *steps = malloc(trial->move_count * sizeof *steps);
    bool whole = steps && write_script(traffic, trial, knot->hero, steps);
    for (size_t i = 0; whole && i < trial->move_count; i++) {
        Mover *mover = trial->moves[i].mover;
        knot->hero->evictions += knot->hero->was_at_goal && mover->has_arrived;
        whole = mover_is_scripted(mover) || write_script(traffic, trial, mover, steps);
    }
    if (!whole) {
        mover_quit_knot(traffic, knot->hero);
    }
    free(steps);
    traffic->next_turn = (traffic->next_turn + (uint32_t)trial->move_count) % (UINT32_MAX / 2);
    traffic->counters.knots += whole;
    return whole;
}

bool knot_undo(Traffic *traffic, Mover *hero, int64_t *work) {
    const int64_t given = *work < KNOT_WORK ? *work : KNOT_WORK;
    Knot knot = {.trial = {.traffic = traffic, .work = given}, .hero = hero};
    bool solved = solve(&knot);
    *work -= given - knot.trial.work;
    /* The plan then waits at each gate, as any route does. */
    if (!solved && knot.trial.has_met_gate) {
        knot.trial.passes_gates = true;
        knot.trial.work = given;
        solved = solve(&knot);
        *work -= given - knot.trial.work;
    }
    solved = solved && !knot.trial.failed && !traffic->claims.failed && write_scripts(traffic, &knot);
    trial_free(&knot.trial);
    return solved;
}
