/* Landmarks for a grid. They know only its walls, so they hold for every vehicle, and until a wall changes. */
#pragma once

#include "planner/search/grid_space.h"
#include "planner/search/landmarks.h"

/* A way then has fewer edges than a landmark survey allows. */
enum { ATLAS_MAX_CELLS = 1 << 21 };

/* Immutable once surveyed. Until then it has one owner. */
typedef struct {
    Space plain; /* the floor with no costs; first, so that it leads to the atlas */
    Refcount refs;
    Terrain *bare;
    GridSpace floor;
    LandmarkSurvey survey; /* run it to its end */
} Atlas;

/* `budget` is for its terrain. NULL without memory. */
Atlas *atlas_new(const Grid *grid, Budget *budget);

Atlas *atlas_retain(Atlas *atlas);
void atlas_release(Atlas *atlas);

static inline bool atlas_is_surveyed(const Atlas *atlas) {
    return atlas && atlas->survey.columns == GRAPH_POTENTIALS;
}

static inline bool atlas_fits(const Atlas *atlas, const Grid *grid) {
    const Grid *own = atlas ? atlas->bare->grid : NULL;
    return own && own->frame == grid->frame && own->layers[GRID_LAYOUT] == grid->layers[GRID_LAYOUT];
}

/* Nodes are those of a grid space without headings. */
static inline Cost atlas_bound(const Atlas *atlas, Node from, Node to) {
    return potentials_gap(&atlas->survey.potentials[from], &atlas->survey.potentials[to]) * atlas->survey.unit;
}
