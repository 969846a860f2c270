/* The network as vehicles of one kind and body see it: what each link costs, and what lies on it. */
#pragma once

#include "planner/fleet/kind.h"
#include "planner/search/graph_space.h"
#include "planner/traffic/claims.h"
#include "planner/traffic/gates.h"

enum {
    MARK_GATED = 1,
    MARK_SLOW = 2,
    MARK_OBSTRUCTED = 4,
    MARK_CHANGED = 8, /* this and the next last until view_settle */
    MARK_SLOWED = 16,
};

enum { VIEW_FALLS = 4096 };

struct View {
    union {
        Space space;
        GraphSpace lanes;
    } ground;
    const Network *network;
    const Claims *claims;
    const Gates *gates;
    Kind *kind;
    Terrain *terrain;
    double body;
    Cost *tolls;
    uint8_t *marks;
    bool is_built;
    size_t users;

    /* Since view_settle. */
    uint32_t first_noted, last_noted; /* the links with a passing mark lie between these */
    bool has_changed;
    bool has_risen, has_opened; /* by more than a vehicle that is slow */
    uint64_t settled_falls;

    Node falls[VIEW_FALLS]; /* a ring of the nodes that a link to got cheaper */
    uint64_t fall_count;
    View *prev, *next;
};

/* On the home thread, like the next two. It has no tolls or marks until view_build. NULL without memory. */
View *view_new(const Claims *claims, const Gates *gates, Kind *kind, double body);
void view_free(View *view);
void view_follow_map(View *view);

void view_build(View *view);

/* After a change of the map there. */
void view_refresh_area(View *view, Rect area);

/* After a claim that routes go round came or went. */
void view_refresh_near(View *view, const Swath *swath);

void view_settle(View *view);

/* The marks of a step, which need not be a link. */
uint32_t view_marks_of(const View *view, const Stop *from, const Stop *to);

/* The steps that can be taken from a stop. */
size_t view_departures(const View *view, const Trip *trip, const Stop *from, Departure departures[MOST_DEPARTURES]);

/* Whether the step to a stop can be taken back. */
static inline bool view_leads_back(const View *view, const Stop *stop) {
    const Graph *graph = view->network->frame->graph;
    const uint32_t reverse = stop->link == STOP_NONE ? STOP_NONE : view->network->reverses[stop->link];
    return reverse != STOP_NONE && view->tolls[reverse] < COST_INFINITE && !(graph && graph->bars_turns);
}

static inline const Ground *view_ground(const View *view) {
    return view->network->ground;
}

static inline bool view_lets_rest(const View *view, const Stop *stop) {
    const Swath standing = swath_at(view->network, stop, view->body);
    return !view->gates->count || gates_let_rest(view->gates, &view->terrain->profile, &standing);
}
