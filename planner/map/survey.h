/* Replaces a map's layout with an upload's, and keeps what was said about the site. Pure, like an edit. */
#pragma once

#include "planner/map/update.h"

typedef struct {
    Grid *grid;
    bool brings_keepout, brings_speeds; /* otherwise the map keeps its own mask */
    bool same_frame;                    /* the cells may be others, but the metres are the same */
} Survey;

/* If the new grid's frame is another object than the base's, the update tells no differences. */
Status grid_replace(const Grid *base, const Survey *survey, GridUpdate *update, Fault *fault);
