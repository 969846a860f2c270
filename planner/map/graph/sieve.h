/* A set of numbers that may seem to hold others too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIEVE_WORDS = 4, SIEVE_BITS = SIEVE_WORDS * 64 };

/* Zero is empty. */
typedef struct {
    uint64_t words[SIEVE_WORDS];
} Sieve;

static const Sieve SIEVE_FULL = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

static inline void sieve_add(Sieve *sieve, uint32_t number) {
    sieve->words[number / 64 % SIEVE_WORDS] |= UINT64_C(1) << number % 64;
}

static inline bool sieve_may_hold(const Sieve *sieve, uint32_t number) {
    return sieve->words[number / 64 % SIEVE_WORDS] >> number % 64 & 1U;
}

static inline bool sieves_meet(const Sieve *a, const Sieve *b) {
    uint64_t shared = 0;
    for (size_t i = 0; i < SIEVE_WORDS; i++) {
        shared |= a->words[i] & b->words[i];
    }
    return shared != 0;
}
