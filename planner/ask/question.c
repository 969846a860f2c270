#include "planner/ask/question.h"

/* Nothing trims a terrain that is left over, so only a small one is kept. */
enum { MOST_LEFT_TILES = 4096 };

Terrain *inquiry_terrain(const Inquiry *inquiry, const Vehicle *vehicle) {
    Fleet *fleet = inquiry->fleet;
    const Profile profile = vehicle_profile(vehicle);
    const Kind *kind = kinds_find(&fleet->kinds, &profile);
    Terrain *left = inquiry->leftovers->terrain;
    if (kind || (left && profile_equal(&left->profile, &profile))) {
        return terrain_retain(kind ? kind_terrain(kind) : left);
    }
    return terrain_new(&fleet->kinds.pool->budget, fleet->map->grid, &profile);
}

Atlas *inquiry_atlas(const Inquiry *inquiry, const Profile *profile, bool only_of_fleet) {
    const Kind *kind = kinds_find(&inquiry->fleet->kinds, profile);
    Atlas *own = kind ? kind_atlas(kind) : NULL;
    Atlas *left = inquiry->leftovers->atlas;
    return atlas_retain(own || only_of_fleet || !left || !profile_equal(&left->profile, profile) ? own : left);
}

void inquiry_leave(const Inquiry *inquiry, Terrain *terrain, Atlas *atlas) {
    Leftovers *leftovers = inquiry->leftovers;
    const Grid *grid = inquiry->fleet->map->grid;
    if (terrain && terrain->grid == grid && !kinds_find(&inquiry->fleet->kinds, &terrain->profile)) {
        terrain_release(leftovers->terrain);
        leftovers->terrain = terrain->derived <= MOST_LEFT_TILES ? terrain_retain(terrain) : NULL;
    }
    if (atlas_fits(atlas, grid)) {
        atlas_release(leftovers->atlas);
        leftovers->atlas = atlas_retain(atlas);
    }
}

void leftovers_tidy(Leftovers *leftovers, const Grid *grid) {
    if (leftovers->terrain && leftovers->terrain->grid != grid) {
        terrain_release(leftovers->terrain);
        leftovers->terrain = NULL;
    }
    if (!grid || !atlas_fits(leftovers->atlas, grid)) {
        atlas_release(leftovers->atlas);
        leftovers->atlas = NULL;
    }
}

void findings_free(Findings *findings) {
    if (findings) {
        route_free(&findings->route);
        recording_release(findings->recording);
        budget_free(findings->costs);
        free(findings);
    }
}
