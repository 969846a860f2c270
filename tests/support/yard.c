#include "tests/support/yard.h"

#include "planner/fleet/trace.h"

#include <stdio.h>

enum { MOST_KINDS = 64 };

Frame *frame_of_floor(Budget *budget, int32_t width, int32_t height, double resolution) {
    Frame *frame = frame_new(budget, 0);
    if (frame) {
        frame->resolution = resolution;
        frame->floor_count = 1;
        frame->floors[0] = (Storey){.width = width, .height = height};
        frame_stack(frame);
    }
    return frame;
}

static bool write_floor(Grid *grid, const Floor *floor, int32_t top) {
    bool whole = true;
    for (Cell cell = {0, 0}; whole && cell.y < floor->height; cell.y++) {
        for (cell.x = 0; whole && cell.x < floor->width; cell.x++) {
            const Square *square = floor_at(floor, cell);
            const uint16_t surcharge = (uint16_t)lround((square->cost - 1) * WEIGHT_PLAIN);
            const uint16_t layout = square->wall      ? LAYOUT_WALL | surcharge
                                    : square->unknown ? LAYOUT_UNKNOWN
                                                      : surcharge;
            const uint16_t keepout = square->keepout;
            const uint16_t speed = square->speed_percent;
            const Cell at = {cell.x, top + cell.y};
            whole = layer_write_row(&grid->layers[GRID_LAYOUT], at, 1, &layout) &&
                    layer_write_row(&grid->layers[GRID_KEEPOUT], at, 1, &keepout) &&
                    layer_write_row(&grid->layers[GRID_SPEEDS], at, 1, &speed);
        }
    }
    return whole;
}

Grid *grid_from_floors(Budget *budget, Frame *frame, const Floor *floors) {
    Grid *grid = frame ? grid_new(budget, frame) : NULL;
    for (uint32_t i = 0; grid && i < frame->floor_count; i++) {
        if (!write_floor(grid, &floors[i], frame_floor_rect(frame, i).y0)) {
            grid_release(grid);
            grid = NULL;
        }
    }
    if (grid) {
        grid_finish(grid);
    }
    frame_release(frame);
    return grid;
}

Budget *yard_begin(Yard *yard) {
    *yard = (Yard){0};
    host_init(&yard->host, SIZE_MAX / 2, SIZE_MAX, MOST_KINDS);
    return &yard->host.searches.budget;
}

void yard_take_grid(Yard *yard, Grid *grid) {
    yard->site = grid ? site_new(&yard->host, grid, &(SiteOptions){.version = 1}) : NULL;
    grid_release(grid);
}

void yard_open_in_metres(Yard *yard, const Floor *floor, double resolution) {
    Budget *budget = yard_begin(yard);
    Frame *frame = frame_of_floor(budget, floor->width, floor->height, resolution);
    yard_take_grid(yard, grid_from_floors(budget, frame, floor));
}

void yard_open(Yard *yard, const Floor *floor) {
    yard_open_in_metres(yard, floor, 0);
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

static void host_run_shuffled(Host *host, Dice *dice) {
    JobQueue *jobs = &host->jobs;
    while (jobs->head || host_deliver(host)) {
        for (int32_t skipped = dice_roll(dice, 0, 3); jobs->head && skipped > 0; skipped--) {
            job_queue_push(jobs, job_queue_pop(jobs));
        }
        Job *job = job_queue_pop(jobs);
        int64_t work = dice_roll(dice, 1, 700);
        if (job) {
            job_after_run(jobs, job, job->run(job, &work));
        }
    }
}

const Effects *yard_execute_shuffled(Yard *yard, Command command, Dice *dice) {
    effects_free(&yard->effects);
    yard->command = command;
    site_apply(yard->site, &yard->command, &yard->effects, NULL);
    host_run_shuffled(&yard->host, &(Dice){(uint64_t)dice_roll(dice, 0, INT32_MAX)});
    return &yard->effects;
}

void yard_evict(Yard *yard) {
    SearchPool *pool = &yard->host.searches;
    const size_t limit_bytes = pool->budget.limit_bytes;
    pool->budget.limit_bytes = 0;
    search_pool_trim(pool);
    pool->budget.limit_bytes = limit_bytes;
}

const Effects *yard_change(Yard *yard, Change *changes, size_t count) {
    return yard_execute(yard, (Command){.kind = COMMAND_DELTA, .delta = {changes, count, .max_cells = UINT64_MAX}});
}

const Effects *yard_block(Yard *yard, Rect area, bool blocked) {
    Place corners[2];
    Change change = {where_rect(area, corners), .blocked = blocked ? SWITCH_ON : SWITCH_OFF};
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
    return budget_reserved(&host->searches.budget) + search_pool_cached_bytes(&host->searches);
}

Id vehicle_id(size_t number) {
    Id id;
    snprintf(id.text, sizeof id.text, "%zu", number);
    return id;
}

Place place_of_cell(Cell cell) {
    return (Place){cell.x, cell.y, .form = PLACE_CELL};
}

Cell cell_of_place(Place place) {
    return (Cell){(int32_t)place.x, (int32_t)place.y};
}

Where where_rect(Rect area, Place corners[2]) {
    corners[0] = place_of_cell((Cell){area.x0, area.y0});
    corners[1] = place_of_cell((Cell){area.x1, area.y1});
    return (Where){.places = corners, .count = 2, .shape = SHAPE_RECT};
}

void report_set(Report *report, VehicleKey key, double number) {
    vehicle_set(&report->vehicle, key, number);
    report->vehicle_keys |= 1U << key;
}

Report report_open(Id session, Cell start, Cell goal, uint32_t moves) {
    Report report = {.kind = REPORT_OPEN,
                     .session = session,
                     .has_position = true,
                     .position = place_of_cell(start),
                     .goal_change = GOAL_SET,
                     .goal = place_of_cell(goal)};
    report_set(&report, VEHICLE_MOVES, moves);
    return report;
}

Report report_position(Id session, Cell position) {
    return (Report){
        .kind = REPORT_UPDATE, .session = session, .has_position = true, .position = place_of_cell(position)};
}

static void add_point(void *context, const Vertex *vertex) {
    Cell **end = context;
    *(*end)++ = cell_at(vertex->point);
}

size_t route_points(const Route *route, Cell *points) {
    Cell *end = points;
    way_trace(&route->way, TRACE_WAYPOINTS, add_point, &end);
    return (size_t)(end - points);
}

double cost_in_cells(Cost cost) {
    return (double)cost / (double)COST_UNIT;
}
