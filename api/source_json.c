#include "api/source_json.h"

#include "api/delta_json.h"
#include "api/runs.h"

typedef struct {
    int64_t expires_ms;
    uint16_t term; /* 0 until a cell has it */
} Life;

typedef struct {
    Grid *grid;
    Source *draft;
    Life *lives;
} Loader;

static bool mark_cell(void *context, Cell cell, uint16_t value) {
    const Loader *loader = context;
    Life *life = &loader->lives[value - 1];
    life->term = life->term ? life->term : source_term(loader->draft, life->expires_ms, life->expires_ms);
    return life->term && source_mark(loader->draft, loader->grid, cell, life->term);
}

static bool read_lives(const Field *list, size_t count, int64_t now_ms, Life *lives) {
    for (size_t i = 0; i < count; i++) {
        const Field ttl = field_item(list, i);
        int64_t life_ms = 0;
        if (!field_life(&ttl, &life_ms)) {
            return false;
        }
        lives[i].expires_ms = life_ms ? now_ms + life_ms : 0;
    }
    return true;
}

bool source_load(const Field *object, const Id *name, int64_t now_ms, Grid *grid) {
    const Field ttls = field_member(object, "ttls_s");
    const Field cells = field_member(object, "cells");
    size_t count = 0;
    if (!field_object(object, "source, ttls_s, cells") || !field_array(&ttls, &count) ||
        !field_expect(&ttls, count <= UINT16_MAX, "as an export wrote it")) {
        return false;
    }
    Loader loader = {grid, source_draft(grid, name), calloc(count + 1, sizeof(Life))};
    const RunReader reader = {grid->frame, grid_bounds(grid), 1, (uint16_t)count, mark_cell, &loader};
    const bool whole = loader.draft && loader.lives
                           ? read_lives(&ttls, count, now_ms, loader.lives) && runs_read(&cells, &reader)
                           : problem_no_memory(object->problem);
    free(loader.lives);
    return source_commit(loader.draft, grid, whole) == STATUS_OK || (whole && problem_no_memory(object->problem));
}

void source_write(Buffer *out, const Source *source, const Grid *grid, int64_t now_ms) {
    buffer_add_text(out, ",\"ttls_s\":[");
    for (size_t i = 0; i < source->term_count; i++) {
        const Term *term = &source->terms[i];
        buffer_add(out, ",", i > 0);
        if (term->cells && term->expires_ms) {
            life_write(out, term->expires_ms - now_ms);
        } else {
            buffer_add_text(out, "null");
        }
    }
    buffer_add_text(out, "],\"cells\":");
    runs_write(out, source->layer, UINT16_MAX, grid_bounds(grid));
}
