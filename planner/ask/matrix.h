#pragma once

#include "planner/ask/question.h"

/* Finds the cost from each source to each target. Home thread only. */
void matrix_begin(const Inquiry *inquiry);
