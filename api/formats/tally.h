/* Warnings that a file may earn thousands of. Only the first few of a kind are written, and the rest counted. */
#pragma once

#include "api/formats/layout.h"

enum { TALLY_KINDS = 16 };

typedef struct {
    const char *kind;
    size_t count;
} TallyRow;

/* Start with the reader, and zeros. */
typedef struct {
    const Reader *reader;
    TallyRow rows[TALLY_KINDS];
} Tally;

/* A kind is a plural, like "closed lanes". */
__attribute__((format(printf, 3, 4))) void tally_warn(Tally *tally, const char *kind, const char *format, ...);

/* Says how many were left out. */
void tally_end(const Tally *tally);
