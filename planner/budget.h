/* The memory that cannot be dropped, for all sites of a process. Any thread may take from it.
 *
 * A quarter of the limit is never given out, so that routes can still be planned. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t limit_bytes;
    atomic_size_t reserved_bytes;
} Budget;

/* False, and nothing taken, if that would pass the limit. */
bool budget_take(Budget *budget, size_t bytes);

/* For memory that is already in use, or is given back. */
static inline void budget_adjust(Budget *budget, size_t old_bytes, size_t new_bytes) {
    atomic_fetch_add_explicit(&budget->reserved_bytes, new_bytes - old_bytes, memory_order_relaxed);
}

static inline size_t budget_reserved(const Budget *budget) {
    return atomic_load_explicit(&budget->reserved_bytes, memory_order_relaxed);
}

/* As malloc, but NULL too if the budget is spent. The budget must outlive the memory. */
void *budget_allocate(Budget *budget, size_t bytes);
void *budget_allocate_zeros(Budget *budget, size_t count, size_t size);

/* For a large array that is read all over: it gets huge pages where the system gives them on request. */
void *budget_allocate_scattered(Budget *budget, size_t bytes);

void budget_free(void *memory);
