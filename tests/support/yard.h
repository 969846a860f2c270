/* A site driven through the library on one thread, for tests and benchmarks. */
#pragma once

#include "planner/site/site.h"
#include "tests/support/floor.h"

typedef struct {
    Host host;
    Site *site;
    Effects effects; /* of the last command */
    Command command;
    Report report;
} Yard;

/* The yard must not move. Its site is NULL without memory. */
void yard_open(Yard *yard, const Floor *floor);
void yard_open_in_metres(Yard *yard, const Floor *floor, double resolution);

/* The same in two steps, for a grid that is built on the budget in between. It takes the grid over. */
Budget *yard_begin(Yard *yard);
void yard_take_grid(Yard *yard, Grid *grid);

/* Both are NULL without memory. The grid takes the frame over, and has the layout and masks of each floor. */
Frame *frame_of_floor(Budget *budget, int32_t width, int32_t height, double resolution);
Grid *grid_from_floors(Budget *budget, Frame *frame, const Floor *floors);

void yard_close(Yard *yard);

/* What these return is valid until the next command. */
const Effects *yard_execute(Yard *yard, Command command);
const Effects *yard_change(Yard *yard, Change *changes, size_t count);
const Effects *yard_block(Yard *yard, Rect area, bool blocked);

/* Runs jobs in a random order and in slices of a random length, as threads would. */
const Effects *yard_execute_shuffled(Yard *yard, Command command, Dice *dice);

/* Drops every search and every derived tile. */
void yard_evict(Yard *yard);

/* NULL if the command failed as a whole. */
const Answer *yard_report(Yard *yard, Report report);

/* Reserved and cached. */
size_t host_bytes(const Host *host);

Id vehicle_id(size_t number);
Place place_of_cell(Cell cell);
Cell cell_of_place(Place place);

/* It points at `corners`. */
Where where_rect(Rect area, Place corners[2]);

void report_set(Report *report, VehicleKey key, double number);
Report report_open(Id session, Cell start, Cell goal, uint32_t moves);
Report report_position(Id session, Cell position);

/* Writes the position and the waypoints after it, and returns their number: 0 without a way. */
size_t route_points(const Route *route, Cell *points);

double cost_in_cells(Cost cost);
