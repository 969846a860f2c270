#include "tests/unit/simulation/claim.h"

void claim_reset(Claim *claim, Location at, bool is_adrift) {
    claim->at = at;
    claim->places.count = 0;
    locations_add(&claim->places, at);
    claim->released = 1;
    claim->last_leg = leg_at(at);
    claim->is_adrift = claim->is_loose = is_adrift;
    claim->is_behind = false;
}

static double gap_after(const Locations *places, size_t index, Location at) {
    return leg_gap(leg_at(at), (Leg){places->items[index], places->items[index + (index + 1 < places->count)]});
}

/* The place that the position is on or after, or their count. Where a release doubles back, the way out comes first. */
static size_t find_last_passed(const Claim *claim, Location at, bool by_node) {
    const Locations *places = &claim->places;
    const double tolerance = claim->tolerance + LOCATION_EPSILON;
    size_t i = 0;
    while (i < places->count &&
           ((by_node && places->items[i].node != at.node) || gap_after(places, i, at) > tolerance)) {
        i++;
    }
    for (; i + 1 < places->count; i++) {
        const Location next = places->items[i + 1];
        const double distance = location_distance(at, next);
        if (at.is_pose ? distance > tolerance || distance > location_distance(at, places->items[i])
                       : location_equal(at, places->items[i])) {
            break;
        }
    }
    return i;
}

/* Moves the start of a leg up to abreast of a position on it. */
static void shorten(Location *from, Location to, Location at) {
    const double length = location_distance(*from, to);
    const double share =
        ((at.x - from->x) * (to.x - from->x) + (at.y - from->y) * (to.y - from->y)) / (length * length);
    *from = (Location){from->x + (to.x - from->x) * share, from->y + (to.y - from->y) * share, from->floor, from->node,
                       true};
}

bool claim_advance(Claim *claim, Location at) {
    Locations *places = &claim->places;
    size_t passed = find_last_passed(claim, at, true);
    passed = passed < places->count ? passed : find_last_passed(claim, at, false);
    claim->is_behind = passed == places->count;
    if (claim->is_behind) {
        claim->at = at;
        claim->is_loose = true;
        return at.is_pose && leg_gap(leg_at(at), claim->last_leg) <= claim->tolerance;
    }
    if (passed) {
        claim->last_leg = (Leg){places->items[passed - 1], places->items[passed]};
    }
    locations_drop_first(places, passed);
    claim->released = claim->released > passed ? claim->released - passed : 1;
    claim->at = at;
    claim->is_adrift &= !passed;
    const bool nears_next = places->count > 1 && claim_is_near(claim, places->items[1]);
    claim->is_loose = claim->is_adrift || nears_next || gap_after(places, 0, at) > LOCATION_EPSILON ||
                      (claim_is_near(claim, places->items[0]) && !location_equal(at, places->items[0]));
    if (at.is_pose && places->count > 1 && !nears_next && !claim_is_near(claim, places->items[0])) {
        shorten(&places->items[0], places->items[1], at);
    }
    return true;
}

bool claim_is_near(const Claim *claim, Location place) {
    return claim->at.is_pose && location_distance(claim->at, place) <= claim->tolerance + LOCATION_EPSILON;
}

Leg claim_leg(const Claim *claim, size_t index) {
    return (Leg){index > 1 ? claim->places.items[index - 1] : claim->at,
                 index ? claim->places.items[index] : claim->at};
}

double claim_reach(const Claim *claim, size_t index) {
    const bool begins_loose = claim->is_loose && claim_is_near(claim, claim_leg(claim, index).from);
    return claim->radius + (begins_loose ? 0 : claim->tolerance);
}

uint64_t claim_groups(const Claim *claim, const Ground *ground) {
    uint64_t groups = 0;
    for (size_t i = 0; ground->chart->form == CHART_NODES && i < claim->places.count; i++) {
        const Leg leg = claim_leg(claim, i);
        groups |= ground_groups(ground, claim_is_near(claim, leg.to) ? leg_at(leg.to) : leg);
    }
    return groups;
}
