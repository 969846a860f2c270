/* The blocks that one source has set, each with its end. A cell is blocked while any source blocks it. */
#pragma once

#include "planner/map/grid.h"

/* The blocks of a source that end at one time. A term without cells is free. */
typedef struct {
    int64_t expires_ms; /* 0 is never */
    uint64_t cells;
} Term;

typedef struct {
    Entry entry;  /* its name is empty for blocks that have an end but no source */
    Layer *layer; /* 1 for the first term, and so on */
    Term *terms;
    size_t term_count, term_capacity;
    bool edited;
} Source;

/* A private copy of the grid's source of that name, or a new one. NULL without memory. */
Source *source_draft(const Grid *grid, const Id *name);

/* The value that marks blocks which end then. With very many terms it may end 1% of the way from `now_ms` later.
 * 0 without memory. */
uint16_t source_term(Source *draft, int64_t now_ms, int64_t expires_ms);

/* Gives a cell a term, or lifts its block with 0, and keeps the grid's count of blocks. False without memory. */
bool source_mark(Source *draft, Grid *grid, Cell cell, uint16_t term);

/* Puts the draft on the grid if it is `whole` and differs, and releases it. It may be NULL. */
Status source_commit(Source *draft, Grid *grid, bool whole);

/* Lifts every source's blocks that end by `now_ms`. */
Status sources_expire(Grid *grid, int64_t now_ms);

/* Makes the sources forget the cells whose count of blocks has been set to 0 since `base`. */
Status sources_forget_cleared(Grid *grid, const Grid *base);

static inline const Source *grid_source_at(const Grid *grid, size_t index) {
    return (const Source *)grid->rosters[ROSTER_SOURCES]->entries[index];
}
