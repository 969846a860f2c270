#include "planner/traffic/view.h"

View *view_new(const Claims *claims, const Gates *gates, Kind *kind, double body) {
    const Network *network = claims->network;
    View *view = budget_allocate_zeros(network->budget, 1, sizeof *view);
    if (!view) {
        return NULL;
    }
    view->network = network;
    view->claims = claims;
    view->gates = gates;
    view->kind = kind_retain(kind);
    view->body = body;
    view->tolls = budget_allocate(network->budget, network->link_count * sizeof(Cost));
    view->marks = budget_allocate_zeros(network->budget, network->link_count, sizeof(uint8_t));
    view_follow_map(view);
    if (!view->tolls || !view->marks) {
        view_free(view);
        return NULL;
    }
    return view;
}

void view_free(View *view) {
    kind_release(view->kind);
    terrain_release(view->terrain);
    budget_free(view->tolls);
    budget_free(view->marks);
    budget_free(view);
}

void view_follow_map(View *view) {
    terrain_release(view->terrain);
    view->terrain = terrain_retain(kind_terrain(view->kind));
    view_ground(view)->focus(view);
}

static uint32_t find_marks(const View *view, const Swath *step) {
    const ClaimQuery query = {step, true, CLAIM_SLOW | CLAIM_OBSTACLE, NULL};
    const uint32_t kinds = claims_find(view->claims, &query, NULL, NULL);
    size_t gate = 0;
    return (kinds & CLAIM_SLOW ? MARK_SLOW : 0) | (kinds & CLAIM_OBSTACLE ? MARK_OBSTRUCTED : 0) |
           (gates_next(view->gates, &view->terrain->profile, step, &gate) ? MARK_GATED : 0);
}

static void note(View *view, uint32_t link, uint32_t mark) {
    view->marks[link] |= (uint8_t)mark;
    view->first_noted = view->has_changed && view->first_noted < link ? view->first_noted : link;
    view->last_noted = view->has_changed && view->last_noted > link ? view->last_noted : link;
    view->has_changed = true;
    view->has_risen |= mark == MARK_CHANGED;
}

static void log_fall(View *view, uint32_t link) {
    const Span heads = view_ground(view)->heads(view, link);
    for (uint32_t i = 0; i < heads.count; i++) {
        view->falls[view->fall_count++ % VIEW_FALLS] = heads.first + i;
    }
}

/* On a grid one link stands for all rides to a landing. */
static bool is_ride(const View *view, const Stop *from, const Stop *to) {
    return from->floor != to->floor && !view->network->frame->graph;
}

static void refresh_marks(View *view, const Stop *from, const Stop *to) {
    const Swath step = swath_of_step(view->network, is_ride(view, from, to) ? to : from, to, view->body);
    const uint32_t before = view->marks[to->link];
    const uint32_t after = find_marks(view, &step) | (before & (MARK_CHANGED | MARK_SLOWED));
    view->marks[to->link] = (uint8_t)after;
    if (after & ~before & (MARK_OBSTRUCTED | MARK_SLOW)) {
        note(view, to->link, after & ~before & MARK_OBSTRUCTED ? MARK_CHANGED : MARK_SLOWED);
    }
    if (before & ~after & (MARK_OBSTRUCTED | MARK_SLOW)) {
        log_fall(view, to->link);
        view->has_opened |= (before & ~after & MARK_OBSTRUCTED) != 0;
    }
}

/* Its speed limit or its gates may be others, even where its toll is the same. */
static void refresh_link(View *view, const Stop *from, const Stop *to) {
    const Cost toll = view_ground(view)->toll(view, from, to);
    if (toll < view->tolls[to->link] || is_ride(view, from, to)) {
        log_fall(view, to->link);
        view->has_opened = true;
    }
    view->tolls[to->link] = toll;
    note(view, to->link, MARK_CHANGED);
    refresh_marks(view, from, to);
}

void view_refresh_area(View *view, Rect area) {
    view_ground(view)->visit_area(view, area, refresh_link);
}

void view_build(View *view) {
    for (uint32_t i = 0; i < view->network->link_count; i++) {
        view->tolls[i] = COST_INFINITE;
    }
    view_refresh_area(view, grid_bounds(view->terrain->grid));
    view->is_built = true;
}

static Box member_box(const Frame *frame, uint32_t member) {
    return frame->graph ? element_box(frame->graph, member) : box_around(point_of(frame->landings[member].cell), 0);
}

static void refresh_fixture(View *view, const Fixture *fixture) {
    const Network *network = view->network;
    for (uint32_t i = 0; fixture_admits_one(fixture) && i < fixture->members.count; i++) {
        const Box box = member_box(network->frame, network->fixtures.members[fixture->members.first + i]);
        view_ground(view)->visit_box(view, box, refresh_marks);
    }
}

void view_refresh_near(View *view, const Swath *swath) {
    const Network *network = view->network;
    view_ground(view)->visit_box(view, box_grow(swath_box(network, swath), view->body), refresh_marks);
    for (size_t i = 0; i < SWATH_ELEMENTS; i++) {
        const Span own = network_memberships(network, swath->elements[i]);
        for (uint32_t k = own.first; k < own.first + own.count; k++) {
            refresh_fixture(view, &network->fixtures.items[network->memberships[k]]);
        }
    }
}

void view_settle(View *view) {
    for (uint32_t link = view->first_noted; view->has_changed && link <= view->last_noted; link++) {
        view->marks[link] &= MARK_GATED | MARK_SLOW | MARK_OBSTRUCTED;
    }
    view->has_changed = view->has_risen = view->has_opened = false;
    view->settled_falls = view->fall_count;
}

uint32_t view_marks_of(const View *view, const Stop *from, const Stop *to) {
    if (to->link != STOP_NONE && from->node != STOP_NONE) {
        return view->marks[to->link];
    }
    const Swath step = swath_of_step(view->network, from, to, view->body);
    return find_marks(view, &step);
}

size_t view_departures(const View *view, const Trip *trip, const Stop *from, Departure departures[MOST_DEPARTURES]) {
    const Space *space = &view->ground.space;
    Edge few[MOST_DEPARTURES];
    Edge *edges = space->max_degree <= MOST_DEPARTURES ? few : malloc(space->max_degree * sizeof(Edge));
    size_t count = from->node != STOP_NONE && edges ? space->edges(space, from->node, EDGES_OUT, edges) : 0;
    count = count < MOST_DEPARTURES ? count : MOST_DEPARTURES;
    for (size_t i = 0; i < count; i++) {
        departures[i] = (Departure){view_ground(view)->arrival(view, edges[i]), edges[i].cost};
    }
    if (edges != few) {
        free(edges);
    }
    return count ? count : view_ground(view)->join(view, trip, from, departures);
}
