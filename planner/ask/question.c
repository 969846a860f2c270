#include "planner/ask/question.h"

/* Nothing trims a terrain on the shelf, so only a small one is kept. */
enum { MOST_SHELVED_TILES = 4096 };

Terrain *inquiry_terrain(const Inquiry *inquiry, const Vehicle *vehicle) {
    Fleet *fleet = inquiry->fleet;
    const Profile profile = vehicle_profile(vehicle);
    const Kind *kind = kinds_find(&fleet->kinds, &profile);
    Terrain *shelved = inquiry->shelf->terrain;
    if (kind || (shelved && profile_equal(&shelved->profile, &profile))) {
        return terrain_retain(kind ? kind_terrain(kind) : shelved);
    }
    return terrain_new(&fleet->kinds.pool->budget, fleet->map->grid, &profile);
}

void inquiry_shelve(const Inquiry *inquiry, Terrain *terrain, Atlas *atlas) {
    Shelf *shelf = inquiry->shelf;
    const Grid *grid = inquiry->fleet->map->grid;
    if (terrain && terrain->grid == grid && !kinds_find(&inquiry->fleet->kinds, &terrain->profile)) {
        terrain_release(shelf->terrain);
        shelf->terrain = terrain->derived <= MOST_SHELVED_TILES ? terrain_retain(terrain) : NULL;
    }
    if (atlas_fits(atlas, grid) && !shelf->atlas) {
        shelf->atlas = atlas_retain(atlas);
    }
}

void shelf_tidy(Shelf *shelf, const Grid *grid) {
    if (shelf->terrain && shelf->terrain->grid != grid) {
        terrain_release(shelf->terrain);
        shelf->terrain = NULL;
    }
    if (!grid || !atlas_fits(shelf->atlas, grid)) {
        atlas_release(shelf->atlas);
        shelf->atlas = NULL;
    }
}

void findings_free(Findings *findings) {
    if (findings) {
        route_free(&findings->route);
        budget_free(findings->costs);
        free(findings);
    }
}
