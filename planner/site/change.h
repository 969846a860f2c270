/* One change of a site's map: worked out beside the map, and then put in its place. */
#pragma once

#include "planner/site/state.h"

/* About how long change_prepare will take, in a search's units. */
uint64_t change_work(const Command *command, const Grid *grid);

/* On any thread: makes effects->update from effects->grid. */
Status change_prepare(Effects *effects);

/* Unless the fleet stands against it, makes the update the site's map, or that of effects->rehearsal in a dry run. */
Status change_settle(Site *site, Effects *effects);
