/* Memory for programs that have nothing better to do without it than to end. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void *must_have(void *memory) {
    if (!memory) {
        fputs("Out of memory.\n", stderr);
        abort();
    }
    return memory;
}

static inline void *must_allocate(size_t count, size_t size) {
    return must_have(calloc(count ? count : 1, size));
}
