/* A layer as one JSON string of runs. Cells are counted tile by tile, and row by row within a tile of 32 by 32.
 *
 * A run is twice its value, plus 1 if its length follows; otherwise it is one cell. A number is written in the digits
 * of base64url, five bits to each, the lowest first; 32 is added to every digit but the last. The rest is zeros. */
#pragma once

#include "api/field.h"
#include "planner/map/grid.h"

/* Writes `bits` of each value. The area begins at a tile's corner, and has only zeros beside it. */
void runs_write(Buffer *out, const Layer *layer, uint16_t bits, Rect area);

typedef struct {
    const Frame *frame;
    Rect area;
    uint16_t least, most;                                  /* of a value that is not 0 */
    bool (*put)(void *context, Cell cell, uint16_t value); /* false without memory */
    void *context;
} RunReader;

bool runs_read(const Field *field, const RunReader *reader);
