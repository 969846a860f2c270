#include "planner/fleet/kind.h"

#include <utlist.h>

/* A survey begins once a kind has had a search for so many cells. After some multiple of those, searches rely on it,
 * and wait if it is not done: a reroute much later than a first plan. Counting them, and not looking whether it is
 * done, keeps the choice between equal routes apart from the clock. */
enum { CELLS_PER_SEARCH = 32768, LEAST_SEARCHES = 8, FIRST_PLAN_MULTIPLE = 2, REROUTE_MULTIPLE = 32 };

/* Terrains and atlases together get a quarter of the memory, and atlases at most half of that. */
enum { CACHE_SHARE = 4 };

struct Kind {
    Terrain *terrain, *next_terrain;
    Atlas *atlas;
    uint64_t searches; /* since it last lost its atlas */
    size_t users;
    bool inherited_tiles, relies_on_atlas;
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

static size_t atlas_bytes(const Grid *grid) {
    return rect_cells(grid_bounds(grid)) * sizeof(LandmarkDistances);
}

static void drop_atlas(Kind *kind) {
    kind->kinds->pool->atlas_bytes -= kind->atlas ? atlas_bytes(kind->atlas->walls) : 0;
    atlas_release(kind->atlas);
    kind->atlas = NULL;
    kind->searches = 0;
    kind->relies_on_atlas = false;
}

void kinds_drop_spare(Kinds *kinds) {
    Kind *kind = kinds->spare;
    if (kind) {
        DL_DELETE(kinds->list, kind);
        DL_DELETE2(kinds->pool->all, kind, pool_prev, pool_next);
        drop_atlas(kind);
        terrain_release(kind->terrain);
        free(kind);
        kinds->spare = NULL;
    }
}

Status kinds_acquire(Kinds *kinds, Grid *grid, const Profile *profile, size_t most, Kind **kind) {
    Kind *known = kinds_find(kinds, profile);
    if ((!known || known == kinds->spare) && kinds->count >= most) {
        return STATUS_TOO_MANY_KINDS;
    }
    if (known) {
        kinds->count += known == kinds->spare;
        kinds->spare = known == kinds->spare ? NULL : kinds->spare;
        *kind = kind_retain(known);
        return STATUS_OK;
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
        kinds_drop_spare(kind->kinds);
        kind->kinds->spare = kind;
        kind->kinds->count--;
    }
}

Terrain *kind_terrain(const Kind *kind) {
    return kind->terrain;
}

static uint64_t cells_of(const Kind *kind) {
    return rect_cells(grid_bounds(kind->terrain->grid));
}

static uint64_t searches_before_survey(const Kind *kind) {
    return LEAST_SEARCHES + cells_of(kind) / CELLS_PER_SEARCH;
}

Atlas *kind_atlas(const Kind *kind) {
    return kind->relies_on_atlas ? kind->atlas : NULL;
}

/* A survey begins by copying the walls, and each of its floods by clearing a word for each cell. */
enum { CELLS_PER_SETUP_WORK = 8 };

typedef struct {
    Job job;
    Atlas *atlas;
    KindPool *pool;
} SurveyJob;

/* It is given up once nobody else holds the atlas. */
static bool run_survey(Job *job, int64_t *work) {
    Atlas *atlas = CONTAINER_OF(job, SurveyJob, job)->atlas;
    return !refcount_is_shared(&atlas->refs) || atlas_survey(atlas, work) != SEARCH_PAUSED;
}

static bool survey_may_resume(Job *job) {
    (void)job;
    return true;
}

static void finish_survey(Job *job) {
    SurveyJob *survey = CONTAINER_OF(job, SurveyJob, job);
    while (survey->pool->parked.head) {
        job_queue_push(survey->pool->jobs, job_queue_pop(&survey->pool->parked));
    }
    atlas_release(survey->atlas);
    free(survey);
}

void kind_count_search(Kind *kind, bool is_first_plan) {
    KindPool *pool = kind->kinds->pool;
    const Terrain *terrain = kind->terrain;
    kind->relies_on_atlas |=
        kind->searches >= searches_before_survey(kind) * (is_first_plan ? FIRST_PLAN_MULTIPLE : REROUTE_MULTIPLE);
    if (kind->searches++ != searches_before_survey(kind) || cells_of(kind) > ATLAS_MAX_CELLS ||
        terrain_frame(terrain)->graph ||
        pool->atlas_bytes + atlas_bytes(terrain->grid) > pool->whole->limit_bytes / CACHE_SHARE / 2) {
        return;
    }
    SurveyJob *survey = malloc(sizeof *survey);
    kind->atlas = survey ? atlas_new(terrain->grid, &terrain->profile, &pool->budget) : NULL;
    if (kind->atlas) {
        *survey = (SurveyJob){{.run = run_survey,
                               .may_resume = survey_may_resume,
                               .finish = finish_survey,
                               .unsliced_work = (int64_t)cells_of(kind) / CELLS_PER_SETUP_WORK},
                              atlas_retain(kind->atlas),
                              pool};
        kind->atlas->serial = ++pool->atlases_made;
        pool->atlas_bytes += atlas_bytes(terrain->grid);
        job_queue_push(pool->jobs, &survey->job);
    } else {
        free(survey);
    }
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
        const Grid *before = kind->terrain->grid;
        const Grid *after = takes_effect ? kind->next_terrain->grid : before;
        if ((after->frame != before->frame || after->layers[GRID_LAYOUT] != before->layers[GRID_LAYOUT]) &&
            !atlas_fits(kind->atlas, after)) {
            drop_atlas(kind);
        }
        terrain_release(takes_effect ? kind->terrain : kind->next_terrain);
        kind->terrain = takes_effect ? kind->next_terrain : kind->terrain;
        kind->next_terrain = NULL;
        kind->inherited_tiles |= takes_effect;
    }
}

void kind_pool_trim(KindPool *pool) {
    const size_t most_bytes = pool->whole->limit_bytes / CACHE_SHARE;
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
