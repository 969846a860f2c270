/* What each aisle costs on one terrain, as far as any thread has worked that out. The next version takes over all that
 * its change leaves alone. */
#pragma once

#include "planner/map/update.h"

enum { TOLL_SHEET_SIZE = 256 };

typedef struct {
    Refcount refs;
    _Atomic(Cost) of[TOLL_SHEET_SIZE];
} TollSheet;

typedef struct {
    Budget *budget;
    size_t sheet_count;
    _Atomic(TollSheet *) sheets[]; /* NULL until a toll of it is known */
} Tolls;

/* With none known. NULL without memory. */
Tolls *tolls_new(Budget *budget, const Graph *graph);

/* For new ones that are not shared yet, on the same graph. */
void tolls_inherit(Tolls *tolls, const Tolls *before, const GridUpdate *update);

void tolls_free(Tolls *tolls);

/* Does nothing without memory. */
void tolls_note(Tolls *tolls, uint32_t aisle, Cost toll);

/* 0 if it is not known. */
static inline Cost tolls_find(const Tolls *tolls, uint32_t aisle) {
    const TollSheet *sheet = atomic_load_explicit(&tolls->sheets[aisle / TOLL_SHEET_SIZE], memory_order_acquire);
    return sheet ? atomic_load_explicit(&sheet->of[aisle % TOLL_SHEET_SIZE], memory_order_relaxed) : 0;
}
