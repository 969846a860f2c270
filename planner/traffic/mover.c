#include "planner/traffic/mover.h"

void blockers_add(Blockers *blockers, Mover *mover) {
    for (uint32_t i = 0; i < blockers->count; i++) {
        if (blockers->movers[i] == mover) {
            return;
        }
    }
    if (blockers->count < MOST_BLOCKERS) {
        blockers->movers[blockers->count++] = mover;
    }
}

void blockers_take(void *blockers, const Claim *claim) {
    blockers_add(blockers, claim->owner);
}

static void claim_steps(Traffic *traffic, Mover *mover, Chain *chain, ClaimKind kind, Span steps) {
    const Holding *holding = &mover->holding;
    for (uint32_t i = steps.first; i < steps.first + steps.count; i++) {
        const Stop *to = holding_stop(holding, i + 1);
        const Claim claim = {
            .swath = mover_swath(mover, holding_stop(holding, i), to), .owner = mover, .kind = kind, .turn = to->turn};
        claims_add(&traffic->claims, chain, &claim);
    }
}

void mover_cover(Traffic *traffic, Mover *mover, Chain *chain, ClaimKind kind) {
    const Holding *holding = &mover->holding;
    claim_steps(traffic, mover, chain, kind, (Span){holding->at, holding_steps(holding)});
    if (!holding_steps(holding)) {
        claims_add(&traffic->claims, chain,
                   &(Claim){.swath = mover_standing(mover, &holding->here), .owner = mover, .kind = kind});
    }
    for (uint32_t i = 0; i < holding->wake_count; i++) {
        claims_add(
            &traffic->claims, chain,
            &(Claim){.swath = holding->wake[i], .owner = mover, .kind = kind == CLAIM_RELEASED ? CLAIM_WAKE : kind});
    }
}

static void note_change(Traffic *traffic, Mover *mover) {
    mover->is_dirty = mover->is_remarked = true;
    traffic->epoch++;
}

void mover_claim_holding(Traffic *traffic, Mover *mover) {
    claims_undo(&traffic->claims, &mover->held, 0);
    mover_cover(traffic, mover, &mover->held, CLAIM_RELEASED);
    note_change(traffic, mover);
}

void mover_claim_script(Traffic *traffic, Mover *mover) {
    claims_undo(&traffic->claims, &mover->planned, 0);
    if (mover_is_scripted(mover)) {
        const uint32_t end = mover->holding.end;
        claim_steps(traffic, mover, &mover->planned, CLAIM_PLANNED, (Span){end, mover->script_end - end});
    }
}

static void note_marks(Traffic *traffic, Chain chain) {
    for (const Claim *all = traffic->claims.claims; chain; chain = all[chain].older) {
        const Swath *swath = &all[chain].swath;
        const Swath *last = traffic->remarked_count ? &traffic->remarked[traffic->remarked_count - 1] : NULL;
        if (last && point_equal(last->from, swath->from) && point_equal(last->to, swath->to) &&
            last->radius == swath->radius && memcmp(last->elements, swath->elements, sizeof last->elements) == 0) {
            continue;
        }
        Swath *remarked =
            array_grow(traffic->remarked, traffic->remarked_count, &traffic->remarked_capacity, sizeof *swath);
        traffic->changes_are_lost |= !remarked;
        if (remarked) {
            traffic->remarked = remarked;
            remarked[traffic->remarked_count++] = *swath;
        }
    }
}

void mover_lay_mark(Traffic *traffic, Mover *mover, uint32_t mark) {
    note_marks(traffic, mover->marked);
    claims_undo(&traffic->claims, &mover->marked, 0);
    if (mark) {
        mover_cover(traffic, mover, &mover->marked, mark);
    }
    note_marks(traffic, mover->marked);
    traffic->epoch += mark == CLAIM_OBSTACLE || mover->mark == CLAIM_OBSTACLE;
    mover->mark = mark;
    mover->is_remarked = false;
}

void mover_adopt(Mover *mover, Itinerary *itinerary) {
    Holding *holding = &mover->holding;
    mover->script_end = mover_is_scripted(mover) ? mover->script_end - holding->at : 0;
    holding->end -= holding->at;
    holding->at = 0;
    itinerary_release(holding->itinerary);
    holding->itinerary = itinerary;
    mover->stop_count = itinerary->count;
    mover->is_dirty = true;
}

static void note_gain(Traffic *traffic, Mover *mover) {
    const Holding *holding = &mover->holding;
    const Cost price = holding->itinerary->points[holding->end].price;
    if (price < mover->record) {
        mover->record = price;
        mover_renew_patience(traffic, mover);
        mover->is_jammed = false;
        mover->patience = 0;
    }
}

void mover_grant(Traffic *traffic, Mover *mover, uint32_t last) {
    Holding *holding = &mover->holding;
    if (!mover_is_driving(mover)) {
        mover->heard_ms = traffic->now_ms;
    }
    const Chain before = mover->held;
    claim_steps(traffic, mover, &mover->held, CLAIM_RELEASED, (Span){holding->end, last - holding->end});
    if (traffic->claims.failed) {
        claims_undo(&traffic->claims, &mover->held, before);
        return;
    }
    holding->end = last;
    mover->granted_at = traffic->beat;
    mover->is_deflected = false;
    mover_claim_script(traffic, mover);
    note_change(traffic, mover);
    note_gain(traffic, mover);
    mover_take_bearings(traffic, mover);
}

bool mover_leave_wake(Mover *mover, uint32_t first, uint32_t last) {
    Holding *holding = &mover->holding;
    Swath *wake = realloc(holding->wake, (holding->wake_count + 1 + last - first) * sizeof(Swath));
    if (!wake) {
        return false;
    }
    holding->wake = wake;
    for (uint32_t i = first; i < last; i++) {
        wake[holding->wake_count++] = mover_swath(mover, holding_stop(holding, i), holding_stop(holding, i + 1));
    }
    if (first == last) {
        wake[holding->wake_count++] = mover_standing(mover, holding_stop(holding, first));
    }
    return true;
}

void mover_quit_knot(Traffic *traffic, Mover *mover) {
    const uint32_t knot = mover->knot;
    for (Mover *other = traffic->movers; knot && other; other = other->next) {
        if (other->knot == knot) {
            other->is_stale |= mover_is_scripted(other);
            other->knot = other->script_end = 0;
            mover_claim_script(traffic, other);
        }
    }
}

bool mover_cut(Traffic *traffic, Mover *mover, uint32_t last) {
    Holding *holding = &mover->holding;
    while (last > holding->at && !view_lets_rest(mover->view, holding_stop(holding, last))) {
        last--;
    }
    if (last < holding->end && !mover_leave_wake(mover, last, holding->end)) {
        return false;
    }
    mover_quit_knot(traffic, mover);
    holding->end = last;
    holding->must_stop = mover->is_stale = mover->is_news = true;
    mover_claim_holding(traffic, mover);
    return true;
}

const Zone *mover_shut_gate(const Mover *mover, const Stop *from, const Stop *to) {
    const View *view = mover->view;
    if (!view->gates->count || (view->is_built && !(view_marks_of(view, from, to) & MARK_GATED))) {
        return NULL;
    }
    const Swath step = mover_swath(mover, from, to);
    return gates_find_shut(view->gates, &view->terrain->profile, &step, &mover->session->route.session);
}

uint32_t mover_stride_end(const Mover *mover, const Holding *course) {
    uint32_t last = course->end + 1;
    while (mover->view->gates->count && last + 1 < course->itinerary->count &&
           view_marks_of(mover->view, holding_stop(course, last - 1), holding_stop(course, last)) & MARK_GATED &&
           !view_lets_rest(mover->view, holding_stop(course, last))) {
        last++;
    }
    return last;
}

GuideQuestion mover_question(const Mover *mover, uint32_t from) {
    return (GuideQuestion){mover->view, mover_trip(mover), &mover->holding, from, NULL, 0, COST_INFINITE};
}

static WayStatus plan(Mover *mover, const GuideQuestion *question, Itinerary **found) {
    const View *view = mover->view;
    const Stop *from = holding_stop(&mover->holding, question->from);
    if (!mover_trip(mover)->has_goal) {
        return WAY_PARKED;
    }
    if (!guide_find_goals(&mover->guide, view, mover_trip(mover))) {
        return WAY_UNPLANNED;
    }
    if (view->network->frame->graph && from->element == STOP_NONE && from->link == STOP_NONE) {
        return WAY_OFF_ROUTE;
    }
    if (!view_ground(view)->can_stand(view, from)) {
        return WAY_START_BLOCKED;
    }
    if (!mover->guide.approaches.count) {
        return WAY_GOAL_BLOCKED;
    }
    const SearchResult result = guide_plan(&mover->guide, question, found);
    /* No lane leads to a goal from beside it. */
    if (result == SEARCH_FOUND && (*found)->count == 1 && stop_is_beside_node(view->network->frame->graph, from)) {
        return WAY_OFF_ROUTE;
    }
    return result == SEARCH_FOUND ? WAY_OK : result == SEARCH_NO_BETTER ? WAY_UNREACHABLE : WAY_UNPLANNED;
}

void mover_replan(Traffic *traffic, Mover *mover) {
    const Holding *holding = &mover->holding;
    const GuideQuestion question = mover_question(mover, mover_is_scripted(mover) ? mover->script_end : holding->end);
    if (mover->has_new_goal) {
        guide_free(&mover->guide);
        mover->guide.surcharges = surcharges_retain(traffic->flow.surcharges);
    }
    Itinerary *found = NULL;
    mover->status = plan(mover, &question, &found);
    found = found ? found : guide_extend(&question, NULL, 0);
    mover->is_deflected = false;
    mover->is_stale = !found || mover->status == WAY_UNPLANNED;
    traffic->counters.replans++;
    if (!found) {
        traffic->has_failed = true;
        return;
    }
    mover_adopt(mover, found);
    if (mover->has_new_goal && mover->status == WAY_OK) {
        flow_add_trip(&traffic->flow, found, traffic->bound_count);
    }
    mover->has_new_goal = false;
    if (mover->record == COST_INFINITE && mover->status == WAY_OK) {
        note_gain(traffic, mover);
    }
    mover_take_bearings(traffic, mover);
}

/* With a loop or a wall between them, near is not there. */
static bool is_near(const Mover *mover, uint32_t index) {
    const Holding *holding = &mover->holding;
    const Trip *trip = mover_trip(mover);
    const Frame *frame = mover->view->network->frame;
    if (index == holding->at || frame->graph || !trip->in_metres) {
        return index == holding->at;
    }
    const double tolerance = trip_tolerance(trip, frame) + POINT_EPSILON;
    double left = 0;
    for (uint32_t i = holding->at; i < index && left <= 2 * tolerance + 2; i++) {
        left += point_distance(holding_stop(holding, i)->point, holding_stop(holding, i + 1)->point);
    }
    return left <= 2 * tolerance + 2 &&
           point_distance(trip_point(trip, frame, &trip->position), holding_stop(holding, index)->point) <= tolerance;
}

void mover_take_bearings(Traffic *traffic, Mover *mover) {
    const Holding *holding = &mover->holding;
    mover->is_settled = is_near(mover, holding->end);
    mover->has_arrived = mover->status == WAY_OK && !mover->has_new_goal && !mover_is_scripted(mover) &&
                         is_near(mover, holding->itinerary->count - 1);
    traffic->counters.goals_reached += mover->has_arrived && !mover->was_at_goal;
    mover->was_at_goal |= mover->has_arrived;
}
