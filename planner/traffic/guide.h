/* One vehicle's distances to its goal: the usual backward search over a view, with what traffic adds to each link. It
 * is resumed for whichever first steps are in question, and repairs itself as links close. */
#pragma once

#include "planner/search/terminals.h"
#include "planner/traffic/flow.h"
#include "planner/traffic/view.h"

/* Zero is a guide with no goal. */
typedef struct {
    Search *search; /* a cache */
    Surcharges *surcharges;
    uint64_t falls_told;
    Approaches approaches;
    TerminalList roots;
    Place goal; /* that the last plan leads to */
    uint64_t expanded;
    size_t bytes; /* of the search */
} Guide;

/* Looks the trip's goals up again, as after a change near them. False without memory. */
bool guide_find_goals(Guide *guide, const View *view, const Trip *trip);

void guide_drop_search(Guide *guide);
void guide_free(Guide *guide);

/* Whether a link that has got cheaper since the view last settled may matter to it. */
bool guide_may_gain(const Guide *guide, const View *view);

typedef struct {
    const View *view;
    const Trip *trip;
    const Holding *holding;
    uint32_t from;       /* the last stop that is kept */
    const Stop *refused; /* first steps that it may not take */
    size_t refused_count;
    Cost ceiling; /* on the price from there */
} GuideQuestion;

/* With SEARCH_FOUND, `*found` is the kept stops and then the cheapest way on. */
SearchResult guide_plan(Guide *guide, const GuideQuestion *question, Itinerary **found);

/* What the flow adds to a step. */
Cost guide_surcharge(const Guide *guide, const Departure *step);

/* The kept stops, and then these steps. NULL without memory. */
Itinerary *guide_extend(const GuideQuestion *question, const Departure *steps, size_t count);

/* Whether a vehicle that drives from one stop to another can still reach its goal, or with no guide come back. */
bool guide_leads_on(Guide *guide, const View *view, const Stop *from, const Stop *to);

static inline bool guide_refuses(const GuideQuestion *question, const Stop *stop) {
    for (size_t i = 0; i < question->refused_count; i++) {
        if (stops_coincide(&question->refused[i], stop)) {
            return true;
        }
    }
    return false;
}
