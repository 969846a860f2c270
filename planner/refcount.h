#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Counts the owners of an immutable object, which may be on different threads. */
typedef atomic_uint Refcount;

static inline void refcount_retain(Refcount *refs) {
    atomic_fetch_add_explicit(refs, 1, memory_order_relaxed);
}

/* True for the last owner, who frees the object. */
static inline bool refcount_release(Refcount *refs) {
    return atomic_fetch_sub_explicit(refs, 1, memory_order_acq_rel) == 1;
}

static inline bool refcount_is_shared(const Refcount *refs) {
    return atomic_load_explicit(refs, memory_order_acquire) > 1;
}
