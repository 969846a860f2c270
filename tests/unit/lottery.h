/* Random layouts, places, shapes, zones and vehicles. */
#pragma once

#include "tests/support/world.h"

/* From 0 up to 1. */
double roll_share(Dice *dice);

Layout roll_layout(Dice *dice);
Grid *grid_of_layout(Budget *budget, const Layout *layout);

/* One that covers all of `old`: with the same cells, or else with another size, origin, resolution and yaw. */
Layout roll_survey(Dice *dice, const Layout *old, bool aligned, bool with_masks);

Spot roll_spot(Dice *dice, const Layout *layout);

/* A cell; or in metres its centre or any point of it, sometimes with a yaw. */
Place roll_place(Dice *dice, const Layout *layout, Spot spot, bool in_metres);

/* A shape within `reach` cells of a spot. It points at `places`, which has room for WORLD_PLACES. */
Where roll_where(Dice *dice, const Layout *layout, Spot near, int32_t reach, Place *places);

ZoneRules roll_rules(Dice *dice);
Vehicle roll_vehicle(Dice *dice, double resolution);
