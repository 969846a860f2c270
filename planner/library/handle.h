/* What a caller holds: a site with a host of its own. */
#pragma once

#include "planner/library/argument.h"
#include "planner/site/site.h"

struct FleetpathMap {
    Host host;
    Site *site;
};

/* Returns a grid with its layers written, or NULL with an error. */
typedef Grid *GridBuilder(const void *source, Budget *budget, FleetpathError *error);

FleetpathMap *handle_new(GridBuilder *build, const void *source, size_t memory_bytes, FleetpathError *error);

/* An empty grid that takes over the frame, which may be NULL. NULL with an error. */
Grid *grid_taking_frame(Budget *budget, Frame *frame, FleetpathError *error);

static inline const Frame *handle_frame(const FleetpathMap *map) {
    return site_map(map->site)->grid->frame;
}
