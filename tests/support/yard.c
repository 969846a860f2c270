#include "tests/support/yard.h"

#include <stdio.h>

/* The floor's walls, unknown cells and whole costs. NULL without memory. */
static Grid *grid_from_floor(Budget *budget, const Floor *floor) {
    Grid *grid = grid_new(budget, floor->width, floor->height);
    bool whole = grid != NULL;
    for (Cell cell = {0, 0}; whole && cell.y < floor->height; cell.y++) {
        for (cell.x = 0; whole && cell.x < floor->width; cell.x++) {
            const Square *square = floor_at(floor, cell);
            const uint16_t surcharge = (uint16_t)((square->cost - 1) * WEIGHT_PLAIN);
            const uint16_t layout = square->wall      ? LAYOUT_WALL | surcharge
                                    : square->unknown ? LAYOUT_UNKNOWN
                                                      : surcharge;
            whole = layer_write_row(&grid->layers[GRID_LAYOUT], cell, 1, &layout);
        }
    }
    if (whole && grid_finish(grid)) {
        return grid;
    }
    grid_release(grid);
    return NULL;
}

void yard_open(Yard *yard, const Floor *floor) {
    *yard = (Yard){0};
    host_init(&yard->host, SIZE_MAX / 2, SIZE_MAX);
    Grid *grid = grid_from_floor(&yard->host.searches.budget, floor);
    yard->site = grid ? site_new(&yard->host, grid, &(SiteOptions){.version = 1}) : NULL;
    grid_release(grid);
}

void yard_close(Yard *yard) {
    effects_free(&yard->effects);
    if (yard->site) {
        site_close(yard->site);
    }
    job_queue_drain(&yard->host.jobs);
}

const Effects *yard_execute(Yard *yard, Command command) {
    effects_free(&yard->effects);
    yard->command = command;
    site_execute(yard->site, &yard->command, &yard->effects);
    return &yard->effects;
}

const Effects *yard_change(Yard *yard, Change *changes, size_t count) {
    return yard_execute(yard, (Command){.kind = COMMAND_DELTA, .delta = {changes, count}});
}

const Effects *yard_block(Yard *yard, Rect area, bool blocked) {
    Change change = {.shape = SHAPE_RECT, .areas = &area, .area_count = 1, .blocked = blocked ? SWITCH_ON : SWITCH_OFF};
    const Effects *effects = yard_change(yard, &change, 1);
    yard->command.delta = (Delta){0};
    return effects;
}

const Answer *yard_report(Yard *yard, Report report) {
    yard->report = report;
    const Effects *effects =
        yard_execute(yard, (Command){.kind = COMMAND_REPORT, .reports = &yard->report, .report_count = 1});
    return effects->status == STATUS_OK ? &effects->batch.tasks[0].answer : NULL;
}

size_t host_bytes(const Host *host) {
    return budget_reserved(&host->searches.budget) + host->searches.search_bytes;
}

Id vehicle_id(size_t number) {
    Id id;
    snprintf(id.text, sizeof id.text, "%zu", number);
    return id;
}

Report report_open(Id session, Cell start, Cell goal, uint32_t moves) {
    return (Report){.kind = REPORT_OPEN,
                    .session = session,
                    .has_position = true,
                    .position = start,
                    .goal_change = GOAL_SET,
                    .goal = goal,
                    .vehicle.moves = moves};
}

Report report_position(Id session, Cell position) {
    return (Report){.kind = REPORT_UPDATE, .session = session, .has_position = true, .position = position};
}

size_t route_points(const Route *route, Cell *points) {
    const Way *way = &route->way;
    size_t count = 0;
    if (way->status == WAY_OK || way->status == WAY_ARRIVED) {
        points[count++] = route->trip.position;
    }
    for (uint32_t i = way->next; way->path && i < way->path->count; i++) {
        points[count++] = way->path->points[i];
    }
    return count;
}

double cost_in_cells(Cost cost) {
    return (double)cost / (double)COST_UNIT;
}
