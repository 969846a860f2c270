/* A planner's way, read out in the judge's terms. */
#pragma once

#include "planner/fleet/trace.h"
#include "tests/support/shapes.h"

enum { COURSE_MAX_STOPS = 1024 };

typedef struct {
    size_t count;
    Dot dots[COURSE_MAX_STOPS];
    Pace paces[COURSE_MAX_STOPS]; /* of the leg that ends there */
} Course;

/* As a client is given it. */
void course_read(Course *course, const Way *way, TraceForm form);

/* Every cell of its path, without the straight links from the very start and to the very goal. */
void course_read_cells(Course *course, const Way *way);

/* Whether `whole` ends with the places of `rest`. */
bool course_ends_with(const Course *whole, const Course *rest);

/* Whether a client could tell two ways apart. */
bool ways_look_alike(const Way *a, const Way *b);
