/* Builds a grid's layout for the readers. */
#pragma once

#include "api/problem.h"
#include "config/settings.h"
#include "planner/map/grid.h"

/* What every reader of an upload needs. */
typedef struct {
    const Limits *limits;
    Budget *budget;
    Problem *problem;
} Reader;

/* The layout value of each letter, with LETTER_KNOWN set. Zero for a letter that the format lacks. */
typedef uint32_t Alphabet[UINT8_MAX + 1];
enum { LETTER_KNOWN = 0x10000 };

/* An empty floor, or NULL if that size is over the limits. */
Grid *layout_begin(uint64_t width, uint64_t height, const Reader *reader);

/* Fails, with `code` and a detail that names the row, if it has another length than the grid or a strange letter.
 * `legend` lists the letters. */
typedef struct {
    const uint32_t *alphabet;
    const char *legend;
    ProblemCode code;
} RowFormat;

bool layout_set_row(Grid *grid, int32_t y, Text row, const RowFormat *format, Problem *problem);

/* Finishes the grid if it is `whole`. Otherwise, or without memory, releases it and returns NULL. */
Grid *layout_end(Grid *grid, bool whole, Problem *problem);
