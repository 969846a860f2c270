#pragma once

#include "planner/ask/question.h"

/* Plans the trip of the inquiry's one report, on the map with its changes. Home thread only. */
void plan_begin(const Inquiry *inquiry);
