#include "planner/traffic/hearing.h"

#include <utlist.h>

/* Only opening a session again and again makes a wake this long. */
enum { MOST_WAKE = 1024 };

static double body_of(const Trip *trip, const Frame *frame) {
    return trip->vehicle.numbers[VEHICLE_RADIUS] / frame_cell_size(frame) + trip_tolerance(trip, frame);
}

static View *acquire_view(Traffic *traffic, Kind *kind, const Trip *trip) {
    const double body = body_of(trip, traffic->network->frame);
    View *view = traffic->views;
    while (view && (view->kind != kind || view->body != body)) {
        view = view->next;
    }
    if (!view) {
        view = view_new(&traffic->claims, &traffic->gates, kind, body);
        if (!view) {
            return NULL;
        }
        DL_APPEND(traffic->views, view);
    }
    view->users++;
    return view;
}

static void release_view(Traffic *traffic, View *view) {
    if (view && --view->users == 0) {
        DL_DELETE(traffic->views, view);
        view_free(view);
    }
}

/* Where a report puts a vehicle. */
typedef struct {
    bool is_on_release;
    uint32_t at;
    Stop here;
    bool is_moved; /* its body may cover more than its release did */
} Sighted;

/* The point of the step after `index` that is nearest to a pose, and how near. */
static double project(const Network *network, const Holding *holding, uint32_t index, const Place *place, Point pose,
                      Stop *nearest) {
    const Stop *to = holding_stop(holding, index + 1);
    const Stop *from = holding_stop(holding, index);
    const Swath step = swath_of_step(network, from, to, 0);
    double least = INFINITY;
    bool is_before_node = false;
    for (Stroke stroke = {0}; swath_next_stroke(network, &step, &stroke);) {
        const Point point = point_between(stroke.from, stroke.to, segment_share(stroke.from, stroke.to, pose));
        if (stroke.floor == place->floor && point_distance(point, pose) < least) {
            least = point_distance(point, pose);
            *nearest = stop_between(point, place->floor);
            is_before_node = stop_is_beside_node(network->frame->graph, from) && stroke.next == 1;
        }
    }
    if (is_before_node) {
        *nearest = (Stop){nearest->point, STOP_NONE, from->link, from->element, from->stance, 0, from->floor};
        return least;
    }
    nearest->link = network->frame->graph ? to->link : STOP_NONE;
    nearest->stance = to->stance;
    return least;
}

/* A release may pass near itself, so only the first stretch of it that is within the tolerance counts. There a stop
 * goes before a place between two, and of several stops the nearest, or the last node that the pose names. In doubt the
 * vehicle has driven less, and keeps more. */
static Sighted sight_pose(const Network *network, const Holding *holding, const Trip *trip) {
    const Place *place = &trip->position;
    const Point pose = trip_point(trip, network->frame, place);
    const double tolerance = trip_tolerance(trip, network->frame) + POINT_EPSILON;
    const bool is_between =
        holding_steps(holding) && !stops_coincide(&holding->here, &holding->itinerary->points[holding->at].stop);
    Sighted sighted = {0};
    double stop_distance = INFINITY;

    for (uint32_t i = holding->at; i <= holding->end; i++) {
        const Stop *stop = holding_stop(holding, i);
        const double off = stop->floor == place->floor ? point_distance(stop->point, pose) : INFINITY;
        const double distance = place->has_last_node && place->node == stop->element ? off - 2 * tolerance : off;
        /* Nothing tells the ends of an edge with no length apart, but the last node. */
        const bool is_nearer =
            distance < stop_distance || (distance == stop_distance && point_equal(stop->point, sighted.here.point));
        if (off <= tolerance && is_nearer && !(is_between && i == holding->at)) {
            stop_distance = distance;
            sighted = (Sighted){true, i, *stop, false};
        }
        if (i == holding->end || (stop_distance == 0 && !network->frame->graph) ||
            (sighted.is_on_release && off > tolerance)) {
            break;
        }
        Stop between;
        if (!sighted.is_on_release && project(network, holding, i, place, pose, &between) <= tolerance) {
            sighted = (Sighted){true, i, between, false};
        }
    }
    return sighted;
}

static Sighted sight(const View *view, const Holding *holding, const Trip *trip) {
    Sighted sighted = {0};
    if (trip->position.form != PLACE_NODE) {
        sighted = sight_pose(view->network, holding, trip);
    }
    for (uint32_t i = holding->at; trip->position.form == PLACE_NODE && !sighted.is_on_release && i <= holding->end;
         i++) {
        const Stop *stop = holding_stop(holding, i);
        const bool is_beside = stop_is_beside_node(view->network->frame->graph, stop);
        sighted = (Sighted){stop->element == trip->position.node && (!is_beside || holding_steps(holding)), i,
                            is_beside ? view_ground(view)->locate(view, trip) : *stop, false};
    }
    return sighted.is_on_release ? sighted
                                 : (Sighted){false, holding->at, view_ground(view)->locate(view, trip), false};
}

static bool step_fits(const Traffic *traffic, const Mover *mover, const Mover *changed, const Stop *from,
                      const Stop *to) {
    const Swath swath = from == to ? mover_standing(changed, to) : mover_swath(changed, from, to);
    const ClaimQuery query = {&swath, false, CLAIM_RELEASED | CLAIM_WAKE, mover};
    return (changed->view->body <= mover->view->body || !claims_find(&traffic->claims, &query, NULL, NULL)) &&
           (from == to ||
            (view_ground(changed->view)->can_drive(changed->view, from, to) && !mover_shut_gate(changed, from, to)));
}

/* Whether what the report leaves of its release holds the vehicle that it has become. */
static bool fits(const Traffic *traffic, const Mover *mover, View *view, const Sighted *sighted, bool is_stopped) {
    const Mover changed = {.session = mover->session, .view = view};
    const Holding *holding = &mover->holding;
    const uint32_t end = sighted->is_on_release && !is_stopped ? holding->end : sighted->at;
    bool fit = step_fits(traffic, mover, &changed, &sighted->here, &sighted->here);
    for (uint32_t i = sighted->at; fit && i < end; i++) {
        fit = step_fits(traffic, mover, &changed, i == sighted->at ? &sighted->here : holding_stop(holding, i),
                        holding_stop(holding, i + 1));
    }
    for (uint32_t i = 0; fit && !is_stopped && i < holding->wake_count; i++) {
        fit = view->body <= holding->wake[i].radius;
    }
    return fit;
}

static Itinerary *itinerary_at(const Stop *stop) {
    Itinerary *itinerary = itinerary_new(1);
    if (itinerary) {
        itinerary->points[0] = (Milestone){*stop, 0, 0};
    }
    return itinerary;
}

/* Cuts the releases that its body is on. */
static void intrude(Traffic *traffic, const Mover *intruder) {
    const Swath body = mover_standing(intruder, &intruder->holding.here);
    const ClaimQuery query = {&body, false, CLAIM_RELEASED, intruder};
    if (!traffic->claims.failed && !claims_find(&traffic->claims, &query, NULL, NULL)) {
        return;
    }
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        const Holding *holding = &mover->holding;
        Swath swath = mover_standing(mover, &holding->here);
        bool clashes = swaths_clash(traffic->network, &swath, &body);
        uint32_t last = holding->at;
        for (; !clashes && last < holding->end; last += !clashes) {
            swath = mover_swath(mover, holding_stop(holding, last), holding_stop(holding, last + 1));
            clashes = swaths_clash(traffic->network, &swath, &body);
        }
        traffic->has_failed |= clashes && mover != intruder && !mover_cut(traffic, mover, last);
    }
}

static void take_orders(Mover *mover, const Trip *trip) {
    mover->orders =
        (Orders){trip->vehicle.numbers[VEHICLE_BRAKING_DISTANCE] / frame_cell_size(mover->view->network->frame),
                 trip->has_goal, trip_is_held(trip), trip->flags[FLAG_MAY_YIELD], trip->flags[FLAG_UNCONFIRMED]};
}

static void take_goal(Traffic *traffic, Mover *mover) {
    mover->has_new_goal = mover->is_stale = mover->is_news = true;
    mover->was_at_goal = mover->is_jammed = false;
    mover->record = COST_INFINITE;
    mover->retry_at = mover->patience = 0;
    mover->evictions = 0;
    traffic->new_goal_count++;
    traffic->epoch++;
}

static bool recall(Mover *mover, const Holding *stored) {
    const View *view = mover->view;
    Holding *holding = &mover->holding;
    Itinerary *itinerary = itinerary_new(holding_steps(stored) + 1);
    Swath *wake = malloc((stored->wake_count + 1) * sizeof(Swath));
    *holding = *stored;
    holding->itinerary = itinerary;
    holding->wake = wake;
    holding->at = 0;
    holding->end = holding_steps(stored);
    bool sound = itinerary && wake;
    for (uint32_t i = 0; sound && i < itinerary->count; i++) {
        Milestone *point = &itinerary->points[i];
        *point = (Milestone){*holding_stop(stored, stored->at + i), 0, 0};
        sound = view_ground(view)->seat(view, i ? &point[-1].stop : NULL, &point->stop);
    }
    if (sound) {
        memcpy(wake, stored->wake, stored->wake_count * sizeof(Swath));
        holding->here = itinerary->points->stop;
    }
    return sound;
}

static Mover *seat(Traffic *traffic, Session *session, Kind *kind, const Trip *trip) {
    Mover *mover = budget_allocate_zeros(traffic->network->budget, 1, sizeof *mover);
    if (!mover) {
        return NULL;
    }
    DL_APPEND(traffic->movers, mover);
    traffic->mover_count++;
    mover->session = session;
    mover->view = acquire_view(traffic, kind, trip);
    if (mover->view && !trip->release) {
        mover->holding.here = view_ground(mover->view)->locate(mover->view, trip);
        mover->holding.itinerary = itinerary_at(&mover->holding.here);
    }
    if (!mover->view || !(trip->release ? recall(mover, &trip->release->holding) : mover->holding.itinerary != NULL)) {
        hearing_unseat(traffic, mover);
        return NULL;
    }
    session->mover = mover;
    mover->stop_count = mover->holding.itinerary->count;
    take_orders(mover, trip);
    mover->heard_ms = traffic->now_ms;
    mover->granted_at = traffic->beat;
    take_goal(traffic, mover);
    mover->was_at_goal = trip->release && trip->has_goal && place_equal(&trip->position, &trip->goal);
    mover_claim_holding(traffic, mover);
    traffic->has_failed |= trip->flags[FLAG_UNCONFIRMED] && !mover_cut(traffic, mover, 0);
    return mover;
}

bool hearing_seat(Traffic *traffic, Session *session) {
    return seat(traffic, session, session->kind, &session->trip) != NULL;
}

void hearing_unseat(Traffic *traffic, Mover *mover) {
    mover_quit_knot(traffic, mover);
    Chain *const chains[] = {&mover->held, &mover->planned};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        claims_undo(&traffic->claims, chains[i], 0);
    }
    mover_lay_mark(traffic, mover, 0);
    DL_DELETE(traffic->movers, mover);
    traffic->mover_count--;
    traffic->epoch++;
    mover->session->mover = NULL;
    release_view(traffic, mover->view);
    itinerary_release(mover->holding.itinerary);
    itinerary_release(mover->drawn);
    free(mover->holding.wake);
    guide_free(&mover->guide);
    way_free(&mover->way);
    release_drop(mover->bulletin);
    budget_free(mover);
}

/* Makes it stand there with nothing released. False without memory. */
static bool stand(Traffic *traffic, Mover *mover, const Stop *here) {
    Holding *holding = &mover->holding;
    Itinerary *itinerary = itinerary_at(here);
    if (!itinerary) {
        return false;
    }
    mover_quit_knot(traffic, mover);
    mover_adopt(mover, itinerary);
    holding->here = *here;
    holding->end = 0;
    mover->record = COST_INFINITE;
    mover->is_stale = mover->is_news = true;
    return true;
}

/* What it leaves stays reserved if it may still be following its release, or if no report says that it has left. */
static bool stray(Traffic *traffic, Mover *mover, const Stop *here, const Report *report) {
    Holding *holding = &mover->holding;
    const bool was_driving = holding_steps(holding) || (holding->wake_count && !report_opens(report));
    const uint32_t wake_count = holding->wake_count;
    if (!report->is_stopped && (was_driving || report_opens(report)) &&
        !mover_leave_wake(mover, holding->at, holding->end)) {
        return false;
    }
    if (!stand(traffic, mover, here)) {
        holding->wake_count = wake_count;
        return false;
    }
    holding->must_stop |= was_driving;
    return true;
}

static bool drive(Traffic *traffic, Mover *mover, const Sighted *sighted, const Report *report) {
    Holding *holding = &mover->holding;
    const uint32_t steps = sighted->at - holding->at;
    const bool has_moved = !stops_coincide(&sighted->here, &holding->here);
    if (has_moved && report_opens(report) &&
        !mover_leave_wake(mover, holding->at, sighted->at + (sighted->at < holding->end))) {
        return false;
    }
    if (report->is_stopped && !stand(traffic, mover, &sighted->here)) {
        return false;
    }
    if (!report->is_stopped) {
        holding->at = sighted->at;
        holding->here = sighted->here;
    }
    holding->step += steps;
    traffic->beat += (double)steps / (double)(traffic->driving_count + !traffic->driving_count);

    return true;
}

static Status take_position(Traffic *traffic, Mover *mover, const Sighted *sighted, const Report *report) {
    Holding *holding = &mover->holding;
    const Holding before = *holding;
    if (report_opens(report) && holding->wake_count > MOST_WAKE) {
        return STATUS_NEEDS_STOP;
    }
    if (!(sighted->is_on_release ? drive(traffic, mover, sighted, report)
                                 : stray(traffic, mover, &sighted->here, report))) {
        return STATUS_NO_MEMORY;
    }
    if (report->is_stopped) {
        holding->must_stop = false;
        holding->first_step = holding->step;
    }
    if (!holding->must_stop && !report_opens(report)) {
        holding->wake_count = 0;
    }
    if (report->is_stopped || before.wake_count != holding->wake_count ||
        !stops_coincide(&before.here, &holding->here)) {
        mover_claim_holding(traffic, mover);
    }
    if (report->flags[FLAG_OPERATOR_HOLD] == SWITCH_KEEP) {
        mover->heard_ms = traffic->now_ms;
        mover->is_silent = false;
    }
    return STATUS_OK;
}

static void take_vehicle(Traffic *traffic, Mover *mover, View *view) {
    mover_quit_knot(traffic, mover);
    release_view(traffic, mover->view);
    mover->view = view;
    guide_drop_search(&mover->guide);
    mover->record = COST_INFINITE;
    mover->is_stale = mover->is_news = true;
    mover_claim_holding(traffic, mover);
}

/* Once it has stopped, it matters how it faces, and where exactly it is between the points of a lattice. */
static Sighted sight_report(const View *view, const Mover *mover, const Trip *trip, const Report *report) {
    const Holding *holding = &mover->holding;
    Sighted sighted =
        report->has_position ? sight(view, holding, trip) : (Sighted){true, holding->at, holding->here, false};
    if (report->is_stopped && trip->position.has_yaw && view->network->frame->graph &&
        sighted.here.element != STOP_NONE && view->network->frame->graph->bars_turns) {
        sighted.here.node = sighted.here.stance = STOP_NONE;
    }
    if (report->is_stopped && !view->network->frame->graph && sighted.here.node == STOP_NONE) {
        sighted.here = view_ground(view)->locate(view, trip);
        sighted.is_moved = true;
    }
    return sighted;
}

/* One that has arrived within its tolerance may never drive its last centimetres. */
static void count_as_driven(Traffic *traffic, Mover *mover) {
    Holding *holding = &mover->holding;
    if (mover->has_arrived && mover->is_settled && holding_steps(holding)) {
        holding->here = *mover_far_end(mover);
        holding->step += holding_steps(holding);
        holding->at = holding->end;
        mover_claim_holding(traffic, mover);
    }
}

static Status take_report(Traffic *traffic, Mover *mover, const Task *task) {
    const Report *report = task->report;
    const Trip *trip = &task->answer.route.trip;
    const bool may_change = report_opens(report) || report->vehicle_keys;
    View *view = may_change ? acquire_view(traffic, task->kind, trip) : mover->view;
    if (!view) {
        return STATUS_NO_MEMORY;
    }
    const bool changes = view != mover->view;
    const Stop before = mover->holding.here;
    const Sighted sighted = sight_report(view, mover, trip, report);
    const Status status = changes && !fits(traffic, mover, view, &sighted, report->is_stopped) ? STATUS_DOES_NOT_FIT
                          : report->has_position ? take_position(traffic, mover, &sighted, report)
                                                 : STATUS_OK;
    if (status == STATUS_OK && changes) {
        take_vehicle(traffic, mover, view);
    } else if (may_change) {
        release_view(traffic, view);
    }
    if (status != STATUS_OK) {
        return status;
    }
    const bool has_new_goal = !trip_same_goal(trip, mover_trip(mover));
    if (mover_trip(mover)->flags[FLAG_MAY_YIELD] && !trip->flags[FLAG_MAY_YIELD] &&
        (mover->was_at_goal || !trip->has_goal)) {
        mover_quit_knot(traffic, mover);
        mover->is_stale = true;
    }
    mover->is_news |= may_change && !vehicle_equal(&trip->vehicle, &mover_trip(mover)->vehicle);
    session_commit(mover->session, task);
    take_orders(mover, trip);
    if (!sighted.is_on_release || (sighted.is_moved && !stops_coincide(&before, &sighted.here))) {
        intrude(traffic, mover);
    }
    mover_take_bearings(traffic, mover);
    if (has_new_goal || mover->has_arrived) {
        DL_DELETE(traffic->movers, mover);
        DL_APPEND(traffic->movers, mover);
    }
    if (has_new_goal) {
        count_as_driven(traffic, mover);
        take_goal(traffic, mover);
    }
    return STATUS_OK;
}

Status hearing_take(Traffic *traffic, Session *session, const Task *task) {
    Mover *mover = session->mover;
    if (task->report->kind == REPORT_CLOSE) {
        if (holding_may_move(&mover->holding) && !task->batch->wishes->force) {
            return STATUS_IS_RELEASED;
        }
        hearing_unseat(traffic, mover);
        session_commit(session, task);
        return STATUS_OK;
    }
    if (mover) {
        return take_report(traffic, mover, task);
    }
    mover = seat(traffic, session, task->kind, &task->answer.route.trip);
    if (!mover) {
        return STATUS_NO_MEMORY;
    }
    session_commit(session, task);
    if (task->report->kind != REPORT_RESTORE) {
        intrude(traffic, mover);
    }
    return STATUS_OK;
}
