/* A list of roots or targets that is written again and again, and notices when it comes out differently. */
#pragma once

#include "planner/array.h"
#include "planner/search/search.h"

/* Zero is empty. */
typedef struct {
    Terminal *items;
    size_t count, former_count, capacity;
    bool differs, failed; /* the second: memory ran out */
} TerminalList;

static inline void terminals_restart(TerminalList *list) {
    list->former_count = list->count;
    list->count = 0;
    list->failed = false;
}

static inline void terminals_add(TerminalList *list, Terminal terminal) {
    Terminal *items = array_grow(list->items, list->count, &list->capacity, sizeof terminal);
    list->failed |= !items;
    if (items) {
        Terminal *slot = &items[list->count++];
        list->differs |=
            list->count > list->former_count || slot->node != terminal.node || slot->entry != terminal.entry;
        list->items = items;
        *slot = terminal;
    }
}

/* Whether it differs from the list at the last call. */
static inline bool terminals_settle(TerminalList *list) {
    const bool differs = list->differs || list->count != list->former_count;
    list->differs = false;
    list->former_count = list->count;
    return differs;
}
