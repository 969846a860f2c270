#include "tests/unit/simulation/claim.h"

void claim_reset(Claim *claim, Location at, bool is_adrift) {
    claim->at = at;
    claim->places.count = 0;
    locations_add(&claim->places, at);
    claim->released = 1;
    claim->is_adrift = claim->is_loose = is_adrift;
}

/* The place that the position is on or after. It is never beyond the last node that a pose names. */
static size_t find_last_passed(const Locations *places, Location at, double *gap) {
    size_t end = at.node == NO_NODE ? places->count : 1;
    for (size_t i = 1; i < places->count; i++) {
        end = at.node != NO_NODE && places->items[i].node == at.node ? i + 1 : end;
    }
    size_t passed = 0;
    *gap = INFINITY;
    for (size_t i = 0; i < end; i++) {
        const Leg leg = {places->items[i], places->items[i + 1 < places->count ? i + 1 : i]};
        const double distance = leg_gap(leg_at(at), leg);
        if (distance <= *gap + 1e-9) {
            *gap = distance;
            passed = i;
        }
    }
    return passed;
}

bool claim_advance(Claim *claim, Location at) {
    double gap = 0;
    const size_t passed = find_last_passed(&claim->places, at, &gap);
    if (gap > claim->tolerance + LOCATION_EPSILON) {
        return false;
    }
    locations_drop_first(&claim->places, passed);
    claim->released = claim->released > passed ? claim->released - passed : 1;
    claim->at = at;
    claim->is_adrift &= !passed;
    claim->is_loose = claim->is_adrift || gap > LOCATION_EPSILON ||
                      (claim->places.count > 1 && claim_is_near(claim, claim->places.items[1]));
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
