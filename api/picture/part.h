/* The part of a map that ?floor and ?rect choose. */
#pragma once

#include "api/query.h"

bool check_floor(const Frame *frame, const Query *query, Problem *problem);

/* Of a grid, in its cells. It checks the floor too. */
bool choose_part(const Frame *frame, const Query *query, Rect *part, Problem *problem);
