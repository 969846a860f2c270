/* What a vehicle is to do at its goal. Immutable, and shared. */
#pragma once

#include "planner/id.h"
#include "planner/refcount.h"

#include <stdlib.h>

typedef struct {
    Refcount refs;
    Id action;
    char parameters[]; /* the protocol's text, which the planner only keeps */
} Errand;

/* NULL without memory. */
static inline Errand *errand_new(const Id *action, const char *parameters, size_t size) {
    Errand *errand = calloc(1, sizeof *errand + size + 1);
    if (errand) {
        atomic_init(&errand->refs, 1);
        errand->action = *action;
        memcpy(errand->parameters, parameters, size);
    }
    return errand;
}

static inline Errand *errand_retain(Errand *errand) {
    if (errand) {
        refcount_retain(&errand->refs);
    }
    return errand;
}

static inline void errand_release(Errand *errand) {
    if (errand && refcount_release(&errand->refs)) {
        free(errand);
    }
}

static inline bool errand_equal(const Errand *a, const Errand *b) {
    return a == b || (a && b && id_equal(&a->action, &b->action) && strcmp(a->parameters, b->parameters) == 0);
}
