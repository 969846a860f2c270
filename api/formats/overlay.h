/* What an export adds to its rows: the blocks and costs that deltas set.
 *
 * They are written as `changes` while that list is short. Beyond that it is `overlay`, a string for each row, which
 * takes at most three letters a cell. Three letters are a number in base 64. Below OVERLAY_REPEAT it is the next
 * cell: twice its weight (0 for the row's own), plus 1 if it is blocked. From there up, it repeats that cell once,
 * twice, and so on. The cells after a string's end have neither. */
#pragma once

#include "api/field.h"

/* Writes a comma and one member, or nothing if there is nothing to add. */
void overlay_write(Buffer *out, const Grid *grid);

/* Into a grid that is not finished yet. */
bool overlay_read(const Field *rows, Grid *grid);
