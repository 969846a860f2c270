/* Lower bounds on a grid's distances, from those to a few far cells (Goldberg and Harrelson, 2005). They know only the
 * walls and one kind of vehicle, so they hold whatever is blocked or made dearer, and until a wall goes. */
#pragma once

#include "planner/search/flood.h"

enum { ATLAS_MAX_CELLS = 1 << 21, ATLAS_LANDMARKS = 8 };

/* In units of which a straight step has STEP_STRAIGHT, so that they are exact. INT32_MAX is that or more. */
typedef struct {
    int32_t to[ATLAS_LANDMARKS];
} LandmarkDistances;

/* Any thread may survey it, and it is immutable once that is done. */
struct Atlas {
    Refcount refs;
    uint64_t serial; /* tells it from the earlier ones of its owner, who sets it; not 0 */
    Grid *walls;
    Profile profile;
    Budget *budget;
    LandmarkDistances *distances; /* row by row */
    struct AtlasSurvey *survey;
    atomic_bool is_in_hand;
    _Atomic(SearchResult) state;
};

/* NULL without memory. */
Atlas *atlas_new(const Grid *grid, const Profile *profile, Budget *budget);

/* Both take NULL. */
Atlas *atlas_retain(Atlas *atlas);
void atlas_release(Atlas *atlas);

/* As search_run, and SEARCH_FOUND when it is done. While another thread is at it, this one only uses up its work. */
SearchResult atlas_survey(Atlas *atlas, int64_t *work);

/* Makes a space's estimate use a surveyed atlas too. */
void atlas_guide(const Atlas *atlas, GridSpace *space);

/* Whether its bounds hold on a grid. False for NULL. */
bool atlas_fits(const Atlas *atlas, const Grid *grid);

static inline const LandmarkDistances *atlas_distances(const Atlas *atlas, Cell cell) {
    return &atlas->distances[(size_t)cell.y * (size_t)atlas->walls->width + (size_t)cell.x];
}

static inline Cost atlas_bound(const Atlas *atlas, Cell a, Cell b) {
    const LandmarkDistances *from = atlas_distances(atlas, a);
    const LandmarkDistances *to = atlas_distances(atlas, b);
    int32_t most = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < ATLAS_LANDMARKS; i++) {
        most = max_i32(most, abs(from->to[i] - to->to[i]));
    }
    return (Cost)most * 2 * WEIGHT_PLAIN;
}

/* The better of that and the distance on open floor. The space may have no atlas. */
static inline Cost atlas_estimate(const GridSpace *space, Cell a, Cell b) {
    const Frame *frame = terrain_frame(space->terrain);
    const Cost open =
        frame->floor_count > 1 ? frame_estimate(frame, a, b, space->moves) : cost_on_open_floor(a, b, space->moves);
    const Cost surveyed = space->atlas ? atlas_bound(space->atlas, a, b) : 0;
    return surveyed > open ? surveyed : open;
}
