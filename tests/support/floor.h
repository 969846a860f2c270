/* The judge's own map: plain arrays and floating point, with no code of the planner's. */
#pragma once

#include "planner/map/geometry.h"
#include "scripts/simulator/must.h"
#include "tests/support/dice.h"

#include <stddef.h>

typedef struct {
    bool wall, unknown, blocked;
    uint8_t keepout, speed_percent; /* of the masks */
    double cost;
} Square;

typedef struct {
    int32_t width, height;
    Square *squares;
} Floor;

#define NO_WAY (-1.0)

Floor floor_new(int32_t width, int32_t height);
Floor floor_copy(const Floor *floor);
void floor_free(Floor *floor);

/* Lines of # ? and 1 to 9; any other letter is free. */
Floor floor_from_text(const char *text);

/* Racks of 10 by 2 cells, with aisles of `aisle` cells between them and an open hall at each end. */
Floor floor_warehouse(int32_t racks_across, int32_t racks_down, int32_t aisle);

Floor floor_cluttered(int32_t width, int32_t height, int32_t wall_percent, Dice *dice);

/* Ends the program if the file is not a Moving AI map. */
Floor floor_read_moving_ai(const char *path);

Square *floor_at(const Floor *floor, Cell cell);
void floor_set_blocked(const Floor *floor, Rect area, bool blocked);
bool floor_is_open(const Floor *floor, Cell cell);
Cell floor_random_open(const Floor *floor, Dice *dice);

/* Dijkstra. */
double floor_cheapest(const Floor *floor, Cell start, Cell goal, int32_t moves);

/* What driving straight between these points costs, or NO_WAY if a step is not allowed. */
double floor_drive(const Floor *floor, const Cell *points, size_t count, int32_t moves);
