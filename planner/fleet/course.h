/* The part of a replan that depends on the kind of map: how its ends join the space, what the old way is worth now, and
 * how a search's answer becomes a way. Private to the navigator. */
#pragma once

#include "planner/fleet/navigator.h"
#include "planner/fleet/trace.h"

/* The three that return a SearchResult are as search_run, and SEARCH_FOUND means that `navigator->way` is the answer.
 * The first two move `navigator->phase` on. Before NAVIGATOR_CATCHING_UP they list the starts and roots, and make
 * `navigator->way` the one to beat, if there is any. */
struct Course {
    void (*prepare)(Navigator *navigator);
    SearchResult (*find_goals)(Navigator *navigator, int64_t *work);
    SearchResult (*find_start)(Navigator *navigator, int64_t *work);
    bool (*lower)(const Navigator *navigator, Search *search, Rect fall, int64_t *work);
    SearchResult (*take_found)(Navigator *navigator, const Edge *legs, size_t count); /* as search_legs has them */
    SearchResult (*finish_with)(Navigator *navigator, WayStatus status);
};

bool navigator_may_jump(const Navigator *navigator);

static inline const Trip *trip_of(const Navigator *navigator) {
    return &navigator->replan.route->trip;
}

static inline const Way *old_way(const Navigator *navigator) {
    return &navigator->replan.route->way;
}

/* Keeps the way so far, if it is the old one, is no dearer, and no other can have got cheaper. */
static inline bool keeps_old_way(Navigator *navigator) {
    Way *way = &navigator->way;
    const Way *old = old_way(navigator);
    const bool keeps = way_is_found(way) && !(navigator->replan.concern & CONCERN_RIVAL) && way->cost <= old->cost &&
                       ways_alike(way, old, TRACE_WAYPOINTS);
    way->contested = keeps && old->contested;
    return keeps;
}
