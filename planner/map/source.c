#include "planner/map/source.h"

#include "planner/array.h"

/* Beyond this many terms, ends are rounded up, so that each length of life adds a bounded number. */
enum { EXACT_TERMS = 256, ROUNDED_SHARE = 128 };

static void destroy(Entry *entry) {
    Source *source = (Source *)entry;
    layer_release(source->layer);
    free(source->terms);
    free(source);
}

static bool add_term(Source *source, Term term) {
    Term *terms = array_grow(source->terms, source->term_count, &source->term_capacity, sizeof *terms);
    if (terms) {
        source->terms = terms;
        terms[source->term_count++] = term;
    }
    return terms != NULL;
}

Source *source_draft(const Grid *grid, const Id *name) {
    const Source *old = (const Source *)roster_find(grid->rosters[ROSTER_SOURCES], name);
    Source *draft = calloc(1, sizeof *draft);
    if (!draft) {
        return NULL;
    }
    entry_init(&draft->entry, name, destroy);
    draft->layer = old ? layer_retain(old->layer) : layer_new(grid_budget(grid), grid->width, grid->height);
    bool whole = draft->layer != NULL;
    for (size_t i = 0; whole && old && i < old->term_count; i++) {
        whole = add_term(draft, old->terms[i]);
    }
    if (!whole) {
        entry_release(&draft->entry);
        return NULL;
    }
    return draft;
}

static int64_t rounded_end(int64_t now_ms, int64_t expires_ms) {
    int64_t unit_ms = 1;
    while (2 * unit_ms * ROUNDED_SHARE <= expires_ms - now_ms) {
        unit_ms *= 2;
    }
    return (expires_ms + unit_ms - 1) / unit_ms * unit_ms;
}

uint16_t source_term(Source *draft, int64_t now_ms, int64_t expires_ms) {
    size_t free_at = draft->term_count;
    size_t live = 0;
    for (size_t i = draft->term_count; i-- > 0;) {
        live += draft->terms[i].cells > 0;
        free_at = draft->terms[i].cells ? free_at : i;
    }
    expires_ms = live < EXACT_TERMS ? expires_ms : rounded_end(now_ms, expires_ms);
    for (size_t i = 0; i < draft->term_count; i++) {
        if (draft->terms[i].cells && draft->terms[i].expires_ms == expires_ms) {
            return (uint16_t)(i + 1);
        }
    }
    if (free_at == UINT16_MAX || (free_at == draft->term_count && !add_term(draft, (Term){0, 0}))) {
        return 0;
    }
    draft->terms[free_at].expires_ms = expires_ms;
    return (uint16_t)(free_at + 1);
}

static bool set_term(Source *draft, Cell cell, uint16_t old, uint16_t term) {
    if (old) {
        draft->terms[old - 1].cells--;
    }
    if (term) {
        draft->terms[term - 1].cells++;
    }
    draft->edited = true;
    return layer_set(&draft->layer, cell, term);
}

bool source_mark(Source *draft, Grid *grid, Cell cell, uint16_t term) {
    const uint16_t old = layer_at(draft->layer, cell);
    const int32_t more = ((term != 0) - (old != 0)) * BLOCK_OF_SOURCE;
    Layer **blocks = &grid->layers[GRID_BLOCKS];
    return old == term || (set_term(draft, cell, old, term) &&
                           (!more || layer_set(blocks, cell, (uint16_t)(layer_at(*blocks, cell) + more))));
}

static Status put_draft(Source *draft, Grid *grid) {
    for (TileIndex index = {0, 0}; layer_next_tile(draft->layer, &index); index.column++) {
        layer_tidy_tile(draft->layer, index);
    }
    while (draft->term_count && !draft->terms[draft->term_count - 1].cells) {
        draft->term_count--;
    }
    Entry *entry = &draft->entry;
    for (size_t i = 0; i < draft->term_count; i++) {
        entry->expires_ms = expiry_first(entry->expires_ms, draft->terms[i].cells ? draft->terms[i].expires_ms : 0);
    }
    if (draft->term_count &&
        !entry_charge(entry, grid_budget(grid), sizeof *draft + draft->term_capacity * sizeof(Term))) {
        return STATUS_NO_MEMORY;
    }
    return grid_put(grid, ROSTER_SOURCES, &entry->name, draft->term_count ? entry : NULL);
}

Status source_commit(Source *draft, Grid *grid, bool whole) {
    const Status status = !whole ? STATUS_NO_MEMORY : draft && draft->edited ? put_draft(draft, grid) : STATUS_OK;
    entry_release(draft ? &draft->entry : NULL);
    return status;
}

/* Which blocks go: with a base, those that the grid no longer counts; otherwise those that have ended. */
typedef struct {
    const Grid *base;
    int64_t now_ms;
} Sweep;

static bool sweep_cell(Source *draft, Grid *grid, Cell cell, const Sweep *sweep) {
    const uint16_t term = layer_at(draft->layer, cell);
    if (!term) {
        return true;
    }
    if (sweep->base) {
        return layer_at(grid->layers[GRID_BLOCKS], cell) || set_term(draft, cell, term, 0);
    }
    const int64_t expires_ms = draft->terms[term - 1].expires_ms;
    return !expires_ms || expires_ms > sweep->now_ms || source_mark(draft, grid, cell, 0);
}

static Status sweep_source(const Source *source, Grid *grid, const Sweep *sweep) {
    Source *draft = source_draft(grid, &source->entry.name);
    bool whole = draft != NULL;
    for (TileIndex index = {0, 0}; whole && layer_next_tile(source->layer, &index); index.column++) {
        const bool untouched = sweep->base && layer_tile(sweep->base->layers[GRID_BLOCKS], index) ==
                                                  layer_tile(grid->layers[GRID_BLOCKS], index);
        for (int32_t offset = 0; whole && !untouched && offset < TILE_CELLS; offset++) {
            whole = sweep_cell(draft, grid, tile_cell(index, offset), sweep);
        }
    }
    return source_commit(draft, grid, whole);
}

/* Backwards, since a source that ends empty leaves the roster. */
static Status sweep_sources(Grid *grid, Sweep sweep) {
    Status status = STATUS_OK;
    for (size_t i = roster_count(grid->rosters[ROSTER_SOURCES]); status == STATUS_OK && i-- > 0;) {
        const Source *source = grid_source_at(grid, i);
        if (sweep.base || (source->entry.expires_ms && source->entry.expires_ms <= sweep.now_ms)) {
            status = sweep_source(source, grid, &sweep);
        }
    }
    return status;
}

Status sources_expire(Grid *grid, int64_t now_ms) {
    return sweep_sources(grid, (Sweep){.now_ms = now_ms});
}

Status sources_forget_cleared(Grid *grid, const Grid *base) {
    return sweep_sources(grid, (Sweep){.base = base});
}
