#include "planner/fleet/kind.h"

#include <utlist.h>

struct Kind {
    Terrain *terrain, *next_terrain;
    size_t users;
    bool inherited_tiles;
    Kinds *kinds;
    Kind *prev, *next, *pool_prev, *pool_next;
};

Kind *kinds_find(const Kinds *kinds, const Profile *profile) {
    Kind *kind = kinds->list;
    while (kind && !profile_equal(&kind->terrain->profile, profile)) {
        kind = kind->next;
    }
    return kind;
}

Status kinds_acquire(Kinds *kinds, Grid *grid, const Profile *profile, size_t most, Kind **kind) {
    Kind *known = kinds_find(kinds, profile);
    if (known) {
        *kind = kind_retain(known);
        return STATUS_OK;
    }
    if (kinds->count >= most) {
        return STATUS_TOO_MANY_KINDS;
    }
    Kind *made = malloc(sizeof *made);
    Terrain *terrain = made ? terrain_new(&kinds->pool->budget, grid, profile) : NULL;
    if (!terrain) {
        free(made);
        return STATUS_NO_MEMORY;
    }
    *made = (Kind){.terrain = terrain, .users = 1, .kinds = kinds};
    DL_APPEND(kinds->list, made);
    DL_APPEND2(kinds->pool->all, made, pool_prev, pool_next);
    kinds->count++;
    *kind = made;
    return STATUS_OK;
}

Kind *kind_retain(Kind *kind) {
    kind->users++;
    return kind;
}

void kind_release(Kind *kind) {
    if (kind && --kind->users == 0) {
        Kinds *kinds = kind->kinds;
        DL_DELETE(kinds->list, kind);
        DL_DELETE2(kinds->pool->all, kind, pool_prev, pool_next);
        kinds->count--;
        terrain_release(kind->terrain);
        free(kind);
    }
}

Terrain *kind_terrain(const Kind *kind) {
    return kind->terrain;
}

double kinds_widest_radius(const Kinds *kinds) {
    double widest = 0;
    for (const Kind *kind = kinds->list; kind; kind = kind->next) {
        widest = fmax(widest, kind->terrain->profile.radius);
    }
    return widest;
}

bool kinds_prepare(Kinds *kinds, const GridUpdate *update) {
    bool whole = true;
    for (Kind *kind = kinds->list; whole && kind; kind = kind->next) {
        kind->next_terrain = terrain_after(kind->terrain, update);
        whole = kind->next_terrain != NULL;
    }
    return whole;
}

void kinds_conclude(Kinds *kinds, bool takes_effect) {
    for (Kind *kind = kinds->list; kind; kind = kind->next) {
        terrain_release(takes_effect ? kind->terrain : kind->next_terrain);
        kind->terrain = takes_effect ? kind->next_terrain : kind->terrain;
        kind->next_terrain = NULL;
        kind->inherited_tiles |= takes_effect;
    }
}

void kind_pool_trim(KindPool *pool, size_t most_bytes) {
    for (Kind *kind = pool->all; kind && budget_reserved(&pool->budget) > most_bytes; kind = kind->pool_next) {
        Terrain *old = kind->terrain;
        Terrain *blank =
            kind->inherited_tiles || old->derived ? terrain_new(&pool->budget, old->grid, &old->profile) : NULL;
        if (blank) {
            kind->terrain = blank;
            kind->inherited_tiles = false;
            terrain_release(old);
        }
    }
}
