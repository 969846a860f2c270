#include "planner/traffic/corridor.h"

enum { LONGEST_CORRIDOR = 256 };

static size_t neighbours_of(const View *view, const Stop *stop, Stop found[JUNCTION_DEGREE]) {
    const bool is_spot = (view->network->frame->graph ? stop->element : stop->node) != STOP_NONE;
    return is_spot ? view_ground(view)->neighbours(view, stop, found) : JUNCTION_DEGREE;
}

bool corridor_is_junction(const View *view, const Stop *stop) {
    Stop found[JUNCTION_DEGREE];
    return neighbours_of(view, stop, found) == JUNCTION_DEGREE;
}

typedef struct {
    const Stop *mouth;
    const Stop *junction;
    uint32_t depth;
    bool is_on_course; /* the walker means to come this far */
    bool is_shut;
    Mover *rival, *occupant;
} Walk;

/* Whether it will leave the corridor by the walker's end. */
static bool comes_out(const Mover *mover, const Walk *walk) {
    const Holding *holding = &mover->holding;
    const uint32_t reach = holding->end + walk->depth + 2;
    for (uint32_t i = holding->at + 1; i < holding->itinerary->count && i <= reach; i++) {
        if (stops_coincide(holding_stop(holding, i), walk->junction) &&
            stops_coincide(holding_stop(holding, i - 1), walk->mouth)) {
            return true;
        }
    }
    return false;
}

static void meet(void *context, const Claim *claim) {
    Walk *walk = context;
    Mover *mover = claim->owner;
    if (claim->kind == CLAIM_OBSTACLE) {
        walk->is_shut = true;
        walk->rival = walk->is_on_course ? mover : walk->rival;
    } else if (mover->mark == CLAIM_OBSTACLE || mover == walk->occupant) {
        return;
    } else if (comes_out(mover, walk) && (claim->kind != CLAIM_QUEUED || walk->is_on_course)) {
        walk->rival = mover;
    } else if (claim->kind == CLAIM_RELEASED &&
               (walk->is_on_course || mover_wants_on(mover) || mover_is_driving(mover))) {
        walk->occupant = mover;
    }
}

static Mover *walk_through(const Traffic *traffic, const Mover *mover, const Holding *course, uint32_t first) {
    Walk walk = {.mouth = holding_stop(course, first), .junction = holding_stop(course, first - 1)};
    Stop behind = *walk.junction;
    Stop at = *walk.mouth;
    for (; walk.depth < LONGEST_CORRIDOR && !walk.rival && !walk.is_shut; walk.depth++) {
        Stop found[JUNCTION_DEGREE];
        const size_t degree = neighbours_of(mover->view, &at, found);
        const uint32_t index = first + walk.depth;
        if (degree == JUNCTION_DEGREE) {
            break;
        }
        walk.is_on_course = index < course->itinerary->count && stops_coincide(holding_stop(course, index), &at);
        const Swath standing = mover_standing(mover, &at);
        claims_find(&traffic->claims,
                    &(ClaimQuery){&standing, false, CLAIM_RELEASED | CLAIM_OBSTACLE | CLAIM_QUEUED, mover}, meet,
                    &walk);
        walk.is_shut |= degree < 2;
        const Stop *onward = &found[degree == 2 && stops_coincide(found, &behind)];
        behind = at;
        at = degree ? *onward : at;
    }
    return walk.rival ? walk.rival : walk.is_shut ? walk.occupant : NULL;
}

/* It waits a step before the junction, if it can, to leave that free for whoever comes out. */
Mover *corridor_find_rival(const Traffic *traffic, const Mover *mover, const Holding *course, const Stop **mouth) {
    bool is_junction = corridor_is_junction(mover->view, holding_stop(course, course->end));
    for (uint32_t i = course->end + 1; i <= course->end + 2 && i < course->itinerary->count; i++) {
        const bool follows_junction = is_junction;
        *mouth = holding_stop(course, i);
        is_junction = corridor_is_junction(mover->view, *mouth);
        if (follows_junction && !is_junction) {
            return walk_through(traffic, mover, course, i);
        }
    }
    return NULL;
}
