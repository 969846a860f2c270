#include "planner/search/atlas.h"

#include "planner/search/landmark_choice.h"

/* The first flood only finds a far cell, and the last takes its place. */
enum { FLOODS = ATLAS_LANDMARKS + 1, CELLS_PER_WORK = 8 };

typedef struct AtlasSurvey {
    Terrain *bare;
    GridSpace floor;
    Flood flood;
    uint32_t floods; /* begun */
    bool is_flooding;
    int32_t row;           /* the next to note after a flood */
    LandmarkChoice choice; /* among the cells, numbered row by row */
} Survey;

/* A delta may take an uploaded cost away, so none is kept. */
static bool copy_walls(const Grid *grid, Layer **walls) {
    const Layer *layout = grid->layers[GRID_LAYOUT];
    for (TileIndex index = {0, 0}; layer_next_tile(layout, &index); index.column++) {
        uint16_t *cells = layer_edit_tile(walls, index);
        if (!cells) {
            return false;
        }
        for (size_t i = 0; i < TILE_CELLS; i++) {
            cells[i] = layer_tile(layout, index)[i] & (LAYOUT_WALL | LAYOUT_UNKNOWN);
        }
    }
    return true;
}

Atlas *atlas_new(const Grid *grid, const Profile *profile, Budget *budget) {
    Atlas *atlas = calloc(1, sizeof *atlas);
    Grid *walls = atlas ? grid_new(budget, grid->frame) : NULL;
    if (!walls) {
        free(atlas);
        return NULL;
    }
    layer_release(walls->layers[GRID_LAYOUT]);
    walls->layers[GRID_LAYOUT] = layer_retain(grid->layers[GRID_LAYOUT]);
    atomic_init(&atlas->refs, 1);
    atlas->serial = UINT64_MAX;
    atlas->walls = walls;
    atlas->profile = *profile;
    atlas->budget = budget;
    return atlas;
}

static void end_survey(Atlas *atlas) {
    if (atlas->survey) {
        flood_free(&atlas->survey->flood);
        terrain_release(atlas->survey->bare);
        free(atlas->survey);
        atlas->survey = NULL;
    }
}

static bool begin_survey(Atlas *atlas) {
    const Grid *walls = atlas->walls;
    Survey *survey = atlas->survey = calloc(1, sizeof *survey);
    Grid *plain = survey ? grid_new(atlas->budget, walls->frame) : NULL;
    if (plain && copy_walls(walls, &plain->layers[GRID_LAYOUT])) {
        Profile profile = atlas->profile;
        profile.unknown_weight = profile.unknown_weight ? WEIGHT_PLAIN : 0;
        survey->bare = terrain_new(atlas->budget, plain, &profile);
    }
    grid_release(plain);
    if (!survey || !survey->bare) {
        return false;
    }
    survey->floor = grid_space(survey->bare, HEADING_COUNT, 0);
    atlas->distances =
        budget_allocate_scattered(atlas->budget, rect_cells(grid_bounds(walls)) * sizeof(LandmarkDistances));
    return atlas->distances != NULL;
}

static void weigh_as_landmark(LandmarkChoice *choice, uint32_t index, const LandmarkDistances *distances) {
    int32_t remoteness = INT32_MAX;
    for (size_t i = 0; i < ATLAS_LANDMARKS; i++) {
        remoteness = min_i32(remoteness, distances->to[i]);
    }
    if (remoteness < INT32_MAX) {
        choice_see_covered(choice, index, remoteness);
    } else {
        choice_see_uncovered(choice, index);
    }
}

static void note_row(Atlas *atlas) {
    Survey *survey = atlas->survey;
    const int32_t width = atlas->walls->width;
    LandmarkDistances *distances = atlas->distances + (size_t)survey->row * (size_t)width;
    for (Cell cell = {0, survey->row++}; cell.x < width; cell.x++, distances++) {
        if (survey->floods) {
            distances->to[(survey->floods - 1) % ATLAS_LANDMARKS] =
                (int32_t)cost_min(flood_cost(&survey->flood, cell) / ((Cost)2 * WEIGHT_PLAIN), INT32_MAX);
        } else {
            for (size_t i = 0; i < ATLAS_LANDMARKS; i++) {
                distances->to[i] = INT32_MAX;
            }
        }
        if (terrain_is_clear(survey->bare, cell)) {
            weigh_as_landmark(&survey->choice, (uint32_t)(distances - atlas->distances), distances);
        }
    }
}

static SearchResult begin_flood(Survey *survey) {
    const int32_t index = (int32_t)choice_landmark(&survey->choice);
    const int32_t width = survey->bare->grid->width;
    survey->choice = (LandmarkChoice){0};
    survey->row = 0;
    survey->is_flooding = true;
    survey->floods++;
    return flood_begin(&survey->flood, &survey->floor, (Cell){index % width, index / width}) ? SEARCH_PAUSED
                                                                                             : SEARCH_NO_MEMORY;
}

static SearchResult survey_on(Atlas *atlas, int64_t *work) {
    Survey *survey = atlas->survey;
    if (survey->is_flooding) {
        const SearchResult result = flood_reach(&survey->flood, &survey->floor, EDGES_OUT, FLOOD_NOWHERE, work);
        survey->is_flooding = result != SEARCH_FOUND;
        return result == SEARCH_FOUND ? SEARCH_PAUSED : result;
    }
    if (survey->row < atlas->walls->height) {
        const unsigned derived = survey->bare->derived;
        note_row(atlas);
        *work -= 1 + atlas->walls->width / CELLS_PER_WORK +
                 (survey->bare->derived - derived) * terrain_tile_work(survey->bare);
        return SEARCH_PAUSED;
    }
    return survey->bare->failures ? SEARCH_NO_MEMORY : survey->floods == FLOODS ? SEARCH_FOUND : begin_flood(survey);
}

SearchResult atlas_survey(Atlas *atlas, int64_t *work) {
    if (atlas->state != SEARCH_PAUSED) {
        return atlas->state;
    }
    if (atomic_exchange(&atlas->is_in_hand, true)) {
        *work = 0;
        return SEARCH_PAUSED;
    }
    SearchResult result = atlas->state;
    if (result == SEARCH_PAUSED && !atlas->survey && !begin_survey(atlas)) {
        result = SEARCH_NO_MEMORY;
    }
    while (result == SEARCH_PAUSED && *work > 0) {
        result = survey_on(atlas, work);
    }
    if (result != SEARCH_PAUSED) {
        end_survey(atlas);
    }
    atlas->state = result;
    atlas->is_in_hand = false;
    return result;
}

static Cost estimate(const Space *base, const Beacon *beacon, EdgeSide side, Node node) {
    (void)side;
    return atlas_estimate((const GridSpace *)base, beacon->place, base->place(base, node));
}

void atlas_guide(const Atlas *atlas, GridSpace *space) {
    space->atlas = atlas;
    space->space.estimate = estimate;
}

bool atlas_fits(const Atlas *atlas, const Grid *grid) {
    if (!atlas || atlas->walls->frame != grid->frame || atlas->state == SEARCH_NO_MEMORY) {
        return false;
    }
    Layer *const *then = &atlas->walls->layers[GRID_LAYOUT];
    Layer *const *now = &grid->layers[GRID_LAYOUT];
    uint16_t gone = 0;
    for (TileIndex index = {0, 0}; *then != *now && !gone && layers_next_difference(then, now, 1, &index);
         index.column++) {
        for (size_t i = 0; i < TILE_CELLS; i++) {
            gone |= layer_tile(*then, index)[i] & ~layer_tile(*now, index)[i] & (LAYOUT_WALL | LAYOUT_UNKNOWN);
        }
    }
    return !gone;
}

Atlas *atlas_retain(Atlas *atlas) {
    if (atlas) {
        refcount_retain(&atlas->refs);
    }
    return atlas;
}

void atlas_release(Atlas *atlas) {
    if (atlas && refcount_release(&atlas->refs)) {
        end_survey(atlas);
        budget_free(atlas->distances);
        grid_release(atlas->walls);
        free(atlas);
    }
}
