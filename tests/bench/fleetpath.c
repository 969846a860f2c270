#include "tests/bench/contender.h"
#include "tests/support/yard.h"

#include <stdlib.h>

typedef struct {
    Yard yard;
    Route route;
    uint64_t expanded;
} Planner;

static const Id VEHICLE = {"agv"};

/* A site that has been in use has derived its terrain and surveyed its landmarks. */
enum { WARMING_PLANS = 260 };

static void *open_planner(const Floor *floor) {
    Planner *planner = must_allocate(1, sizeof *planner);
    yard_open(&planner->yard, floor);
    Dice dice = {WARMING_PLANS};
    for (size_t i = 0; i < WARMING_PLANS; i++) {
        const Cell start = floor_random_open(floor, &dice);
        yard_report(&planner->yard, report_open(VEHICLE, start, floor_random_open(floor, &dice), HEADING_COUNT));
    }
    return planner;
}

static void keep(Planner *planner, const Route *route) {
    route_free(&planner->route);
    planner->route = route_copy(route);
    planner->expanded += route->stats.expanded;
}

static size_t first_plan(void *context, Cell start, Cell goal, Cell *points) {
    Planner *planner = context;
    planner->expanded = 0;
    yard_report(&planner->yard, (Report){.kind = REPORT_CLOSE, .session = VEHICLE});
    keep(planner, &yard_report(&planner->yard, report_open(VEHICLE, start, goal, HEADING_COUNT))->route);
    return route_points(&planner->route, points);
}

static size_t replan(void *context, Cell position, const Edit *edits, size_t count, Cell *points) {
    enum { MOST_EDITS = 64 };
    Planner *planner = context;
    Change changes[MOST_EDITS];
    Place corners[MOST_EDITS][2];
    for (size_t i = 0; i < count; i++) {
        changes[i] =
            (Change){where_rect(edits[i].area, corners[i]), .blocked = edits[i].blocked ? SWITCH_ON : SWITCH_OFF};
        if (rect_cells(edits[i].area) == 1) {
            changes[i].where = (Where){corners[i], .count = 1, .shape = SHAPE_CELL};
        }
    }
    planner->expanded = 0;
    keep(planner, &yard_report(&planner->yard, report_position(VEHICLE, position))->route);
    const Batch *woken = &yard_change(&planner->yard, changes, count)->batch;
    if (woken->count) {
        keep(planner, &woken->tasks[0].answer.route);
    }
    return route_points(&planner->route, points);
}

static void close_planner(void *context) {
    Planner *planner = context;
    route_free(&planner->route);
    yard_close(&planner->yard);
    free(planner);
}

uint64_t fleetpath_expanded(const void *planner) {
    return ((const Planner *)planner)->expanded;
}

const Contender FLEETPATH = {"fleetpath", open_planner, first_plan, replan, close_planner};
