#include "planner/budget.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "planner/array.h"

typedef struct {
    Budget *budget;
    size_t bytes;
    max_align_t memory[];
} Allocation;

bool budget_take(Budget *budget, size_t bytes) {
    const size_t most = budget->limit_bytes - budget->limit_bytes / 4;
    size_t reserved = budget_reserved(budget);
    do {
        if (bytes > most || reserved > most - bytes) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&budget->reserved_bytes, &reserved, reserved + bytes));
    return true;
}

void *budget_allocate(Budget *budget, size_t bytes) {
    bytes += sizeof(Allocation);
    if (!budget_take(budget, bytes)) {
        return NULL;
    }
    Allocation *allocation = malloc(bytes);
    if (!allocation) {
        budget_adjust(budget, bytes, 0);
        return NULL;
    }
    allocation->budget = budget;
    allocation->bytes = bytes;
    return allocation->memory;
}

void *budget_allocate_zeros(Budget *budget, size_t count, size_t size) {
    void *memory = budget_allocate(budget, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *budget_allocate_scattered(Budget *budget, size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    char *memory = budget_allocate(budget, bytes);
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && bytes >= skipped + HUGE_PAGE) {
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return memory;
}

void budget_free(void *memory) {
    if (memory) {
        Allocation *allocation = CONTAINER_OF(memory, Allocation, memory);
        budget_adjust(allocation->budget, allocation->bytes, 0);
        free(allocation);
    }
}
