/* One vehicle on a map drawn in ASCII, from S to G. Every route that these return has been judged. */
#pragma once

#include "tests/unit/judge.h"

typedef struct {
    Floor floor;
    Yard yard;
} Drawing;

extern Drawing drawing;
static const Id AGV = {"agv"};

/* The vehicle is at its goal if there is no G. The drawing is freed when the process ends. */
const Route *draw(const char *text, uint32_t moves);

const Route *drive_to(Cell position);
const Route *set_blocked(Rect area, bool blocked);
const Route *current_route(void);
