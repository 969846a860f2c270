/* Where vehicles of one kind can work: the places that they can drive both to and from, as the daemon's matrix says. */
#pragma once

#include "planner/sampling/chance.h"
#include "scripts/simulator/chart.h"

typedef struct {
    json_t *vehicle; /* as a session takes it */
    double radius;
    Locations places; /* in a random order; on a large map, a sample */
} Range;

/* Takes over `vehicle`. Free the range even if this fails. */
bool range_survey(Range *range, Channel *channel, const Chart *chart, json_t *vehicle, Chance *chance);
void range_free(Range *range);

static inline Location range_draw(const Range *range, Chance *chance) {
    return range->places.items[chance_below(chance, range->places.count)];
}
