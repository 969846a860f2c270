#include "planner/search/atlas.h"

enum { UNITS_PER_STEP = 1000 };

static const Atlas *atlas_of(const Space *plain) {
    return (const Atlas *)plain;
}

/* A delta may take an uploaded cost away. */
static uint32_t plain_edges(const Space *plain, Node node, EdgeSide side, Edge *edges) {
    const Space *floor = &atlas_of(plain)->floor.space;
    const uint32_t count = floor->edges(floor, node, side, edges);
    for (uint32_t i = 0; i < count; i++) {
        edges[i].cost =
            edges[i].heading < HEADING_COUNT ? cost_of_step(edges[i].heading, 2 * WEIGHT_PLAIN) : edges[i].cost;
    }
    return count;
}

static bool is_floor(const Space *plain, Node node) {
    const Atlas *atlas = atlas_of(plain);
    const Grid *grid = atlas->bare->grid;
    const Cell cell = atlas->floor.space.place(&atlas->floor.space, node);
    return rect_contains(grid_bounds(grid), cell) && rect_contains(frame_floor_around(grid->frame, cell), cell) &&
           !(layer_at(grid->layers[GRID_LAYOUT], cell) & (LAYOUT_WALL | LAYOUT_UNKNOWN));
}

Atlas *atlas_new(const Grid *grid, Budget *budget) {
    Atlas *atlas = calloc(1, sizeof *atlas);
    Grid *walls = atlas ? grid_new(grid_budget(grid), grid->frame) : NULL;
    if (!walls) {
        free(atlas);
        return NULL;
    }
    layer_release(walls->layers[GRID_LAYOUT]);
    walls->layers[GRID_LAYOUT] = layer_retain(grid->layers[GRID_LAYOUT]);
    atomic_init(&atlas->refs, 1);
    atlas->bare = terrain_new(budget, walls, &(Profile){.unknown_weight = WEIGHT_PLAIN});
    grid_release(walls);
    if (atlas->bare) {
        atlas->floor = grid_space(atlas->bare, HEADING_COUNT, 0);
        atlas->plain = atlas->floor.space;
        atlas->plain.edges = plain_edges;
        Potentials *potentials =
            budget_allocate(grid_budget(grid), ((size_t)atlas->plain.last_node + 1) * sizeof(Potentials));
        atlas->survey =
            (LandmarkSurvey){&atlas->plain, is_floor, COST_UNIT / UNITS_PER_STEP, potentials, .search = NULL};
    }
    if (!atlas->survey.potentials) {
        atlas_release(atlas);
        return NULL;
    }
    return atlas;
}

Atlas *atlas_retain(Atlas *atlas) {
    if (atlas) {
        refcount_retain(&atlas->refs);
    }
    return atlas;
}

void atlas_release(Atlas *atlas) {
    if (atlas && refcount_release(&atlas->refs)) {
        search_free(atlas->survey.search);
        budget_free(atlas->survey.potentials);
        terrain_release(atlas->bare);
        free(atlas);
    }
}
