#include "planner/traffic/bulletin.h"

static bool is_held(const Traffic *traffic, const Mover *mover) {
    return traffic->rules.hold || mover->orders.is_held;
}

static uint64_t digest(uint64_t sum, uint64_t number) {
    return (sum ^ number ^ sum >> 29U) * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t digest_verdict(const Traffic *traffic, const Mover *mover) {
    uint64_t sum =
        digest(1, (uint64_t)mover->plight << 16U | (uint64_t)mover->status << 8U | (uint64_t)mover->is_silent << 2U |
                      (uint64_t)mover->has_arrived << 1U | is_held(traffic, mover));
    for (uint32_t i = 0; i < mover->blockers.count; i++) {
        sum = digest(sum, (uintptr_t)mover->blockers.movers[i]);
    }
    for (const char *letter = mover->gate ? mover->gate->entry.name.text : ""; *letter; letter++) {
        sum = digest(sum, (unsigned char)*letter);
    }
    return sum;
}

/* Counts the bytes of names, and writes them if it has somewhere to. */
typedef struct {
    char *text;
    size_t size;
} NameWriter;

static void add_name(NameWriter *writer, NameList *list, const Id *name) {
    if (writer->text) {
        list->text = list->count++ ? list->text : writer->text + writer->size;
        stpcpy(writer->text + writer->size, name->text);
    }
    writer->size += strlen(name->text) + 1;
}

/* Each where the itinerary enters it. */
static void add_gates(NameWriter *writer, NameList *list, const Mover *mover) {
    const View *view = mover->view;
    const Holding *holding = &mover->holding;
    const Profile *profile = &view->terrain->profile;
    for (uint32_t i = holding->at + 1; view->gates->count && i < holding->itinerary->count; i++) {
        const Stop *from = holding_stop(holding, i - 1);
        const Swath step = mover_swath(mover, from, holding_stop(holding, i));
        const Swath before = mover_standing(mover, from);
        const bool is_gated = view_marks_of(view, from, holding_stop(holding, i)) & MARK_GATED;
        for (size_t gate = 0; is_gated && gates_next(view->gates, profile, &step, &gate); gate++) {
            size_t entered = gate;
            if (i == holding->at + 1 || !gates_next(view->gates, profile, &before, &entered) || entered != gate) {
                add_name(writer, list, &view->gates->items[gate].zone->entry.name);
            }
        }
    }
}

static size_t write_names(const Mover *mover, Release *release) {
    Release none = {0};
    NameWriter writer = {release ? (char *)(release->memory + release->holding.wake_count) : NULL, 0};
    release = release ? release : &none;
    for (uint32_t i = 0; i < mover->blockers.count; i++) {
        add_name(&writer, &release->waiting_for, &mover->blockers.movers[i]->session->route.session);
    }
    add_gates(&writer, &release->gates, mover);
    if (mover->gate) {
        add_name(&writer, &release->waiting_at, &mover->gate->entry.name);
    }
    return writer.size;
}

/* Whether all that lies ahead is as it was last told, but for the steps that it has driven. */
static bool goes_on_as_told(const Holding *holding, const Holding *told) {
    const uint64_t at = told->at + (holding->step - told->step);
    const uint32_t ahead = holding->itinerary->count - holding->at;
    bool same = at + holding_steps(holding) == told->end && at + ahead == told->itinerary->count;
    for (uint32_t i = 1; same && holding->itinerary != told->itinerary && i < ahead; i++) {
        const Milestone *point = &holding->itinerary->points[holding->at + i];
        const Milestone *old = &told->itinerary->points[at + i];
        same = stops_coincide(&point->stop, &old->stop) && point->stop.stance == old->stop.stance &&
               point->rest == old->rest;
    }
    return same;
}

/* Whether it is in the same gates as it was last told, or has only passed some. */
static bool has_same_gates(const Release *release, const Release *told, bool map_has_changed) {
    bool same = !map_has_changed || release->gates.count == told->gates.count;
    const char *old = told->gates.text;
    const char *name = release->gates.text;
    for (uint32_t i = 0; same && map_has_changed && i < told->gates.count;
         i++, old = name_after(old), name = name_after(name)) {
        same = strcmp(old, name) == 0;
    }
    return same;
}

static bool can_be_driven(const View *view, const Holding *holding) {
    bool can = true;
    for (uint32_t i = holding->at + 1; can && i < holding->itinerary->count; i++) {
        can = view_ground(view)->can_drive(view, holding_stop(holding, i - 1), holding_stop(holding, i));
    }
    return can;
}

static bool draw(const Traffic *traffic, Mover *mover) {
    const View *view = mover->view;
    const Trip *trip = mover_trip(mover);
    const Holding *holding = &mover->holding;
    Way *way = &mover->way;
    const bool has_way = mover->status == WAY_OK || holding_steps(holding);
    if (!has_way || mover->drawn != holding->itinerary || !way_is_found(way)) {
        way_free(way);
        *way = (Way){.frame = frame_retain(traffic->network->frame),
                     .moves = HEADING_STRAIGHT_COUNT,
                     .goal_place = mover->guide.goal};
        way->goal = trip->has_goal && !(has_way && way->frame->graph)
                        ? trip_point(trip, way->frame, &way->goal_place)
                        : holding->itinerary->points[holding->itinerary->count - 1].stop.point;
        itinerary_release(mover->drawn);
        mover->drawn = itinerary_retain(holding->itinerary);
        if (has_way && !view_ground(view)->draw(view, trip, holding->itinerary, way)) {
            return false;
        }
    }
    way->status = mover->has_arrived ? WAY_ARRIVED : mover->status;
    way->start = trip_point(trip, way->frame, &trip->position);
    if (has_way) {
        view_ground(view)->fit(view, trip, holding, way);
    }
    return true;
}

bool bulletin_write(const Traffic *traffic, Mover *mover) {
    const uint64_t verdict = digest_verdict(traffic, mover);
    if (!mover->is_dirty && !mover->has_reported && verdict == mover->verdict) {
        return true;
    }
    const Release *told = mover_trip(mover)->release;
    release_drop(mover->bulletin);
    Release *release = mover->bulletin =
        draw(traffic, mover) ? release_new(&mover->holding, write_names(mover, NULL)) : NULL;
    if (!release) {
        return false;
    }
    write_names(mover, release);
    release->plight = mover->plight;
    release->is_silent = mover->is_silent;
    release->is_held = is_held(traffic, mover);
    if (traffic->is_rehearsal && told) {
        mover->is_news = release->holding.must_stop != told->holding.must_stop ||
                         !way_has_cost(&mover->way) != !way_has_cost(&mover->session->route.way) ||
                         !can_be_driven(mover->view, &told->holding);
    } else {
        mover->is_news |= !told || verdict != mover->verdict || !goes_on_as_told(&release->holding, &told->holding) ||
                          !has_same_gates(release, told, traffic->map_has_changed) ||
                          (traffic->map_has_changed && mover->way.cost != mover->session->route.way.cost) ||
                          (traffic->paces_have_changed && release->holding.itinerary != told->holding.itinerary);
    }
    mover->verdict = verdict;
    return true;
}

static bool holds_the_same(const Holding *a, const Holding *b) {
    return a->step == b->step && holding_steps(a) == holding_steps(b) && stops_coincide(&a->here, &b->here) &&
           a->wake_count == b->wake_count && a->must_stop == b->must_stop;
}

void bulletin_publish(Mover *mover) {
    const Release *told = mover_trip(mover)->release;
    const Holding *holding = &mover->bulletin->holding;
    const SessionNews news = {&mover->way,
                              mover->bulletin,
                              mover->is_news,
                              mover->has_reported,
                              !told || !holds_the_same(holding, &told->holding),
                              {mover->guide.expanded, 0, mover->guide.bytes, METHOD_NONE}};
    session_direct(mover->session, &news);
    release_drop(mover->bulletin);
    mover->bulletin = NULL;
    mover->guide.expanded = 0;
    mover->is_dirty = mover->has_reported = mover->is_news = false;
}
