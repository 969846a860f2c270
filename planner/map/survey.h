/* Replaces a map's layout with an upload's, and keeps what was said about the site. Pure, like an edit. */
#pragma once

#include "planner/map/update.h"

typedef struct {
    Grid *grid;
    bool brings_keepout, brings_speeds; /* otherwise the map keeps its own mask */
    bool same_frame;                    /* the cells may be others, but the metres are the same */
} Survey;

/* Whether what a map of that frame holds is moved over to other cells: by its metres, or between graphs by name. */
static inline bool survey_carries(const Survey *survey, const Frame *old) {
    const bool brings_graph = survey->grid->frame->graph != NULL;
    return brings_graph == (old->graph != NULL) && (brings_graph || survey->same_frame);
}

/* If the new grid's frame is another object than the base's, the update tells no differences. */
Status grid_replace(const Grid *base, const Survey *survey, GridUpdate *update, Fault *fault);
