/* Problems that name a line of a text file. */
#pragma once

#include "api/problem.h"

typedef struct {
    uint32_t number; /* from 1 */
    Problem *problem;
} Line;

/* The arguments may point into the problem. Returns false. */
__attribute__((format(printf, 3, 4))) bool line_fail(const Line *line, ProblemCode code, const char *format, ...);
