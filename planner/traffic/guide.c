#include "planner/traffic/guide.h"

/* A vehicle that does not move is gone round at any cost, but a way through it is found if there is no other. */
#define OBSTRUCTION_PRICE ((Cost)1 << 44U)

/* Keeps the sum of all surcharges far below COST_INFINITE. */
#define MOST_SURCHARGED ((Cost)1 << 34U)

/* For each link that a vehicle which is stuck stands on. */
enum { SLOW_STRIDES = 16 };

typedef struct {
    Space space;
    const View *view;
    const uint16_t *surcharges;
    Cost slow_price;
} Priced;

static inline Cost price_of_marks(const Priced *priced, uint32_t marks) {
    return marks & MARK_OBSTRUCTED ? OBSTRUCTION_PRICE : marks & MARK_SLOW ? priced->slow_price : 0;
}

static inline Cost surcharged(const Priced *priced, Cost toll, uint32_t link) {
    return toll + (cost_min(toll, MOST_SURCHARGED) * priced->surcharges[link] >> SURCHARGE_SHIFT);
}

static uint32_t list_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const Priced *priced = (const Priced *)space;
    const Space *ground = &priced->view->ground.space;
    const uint32_t count = ground->edges(ground, node, side, edges);
    for (Edge *edge = edges; edge < edges + count; edge++) {
        edge->cost =
            surcharged(priced, edge->cost, edge->heading) + price_of_marks(priced, priced->view->marks[edge->heading]);
    }
    return count;
}

static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    const Space *ground = &((const Priced *)space)->view->ground.space;
    return ground->estimate(ground, beacon, side, node);
}

static Cell place(const Space *space, Node node) {
    const Space *ground = &((const Priced *)space)->view->ground.space;
    return ground->place(ground, node);
}

static Priced priced_space(const Guide *guide, const View *view) {
    const Space *ground = &view->ground.space;
    return (Priced){{ground->last_node, ground->max_degree, list_edges, never_straight, estimate, place, false},
                    view,
                    guide->surcharges->of,
                    view->network->stride * SLOW_STRIDES};
}

Cost guide_surcharge(const Guide *guide, const Departure *step) {
    const Priced priced = {.surcharges = guide->surcharges->of};
    return step->stop.link == STOP_NONE ? 0 : surcharged(&priced, step->toll, step->stop.link) - step->toll;
}

static Cost price_of_step(const Priced *priced, const Stop *from, const Departure *step) {
    return (step->stop.link == STOP_NONE ? step->toll : surcharged(priced, step->toll, step->stop.link)) +
           price_of_marks(priced, view_marks_of(priced->view, from, &step->stop));
}

static bool has_last_leg(const Approach *approach) {
    return approach->last.stop.node != approach->node;
}

static Cost price_of_approach(const Priced *priced, const Approach *approach) {
    if (!has_last_leg(approach)) {
        return 0;
    }
    const Stop from = view_ground(priced->view)->arrival(priced->view, (Edge){approach->node, STOP_NONE, 0});
    return price_of_step(priced, &from, &approach->last);
}

void guide_drop_search(Guide *guide) {
    search_free(guide->search);
    guide->search = NULL;
    guide->bytes = 0;
}

void guide_free(Guide *guide) {
    guide_drop_search(guide);
    surcharges_release(guide->surcharges);
    free(guide->approaches.items);
    free(guide->roots.items);
    *guide = (Guide){0};
}

bool guide_find_goals(Guide *guide, const View *view, const Trip *trip) {
    const Priced priced = priced_space(guide, view);
    Approaches *approaches = &guide->approaches;
    approaches->count = 0;
    approaches->failed = false;
    guide->goal = view_ground(view)->approach(view, trip, approaches);
    terminals_restart(&guide->roots);
    size_t kept = 0;
    for (const Approach *approach = approaches->items; approach < approaches->items + approaches->count; approach++) {
        if (view_lets_rest(view, &approach->last.stop)) {
            approaches->items[kept++] = *approach;
            if (approach->node != STOP_NONE) {
                terminals_add(&guide->roots, (Terminal){approach->node, price_of_approach(&priced, approach)});
            }
        }
    }
    approaches->count = kept;
    if (terminals_settle(&guide->roots)) {
        guide_drop_search(guide);
    }
    return !approaches->failed && !guide->roots.failed;
}

bool guide_may_gain(const Guide *guide, const View *view) {
    bool may_gain = !guide->search || view->fall_count - view->settled_falls > VIEW_FALLS / 8;
    for (uint64_t i = view->settled_falls; !may_gain && i < view->fall_count; i++) {
        may_gain = search_has_reached(guide->search, view->falls[i % VIEW_FALLS]);
    }
    return may_gain;
}

static SearchResult run_to_end(Search *search, const Space *space, Cost ceiling) {
    int64_t work = INT64_MAX;
    return search_run(search, space, &(SearchOptions){.ceiling = ceiling}, &work);
}

static SearchResult search_for(Guide *guide, const Priced *priced, const Terminal *targets, size_t count,
                               Cost ceiling) {
    const View *view = priced->view;
    const Space *space = &priced->space;
    if (!count || !guide->roots.count) {
        return SEARCH_NO_BETTER;
    }
    if (!guide->search || view->fall_count - guide->falls_told > VIEW_FALLS) {
        guide_drop_search(guide);
        guide->search = search_new(space, SEARCH_BACKWARD, guide->roots.items, guide->roots.count);
        guide->falls_told = view->fall_count;
    }
    bool sound = guide->search != NULL;
    for (; sound && guide->falls_told < view->fall_count; guide->falls_told++) {
        sound = search_lower(guide->search, space, view->falls[guide->falls_told % VIEW_FALLS]);
    }
    const uint64_t before = sound ? search_expansions(guide->search) : 0;
    const SearchResult result = sound && search_aim(guide->search, space, targets, count)
                                    ? run_to_end(guide->search, space, ceiling)
                                    : SEARCH_NO_MEMORY;
    if (result == SEARCH_NO_MEMORY) {
        guide_drop_search(guide);
    } else {
        guide->expanded += search_expansions(guide->search) - before;
        guide->bytes = search_bytes(guide->search);
    }
    return result;
}

/* The kept stops, with room for `more`. Until sum_up, each point has the cost of the step to it. */
static Itinerary *begin_itinerary(const GuideQuestion *question, size_t more) {
    const Holding *holding = question->holding;
    const Milestone *old = holding->itinerary->points;
    const View *view = question->view;
    Itinerary *itinerary = itinerary_new(question->from - holding->at + 1 + (uint32_t)more);
    if (!itinerary) {
        return NULL;
    }
    itinerary->count = 1;
    itinerary->points[0] = (Milestone){holding->here, 0, 0};
    for (uint32_t i = holding->at + 1; i <= question->from; i++) {
        const Stop *from = holding_stop(holding, i - 1);
        const Stop *to = &old[i].stop;
        const Cost toll = to->link != STOP_NONE && from->node != STOP_NONE && from->floor == to->floor
                              ? view->tolls[to->link]
                              : view_ground(view)->toll(view, from, to);
        const Cost known = toll < COST_INFINITE ? toll : 0;
        itinerary->points[itinerary->count++] = (Milestone){*to, known, known};
    }
    return itinerary;
}

static Itinerary *sum_up(Itinerary *itinerary) {
    Milestone after = {0};
    for (Milestone *point = itinerary->points + itinerary->count; point-- > itinerary->points;) {
        const Cost toll = point->rest;
        const Cost price = point->price;
        point->rest = after.rest;
        point->price = after.price;
        after.rest += toll;
        after.price += price;
    }
    return itinerary;
}

Itinerary *guide_extend(const GuideQuestion *question, const Departure *steps, size_t count) {
    Itinerary *itinerary = begin_itinerary(question, count);
    for (size_t i = 0; itinerary && i < count; i++) {
        itinerary->points[itinerary->count++] = (Milestone){steps[i].stop, steps[i].toll, steps[i].toll};
    }
    return itinerary ? sum_up(itinerary) : NULL;
}

static const Approach *approach_from(const Guide *guide, const Priced *priced, Node node) {
    const Approach *best = NULL;
    for (const Approach *approach = guide->approaches.items;
         approach < guide->approaches.items + guide->approaches.count; approach++) {
        if (approach->node == node &&
            (!best || price_of_approach(priced, approach) < price_of_approach(priced, best))) {
            best = approach;
        }
    }
    return best;
}

static Itinerary *follow_search(Guide *guide, const Priced *priced, const GuideQuestion *question,
                                const Departure *first) {
    const View *view = question->view;
    size_t count = 0;
    const Edge *legs = search_legs(guide->search, &count);
    Itinerary *itinerary = begin_itinerary(question, count + 1);
    if (!itinerary) {
        return NULL;
    }
    Milestone *point = itinerary->points + itinerary->count;
    if (first) {
        *point++ = (Milestone){first->stop, first->toll, legs->cost};
    }
    for (size_t i = 1; i < count; i++, point++) {
        point->stop = view_ground(view)->arrival(view, legs[i]);
        point->rest = point->stop.floor == point[-1].stop.floor
                          ? view->tolls[legs[i].heading]
                          : view_ground(view)->toll(view, &point[-1].stop, &point->stop);
        point->price = legs[i].cost;
    }
    const Approach *approach = approach_from(guide, priced, legs[count - 1].node);
    if (has_last_leg(approach)) {
        *point++ = (Milestone){approach->last.stop, approach->last.toll, price_of_approach(priced, approach)};
    }
    guide->goal = approach->place;
    itinerary->count = (uint32_t)(point - itinerary->points);
    return sum_up(itinerary);
}

/* On a goal, or standing within its tolerance of one on a grid, it needs no search. */
static const Approach *approach_at_hand(const Guide *guide, const GuideQuestion *question, Departure *last) {
    const View *view = question->view;
    const Frame *frame = view->network->frame;
    const Stop *from = holding_stop(question->holding, question->from);
    for (const Approach *approach = guide->approaches.items;
         approach < guide->approaches.items + guide->approaches.count; approach++) {
        *last = (Departure){approach->last.stop, 0};
        if (frame->graph ? from->element == last->stop.element : stops_coincide(from, &last->stop)) {
            return approach;
        }
        if (!frame->graph && question->from == question->holding->at && from->floor == last->stop.floor &&
            point_distance(trip_point(question->trip, frame, &question->trip->position), last->stop.point) <=
                trip_tolerance(question->trip, frame)) {
            last->toll = view_ground(view)->toll(view, from, &last->stop);
            if (last->toll < COST_INFINITE) {
                return approach;
            }
        }
    }
    return NULL;
}

SearchResult guide_plan(Guide *guide, const GuideQuestion *question, Itinerary **found) {
    const View *view = question->view;
    const Priced priced = priced_space(guide, view);
    const Stop *from = holding_stop(question->holding, question->from);
    Departure departures[MOST_DEPARTURES];
    const Approach *at_hand = question->refused_count ? NULL : approach_at_hand(guide, question, departures);
    if (at_hand) {
        guide->goal = at_hand->place;
        *found = guide_extend(question, departures, departures->toll > 0);
        return *found ? SEARCH_FOUND : SEARCH_NO_MEMORY;
    }
    const size_t listed = view_departures(view, question->trip, from, departures);
    const bool starts_on_node =
        !question->refused_count && from->node != STOP_NONE && listed && departures->stop.link != STOP_NONE;
    Terminal targets[MOST_DEPARTURES] = {{from->node, 0}};
    size_t count = starts_on_node;
    for (size_t i = 0; !starts_on_node && i < listed; i++) {
        if (!guide_refuses(question, &departures[i].stop)) {
            departures[count] = departures[i];
            targets[count++] = (Terminal){departures[i].stop.node, price_of_step(&priced, from, &departures[i])};
        }
    }
    /* A spot with no link out may still have the last leg. */
    count += !count && !question->refused_count && from->node != STOP_NONE;
    const SearchResult result = search_for(guide, &priced, targets, count, question->ceiling);
    if (result != SEARCH_FOUND) {
        return result;
    }
    const Edge *first = search_legs(guide->search, &(size_t){0});
    size_t chosen = 0;
    while (targets[chosen].node != first->node || targets[chosen].entry != first->cost) {
        chosen++;
    }
    *found = follow_search(guide, &priced, question, first->cost ? &departures[chosen] : NULL);
    return *found ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

bool guide_leads_on(Guide *guide, const View *view, const Stop *from, const Stop *to) {
    const Terminal target = {to->node, 0};
    if (to->node == STOP_NONE || from->node == STOP_NONE) {
        return true;
    }
    if (guide) {
        const Priced priced = priced_space(guide, view);
        return search_for(guide, &priced, &target, 1, COST_INFINITE) == SEARCH_FOUND;
    }

    const Space *ground = &view->ground.space;
    Search *search = search_new(ground, SEARCH_BACKWARD, &(Terminal){from->node, 0}, 1);
    const bool returns =
        search && search_aim(search, ground, &target, 1) && run_to_end(search, ground, COST_INFINITE) == SEARCH_FOUND;
    search_free(search);
    return returns;
}
