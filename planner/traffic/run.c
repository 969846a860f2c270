/* One run of the coordinator, on any thread: takes in what has changed, makes releases grow, and writes bulletins. */
#include "planner/traffic/bulletin.h"
#include "planner/traffic/one_way.h"
#include "planner/traffic/rounds.h"
#include "planner/traffic/traffic.h"
#include "planner/traffic/verdict.h"

/* In between, each replan counts its whole search again, which errs on the safe side. */
enum { RUNS_BETWEEN_WEIGHINGS = 16 };

static void file_anew(Traffic *traffic) {
    double widest = 0;
    for (const View *view = traffic->views; view; view = view->next) {
        widest = fmax(widest, view->body);
    }
    if (!traffic->claims.failed && !claims_are_too_fine(&traffic->claims, widest)) {
        return;
    }
    traffic->changes_are_lost |= traffic->claims.failed;
    claims_reset(&traffic->claims, traffic->network, widest);
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        mover->held = mover->planned = mover->marked = 0;
        mover_claim_holding(traffic, mover);
        mover_claim_script(traffic, mover);
    }
}

static bool is_expected(const Mover *mover) {
    return mover_is_driving(mover) || mover->holding.must_stop;
}

static uint32_t mark_for(const Mover *mover) {
    const bool is_stranded = mover->status == WAY_START_BLOCKED || mover->status == WAY_OFF_ROUTE;
    const bool is_idle = !mover->has_new_goal && !is_expected(mover) && (is_stranded || mover_is_done(mover));
    if (is_idle || mover->is_silent || mover->orders.is_held) {
        return CLAIM_OBSTACLE;
    }
    return mover->plight >= PLIGHT_BEHIND_PARKED ? CLAIM_SLOW : 0;
}

/* Returns whether any has changed. */
static bool lay_marks(Traffic *traffic) {
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        const uint32_t mark = mark_for(mover);
        if (mark != mover->mark || (mark && mover->is_remarked)) {
            if (mark == CLAIM_OBSTACLE && mover_is_scripted(mover)) {
                mover_quit_knot(traffic, mover);
            }
            mover_lay_mark(traffic, mover, mark);
        }
    }
    return traffic->remarked_count > 0;
}

static void refresh_views(Traffic *traffic) {
    for (View *view = traffic->views; view; view = view->next) {
        const unsigned failures = view->terrain->failures;
        if (!view->is_built || traffic->changes_are_lost) {
            view_build(view);
        } else {
            for (size_t i = 0; i < traffic->changes.count; i++) {
                view_refresh_area(view, traffic->changes.areas[i]);
            }
            for (size_t i = 0; i < traffic->remarked_count; i++) {
                view_refresh_near(view, &traffic->remarked[i]);
            }
        }
        view->is_built = view->terrain->failures == failures;
        traffic->has_failed |= !view->is_built;
    }
    if (traffic->views && !traffic->has_lanes && !traffic->has_failed) {
        traffic->has_lanes = one_way_suggest(traffic->views, traffic->flow.is_against);
    }
    traffic->changes.count = traffic->remarked_count = 0;
    traffic->changes_are_lost = false;
}

/* The last stop up to which it can still drive, of those up to `last`. */
static uint32_t open_until(const Mover *mover, uint32_t last) {
    const Holding *holding = &mover->holding;
    for (uint32_t i = holding->at; i < last; i++) {
        const Stop *from = holding_stop(holding, i);
        const Stop *to = holding_stop(holding, i + 1);
        if (!view_ground(mover->view)->can_drive(mover->view, from, to) ||
            (i < holding->end && mover_shut_gate(mover, from, to))) {
            return i;
        }
    }
    return last;
}

static void check_release(Traffic *traffic, Mover *mover) {
    const uint32_t end = mover->holding.end;
    const uint32_t fixed = mover_is_scripted(mover) ? mover->script_end : end;
    const uint32_t open = open_until(mover, fixed);
    if (open < end) {
        traffic->has_failed |= !mover_cut(traffic, mover, open);
    } else if (open < fixed) {
        mover_quit_knot(traffic, mover);
    }
}

/* A leg that is no link has no marks, so any change may concern it. */
static bool has_leg(const Holding *holding) {
    const Itinerary *itinerary = holding->itinerary;
    return holding->here.node == STOP_NONE || itinerary->points[itinerary->count - 1].stop.link == STOP_NONE ||
           (holding->at + 1 < itinerary->count && itinerary->points[holding->at + 1].stop.link == STOP_NONE);
}

static void check_forecast(const Traffic *traffic, Mover *mover) {
    const View *view = mover->view;
    const Holding *holding = &mover->holding;
    const Itinerary *itinerary = holding->itinerary;
    const bool has_news = traffic->map_has_changed || view->has_opened || view->has_risen;
    uint32_t marks = 0;
    for (uint32_t i = holding->at + 1; view->has_changed && i < itinerary->count; i++) {
        const uint32_t link = itinerary->points[i].stop.link;
        marks |= link == STOP_NONE ? 0 : view->marks[link] & (MARK_CHANGED | MARK_SLOWED);
    }
    if (marks & MARK_CHANGED) {
        mover->record = COST_INFINITE;
    }
    const bool is_bound = mover->orders.has_goal;
    mover->is_stale |=
        marks || (is_bound && (mover->status == WAY_OK ? has_news && has_leg(holding) : traffic->map_has_changed)) ||
        (is_bound && view->has_opened && mover_wants_on(mover) && guide_may_gain(&mover->guide, view));
}

static void keep_searches_within_limit(Traffic *traffic, size_t limit) {
    traffic->search_bytes = 0;
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        const size_t bytes = mover->guide.bytes;
        if (traffic->search_bytes + bytes > limit || (mover->has_arrived && !mover->is_stale)) {
            guide_drop_search(&mover->guide);
        } else {
            traffic->search_bytes += bytes;
        }
    }
}

static void replan_stale(Traffic *traffic) {
    for (Mover *mover = traffic->movers; traffic->map_has_changed && mover; mover = mover->next) {
        check_release(traffic, mover);
    }
    for (Mover *mover = traffic->movers; mover && !atomic_load(&traffic->fleet->closed); mover = mover->next) {
        if (mover->view->has_changed || mover->view->has_opened || traffic->map_has_changed) {
            check_forecast(traffic, mover);
        }
        if (mover->is_stale) {
            mover_replan(traffic, mover);
            traffic->search_bytes += mover->guide.bytes;
        }
        if (traffic->search_bytes > traffic->search_limit) {
            keep_searches_within_limit(traffic, traffic->search_limit / 4 * 3);
        }
    }
    for (View *view = traffic->views; view; view = view->next) {
        view_settle(view);
    }
}

/* When most of the fleet sets out at once, the first trips are planned before anything is known of the flow. */
static void plan_start_again(Traffic *traffic) {
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        if (mover->status == WAY_OK && mover_wants_on(mover)) {
            mover->has_new_goal = mover->is_stale = true;
            mover->record = COST_INFINITE;
        }
    }
    replan_stale(traffic);
}

static void take_roll(Traffic *traffic) {
    traffic->bound_count = traffic->unconfirmed_count = 0;
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        const Holding *holding = &mover->holding;
        if (mover->blockers.count && mover_wants_on(mover) &&
            holding_stop(holding, holding->end + 1)->link != STOP_NONE) {
            flow_add_wait(&traffic->flow, holding_stop(holding, holding->end + 1)->link,
                          traffic->beat - traffic->last_beat);
        }
        mover->is_silent = is_expected(mover) && traffic->now_ms - mover->heard_ms >= traffic->rules.stall_after_ms;
        if (!mover_wants_on(mover) || mover->mark == CLAIM_OBSTACLE) {
            mover_renew_patience(traffic, mover);
        }
        mover->turn = TURN_OPEN;
        mover->blockers.count = 0;
        traffic->bound_count += mover->orders.has_goal && (!mover->has_arrived || mover->has_new_goal);
        traffic->unconfirmed_count += mover->orders.is_unconfirmed;
    }
    traffic->flow.beats += traffic->beat - traffic->last_beat;
    traffic->last_beat = traffic->beat;
}

static void sum_up(Traffic *traffic) {
    TrafficCounters *counters = &traffic->counters;
    counters->waiting = counters->stuck = counters->silent = 0;
    traffic->deadline_ms = 0;
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        if (mover->next && mover->next->is_dirty) {
            __builtin_prefetch(mover_trip(mover->next)->release);
            __builtin_prefetch(mover->next->holding.itinerary->points + mover->next->holding.at);
        }
        traffic->has_failed |= !bulletin_write(traffic, mover);
        counters->waiting += mover->blockers.count || (mover->gate && !mover_is_driving(mover));
        counters->stuck += mover->plight >= PLIGHT_BEHIND_PARKED;
        counters->silent += mover->is_silent;
        if (is_expected(mover) && !mover->is_silent) {
            traffic->deadline_ms = expiry_first(traffic->deadline_ms, mover->heard_ms + traffic->rules.stall_after_ms);
        }
    }
}

void traffic_run(Traffic *traffic) {
    file_anew(traffic);
    take_roll(traffic);
    lay_marks(traffic);
    refresh_views(traffic);
    replan_stale(traffic);
    if (traffic->new_goal_count > 1 + traffic->bound_count / 2) {
        plan_start_again(traffic);
    }
    /* A vehicle that has just been found to be parked, or to have arrived, is in the way from now on. */
    if (lay_marks(traffic)) {
        refresh_views(traffic);
        replan_stale(traffic);
    }
    const bool may_release = !traffic->rules.hold && !traffic->unconfirmed_count && !traffic->is_rehearsal &&
                             !traffic->has_failed && !atomic_load(&traffic->fleet->closed);
    if (may_release) {
        rounds_run(traffic);
    }
    verdict_reach(traffic, may_release);
    if (traffic->run_count++ % RUNS_BETWEEN_WEIGHINGS == 0) {
        keep_searches_within_limit(traffic, traffic->search_limit);
    }
    sum_up(traffic);
    traffic->has_failed |= traffic->claims.failed;
    traffic->map_has_changed = traffic->has_failed && traffic->map_has_changed;
    traffic->paces_have_changed = false;
    traffic->new_goal_count = 0;
}
