/* A jumper's steps from a cell where the floor is not even. Private to the jumper. */
#pragma once

#include "planner/search/jumper.h"

void jumper_expand_rim(Jumper *jumper, const JumpPoint *point, uint32_t index);
