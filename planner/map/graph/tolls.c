#include "planner/map/graph/tolls.h"

#include "planner/map/graph/aisles.h"

Tolls *tolls_new(Budget *budget, const Graph *graph) {
    const size_t count = graph->aisles.count / TOLL_SHEET_SIZE + 1;
    Tolls *tolls = budget_allocate_zeros(budget, 1, sizeof *tolls + count * sizeof(TollSheet *));
    if (tolls) {
        tolls->budget = budget;
        tolls->sheet_count = count;
    }
    return tolls;
}

/* With the tolls of `model`, if there is one. */
static TollSheet *sheet_new(const Tolls *tolls, const TollSheet *model) {
    TollSheet *sheet = budget_allocate(tolls->budget, sizeof *sheet);
    if (sheet) {
        atomic_init(&sheet->refs, 1);
        for (size_t i = 0; i < TOLL_SHEET_SIZE; i++) {
            atomic_init(&sheet->of[i], model ? atomic_load_explicit(&model->of[i], memory_order_relaxed) : 0);
        }
    }
    return sheet;
}

static void sheet_release(TollSheet *sheet) {
    if (sheet && refcount_release(&sheet->refs)) {
        budget_free(sheet);
    }
}

/* A sheet that two versions share takes tolls from both, so it must be parted first. */
static void forget_aisle(Tolls *tolls, uint32_t aisle) {
    TollSheet *sheet = tolls->sheets[aisle / TOLL_SHEET_SIZE];
    if (sheet && refcount_is_shared(&sheet->refs)) {
        TollSheet *shared = sheet;
        sheet = sheet_new(tolls, shared);
        atomic_init(&tolls->sheets[aisle / TOLL_SHEET_SIZE], sheet);
        sheet_release(shared);
    }
    if (sheet) {
        atomic_init(&sheet->of[aisle % TOLL_SHEET_SIZE], 0);
    }
}

static void forget(Tolls *tolls, const Graph *graph, const Areas *areas) {
    for (ChangedAisles changed = {graph, areas->areas, .area_count = areas->count}; changed_aisles_next(&changed);) {
        forget_aisle(tolls, changed.aisle);
    }
}

void tolls_inherit(Tolls *tolls, const Tolls *before, const GridUpdate *update) {
    for (size_t i = 0; i < tolls->sheet_count; i++) {
        TollSheet *sheet = before->sheets[i];
        atomic_init(&tolls->sheets[i], sheet);
        if (sheet) {
            refcount_retain(&sheet->refs);
        }
    }
    forget(tolls, update->grid->frame->graph, &update->rises);
    forget(tolls, update->grid->frame->graph, &update->falls);
}

void tolls_free(Tolls *tolls) {
    for (size_t i = 0; tolls && i < tolls->sheet_count; i++) {
        sheet_release(tolls->sheets[i]);
    }
    budget_free(tolls);
}

void tolls_note(Tolls *tolls, uint32_t aisle, Cost toll) {
    _Atomic(TollSheet *) *slot = &tolls->sheets[aisle / TOLL_SHEET_SIZE];
    TollSheet *sheet = *slot;
    if (!sheet) {
        TollSheet *fresh = sheet_new(tolls, NULL);
        if (atomic_compare_exchange_strong(slot, &sheet, fresh)) {
            sheet = fresh;
        } else {
            sheet_release(fresh);
        }
    }
    if (sheet) {
        atomic_store_explicit(&sheet->of[aisle % TOLL_SHEET_SIZE], toll, memory_order_relaxed);
    }
}
