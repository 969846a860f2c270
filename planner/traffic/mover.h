/* One vehicle under traffic, and the state that the parts of the coordinator share. */
#pragma once

#include "planner/fleet/session.h"
#include "planner/traffic/guide.h"

enum { MOST_BLOCKERS = 8 };

/* Those in a vehicle's way. */
typedef struct {
    Mover *movers[MOST_BLOCKERS];
    uint32_t count;
} Blockers;

/* How far a run has got with a vehicle. */
typedef enum {
    TURN_OPEN,
    TURN_IN_CHAIN, /* it is choosing, or pushing one that is */
    TURN_MOVED,
    TURN_WAITS,  /* for a step that it has claimed */
    TURN_HALTED, /* it stays, but can be pushed */
    TURN_FAILED, /* it could not push, or could not give way */
} Turn;

/* Time under traffic is counted in beats: in one, each vehicle with steps released drives one on average. So it stands
 * still while the fleet does, and does not depend on how fast vehicles drive or how often they report. */
typedef double Beat;

/* What every run reads of a vehicle's trip, kept here since that is far off in memory. */
typedef struct {
    double braking_distance; /* in the units of a point */
    bool has_goal, is_held, may_yield, is_unconfirmed;
} Orders;

struct Mover {
    Mover *prev, *next; /* the longest under way first */
    Session *session;
    View *view;
    Orders orders;
    Holding holding;
    uint32_t stop_count; /* of its itinerary, which is far off in memory too */
    WayStatus status;    /* WAY_OK if its itinerary leads to a goal */
    bool has_new_goal, is_stale, has_arrived, was_at_goal, is_silent, is_settled;
    bool is_deflected; /* its forecast begins with a step that it was pushed to */
    bool is_jammed;    /* no plan was found for it, so it pushes nobody */
    bool is_dirty, has_reported, is_news;
    bool has_changed; /* its route, in the last turn */
    Turn turn;
    uint32_t mark;    /* CLAIM_SLOW, CLAIM_OBSTACLE or 0 */
    bool is_remarked; /* what it holds has changed since that was laid */
    Chain held, wanted, planned, marked;

    uint32_t knot;       /* the first turn of the plan that it is in */
    uint32_t script_end; /* the last stop of that plan; it is in none once `end` gets there */

    Blockers blockers;
    const Zone *gate;
    Plight plight;
    uint32_t rank; /* in which it was found to be getting on, or 0 */
    uint32_t visit;
    uint64_t verdict; /* a digest of what was last said of the three above */

    int64_t heard_ms;
    Beat granted_at, gained_at, retry_at, patience;
    uint64_t tried_epoch;
    uint32_t setbacks;  /* since it last gained: the steps that it has gone, or pushed others, off their forecasts */
    uint32_t evictions; /* the times that it has moved others off their goals, to get back to its own */
    Cost record;        /* the least price that the end of its release has had */

    bool is_tried, is_pinned; /* these four, while a plan is sought */
    Stop trial;
    Chain tried;

    Guide guide;
    Way way;
    Itinerary *drawn; /* what the way was drawn from */
    Release *bulletin;
    const Batch *listed_in;
};

typedef struct Traffic Traffic;
struct Traffic {
    Fleet *fleet;
    Network *network;
    Claims claims;
    Gates gates;
    Flow flow;
    View *views;
    Mover *movers;
    TrafficRules rules;
    int64_t now_ms, deadline_ms;
    Beat beat, last_beat;
    size_t mover_count, driving_count, bound_count, unconfirmed_count, new_goal_count;
    uint64_t epoch; /* rises with every change that may undo a knot */
    uint32_t run_count, next_turn, next_visit;
    uint32_t *visits; /* for each node, while a plan is sought */
    Areas changes;    /* of the map, since the last run */
    Swath *remarked;  /* where marks have come or gone */
    size_t remarked_count, remarked_capacity;
    bool map_has_changed, changes_are_lost, paces_have_changed;
    bool has_lanes; /* the flow's directions are those of the map's layout */
    bool is_whole;  /* every session has a mover */
    bool is_rehearsal, has_failed;
    size_t search_bytes, search_limit, lent_bytes;
    TrafficCounters counters, told_counters;
};

static inline const Trip *mover_trip(const Mover *mover) {
    return &mover->session->trip;
}

static inline const Stop *mover_far_end(const Mover *mover) {
    return holding_stop(&mover->holding, mover->holding.end);
}

static inline bool mover_is_scripted(const Mover *mover) {
    return mover->script_end > mover->holding.end;
}

/* Whether its forecast goes on from the end of its release. */
static inline bool mover_wants_on(const Mover *mover) {
    return mover->holding.end + 1 < mover->stop_count && !mover->has_arrived;
}

/* Whether it has steps left that it is expected to drive. */
static inline bool mover_is_driving(const Mover *mover) {
    return holding_steps(&mover->holding) && !mover->is_settled;
}

/* Whether it stays where its release ends until it is told otherwise. */
static inline bool mover_is_done(const Mover *mover) {
    return (mover->status == WAY_PARKED || mover->status == WAY_OK || mover->was_at_goal) && !mover_wants_on(mover) &&
           !mover->orders.may_yield;
}

/* Whether it may be released a step that it did not ask for. */
static inline bool mover_can_yield(const Mover *mover) {
    return mover->mark != CLAIM_OBSTACLE && !mover->holding.must_stop && !mover_is_scripted(mover) &&
           !mover_is_done(mover);
}

static inline Swath mover_swath(const Mover *mover, const Stop *from, const Stop *to) {
    return swath_of_step(mover->view->network, from, to, mover->view->body);
}

static inline Swath mover_standing(const Mover *mover, const Stop *stop) {
    return swath_at(mover->view->network, stop, mover->view->body);
}

static inline Swath mover_at_end(const Mover *mover, const Itinerary *itinerary) {
    return mover_standing(mover, &itinerary->points[itinerary->count - 1].stop);
}

/* Two who have both been to one goal would push each other off it for ever, so the one that is on it keeps it. */
static inline bool mover_keeps_goal_from(const Mover *keeper, const Mover *mover, const Itinerary *itinerary) {
    if (!keeper->has_arrived || !mover->was_at_goal) {
        return false;
    }
    const Swath wanted = mover_at_end(mover, itinerary);
    const Swath taken = mover_standing(keeper, mover_far_end(keeper));
    return swaths_clash(mover->view->network, &wanted, &taken);
}

void blockers_add(Blockers *blockers, Mover *mover);

/* As a ClaimVisitor: adds the claim's owner to the Blockers. */
void blockers_take(void *blockers, const Claim *claim);

/* Lays claims of a kind on all that it holds. */
void mover_cover(Traffic *traffic, Mover *mover, Chain *chain, ClaimKind kind);

/* Each of these renews those claims of its own. */
void mover_claim_holding(Traffic *traffic, Mover *mover);
void mover_claim_script(Traffic *traffic, Mover *mover);

/* Makes routes go round all that it holds, as CLAIM_SLOW or CLAIM_OBSTACLE, or with 0 no longer. */
void mover_lay_mark(Traffic *traffic, Mover *mover, uint32_t mark);

/* Whether a way that it did not choose leaves it able to go on. */
static inline bool mover_can_go_on(Mover *mover, const Stop *from, const Stop *to, bool leads_back) {
    return leads_back || guide_leads_on(mover->status == WAY_OK ? &mover->guide : NULL, mover->view, from, to);
}

/* Takes over an itinerary that begins with the stops that it holds, and those of its script. */
void mover_adopt(Mover *mover, Itinerary *itinerary);

/* Releases its itinerary up to `last`. */
void mover_grant(Traffic *traffic, Mover *mover, uint32_t last);

/* Ends its release at `last`, or before any gate that is in, and makes it stop. False without memory. */
bool mover_cut(Traffic *traffic, Mover *mover, uint32_t last);

/* Keeps what it holds between two stops reserved, or with no steps its place. False without memory. */
bool mover_leave_wake(Mover *mover, uint32_t first, uint32_t last);

/* Ends the plan that it is in, for all who are in it. */
void mover_quit_knot(Traffic *traffic, Mover *mover);

/* The first gate that is shut to it on a step, or NULL. */
const Zone *mover_shut_gate(const Mover *mover, const Stop *from, const Stop *to);

/* The last stop of the next steps that must be released together, since they pass a gate. */
uint32_t mover_stride_end(const Mover *mover, const Holding *course);

GuideQuestion mover_question(const Mover *mover, uint32_t from);

/* Gives it a new forecast, and the status that goes with that. */
void mover_replan(Traffic *traffic, Mover *mover);

/* Starts the watch on its progress anew. */
static inline void mover_renew_patience(const Traffic *traffic, Mover *mover) {
    mover->gained_at = traffic->beat;
    mover->setbacks = 0;
}

/* Works out whether it has arrived, or stands near the end of its release. */
void mover_take_bearings(Traffic *traffic, Mover *mover);
