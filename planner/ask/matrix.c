/* A line of the matrix is one search, grown from a target or a source and led to each of the others in turn. Between
 * clear cells it is a flood. Any other pair is planned as a session's trip is, so the costs are the same.
 * So is every pair while jumps for the rest of its line look quicker than that one search. */
#include "planner/ask/matrix.h"

#include "planner/search/flood.h"

/* Each job holds a search, so a large map gets few. */
enum { MOST_JOBS = 4, FEW_JOBS = 2, SMALL_MATRIX_CELLS = 1 << 14, BYTES_CLEARED_PER_WORK = 256 };

/* A flood goes every way, so a line with fewer pairs is quicker to plan. */
enum { LEAST_FLOODED = 4 };

/* In the cells that a flood takes meanwhile. */
enum { CELLS_PER_PAIR = 400, CELLS_PER_JUMP = 40 };

typedef struct Matrix Matrix;

/* Takes lines until none is left. */
typedef struct {
    Job job;
    Matrix *matrix;
    size_t line, other; /* the pair in hand */
    bool has_line, is_flooding, is_navigating, out_of_memory;
    bool is_jumping;
    uint64_t jumped_pairs, jumps;
    size_t lent_bytes;
    Route route;
    Navigator navigator;
    Flood flood;
} Clerk;

struct Matrix {
    Inquiry inquiry;
    Terrain *terrain;
    Atlas *atlas; /* or NULL */
    Trip *trips;  /* one for each report */
    size_t sources, targets;
    Tactics tactics; /* forwards if the lines are the sources' */
    GridSpace floor;
    bool floods, may_jump;
    unsigned failures; /* of the terrain, at the start */
    atomic_size_t next_line;
    size_t clerks_at_work;
    Clerk clerks[];
};

static size_t line_count(const Matrix *matrix) {
    return matrix->tactics.forwards ? matrix->sources : matrix->targets;
}

static size_t line_length(const Matrix *matrix) {
    return matrix->tactics.forwards ? matrix->targets : matrix->sources;
}

static size_t source_of(const Clerk *clerk) {
    return clerk->matrix->tactics.forwards ? clerk->line : clerk->other;
}

static size_t target_of(const Clerk *clerk) {
    return clerk->matrix->tactics.forwards ? clerk->other : clerk->line;
}

/* False unless it is one place, which needs no lead. */
static bool find_cell(const Matrix *matrix, const Trip *source, Places places, LeadKind kind, Cell *cell) {
    if (!matrix->floods || places.count != 1) {
        return false;
    }
    const Point point = trip_point(source, terrain_frame(matrix->terrain), places.places);
    *cell = cell_at(point);
    return point_joins_at_once(point, *cell, matrix->terrain, kind);
}

static SearchResult flood_pair(Clerk *clerk, Cell start, Cell goal, Cost *cost, int64_t *work) {
    const Matrix *matrix = clerk->matrix;
    const bool forwards = matrix->tactics.forwards;
    if (!clerk->is_flooding) {
        if (!flood_begin(&clerk->flood, &matrix->floor, forwards ? start : goal)) {
            return SEARCH_NO_MEMORY;
        }
        clerk->is_flooding = true;
        *work -= (int64_t)(clerk->flood.bytes / BYTES_CLEARED_PER_WORK);
    }
    const SearchResult result =
        flood_reach(&clerk->flood, &matrix->floor, forwards ? EDGES_OUT : EDGES_IN, forwards ? goal : start, work);
    *cost = flood_cost(&clerk->flood, forwards ? goal : start);
    return result;
}

static SearchResult plan_pair(Clerk *clerk, const Trip *source, const Trip *target, Cost *cost, int64_t *work) {
    Navigator *navigator = &clerk->navigator;
    if (!clerk->is_navigating) {
        Trip *trip = &clerk->route.trip;
        trip_assign(trip, target);
        trip->position = source->position;
        trip->in_metres = source->in_metres;
        const Replan replan = {.terrain = clerk->matrix->terrain,
                               .route = &clerk->route,
                               .plans = true,
                               .tactics = clerk->is_jumping ? NULL : &clerk->matrix->tactics,
                               .atlas = clerk->is_jumping ? clerk->matrix->atlas : NULL};
        navigator_forget_goal(navigator);
        navigator_prepare(navigator, &replan, NULL);
        clerk->is_navigating = true;
    }
    if (!navigator_run(navigator, work)) {
        return SEARCH_PAUSED;
    }
    clerk->is_navigating = false;
    clerk->jumped_pairs += clerk->is_jumping;
    clerk->jumps += clerk->is_jumping ? navigator->expanded : 0;
    Way way = navigator_take_way(navigator, true);
    const bool is_planned = way.status != WAY_UNPLANNED;
    *cost = way_is_found(&way) ? way_total(&way) : COST_INFINITE;
    way_free(&way);
    return is_planned ? SEARCH_FOUND : SEARCH_NO_MEMORY;
}

static void choose_search(Clerk *clerk) {
    const Matrix *matrix = clerk->matrix;
    const uint64_t pair_cells =
        CELLS_PER_PAIR + CELLS_PER_JUMP * clerk->jumps / (clerk->jumped_pairs + !clerk->jumped_pairs);
    const bool jumps =
        matrix->may_jump && (clerk->is_jumping || !clerk->other) &&
        pair_cells * (line_length(matrix) - clerk->other) < rect_cells(grid_bounds(matrix->terrain->grid));
    if (jumps != clerk->is_jumping) {
        navigator_drop_searches(&clerk->navigator);
        clerk->is_jumping = jumps;
    }
}

static SearchResult work_on_pair(Clerk *clerk, int64_t *work) {
    const Matrix *matrix = clerk->matrix;
    const Trip *source = &matrix->trips[source_of(clerk)];
    const Trip *target = &matrix->trips[matrix->sources + target_of(clerk)];
    Cost *cost = &matrix->inquiry.findings->costs[source_of(clerk) * matrix->targets + target_of(clerk)];
    Cell start = {0, 0};
    Cell goal = {0, 0};
    return !clerk->is_jumping && find_cell(matrix, source, (Places){&source->position, 1}, LEAD_OUT, &start) &&
                   find_cell(matrix, source, station_lookup(matrix->terrain->grid, &target->goal, &target->station),
                             LEAD_IN, &goal)
               ? flood_pair(clerk, start, goal, cost, work)
               : plan_pair(clerk, source, target, cost, work);
}

static bool work_on_lines(Clerk *clerk, int64_t *work) {
    Matrix *matrix = clerk->matrix;
    for (; *work > 0; --*work) {
        if (!clerk->has_line) {
            clerk->line = atomic_fetch_add(&matrix->next_line, 1);
            clerk->other = 0;
            clerk->is_flooding = false;
        }
        if (clerk->line >= line_count(matrix) || clerk->out_of_memory || inquiry_is_cancelled(&matrix->inquiry)) {
            return true;
        }
        if (!clerk->is_navigating) {
            choose_search(clerk);
        }
        const SearchResult result = work_on_pair(clerk, work);
        clerk->out_of_memory = result == SEARCH_NO_MEMORY;
        clerk->other += result == SEARCH_FOUND;
        clerk->has_line = clerk->other < line_length(matrix);
    }
    return false;
}

static bool run(Job *job, int64_t *work) {
    Clerk *clerk = CONTAINER_OF(job, Clerk, job);
    if (!work_on_lines(clerk, work)) {
        return false;
    }
    navigator_free(&clerk->navigator);
    flood_free(&clerk->flood);
    route_free(&clerk->route);
    return true;
}

static bool may_resume(Job *job) {
    Clerk *clerk = CONTAINER_OF(job, Clerk, job);
    clerk->out_of_memory |= !search_pool_lend(inquiry_pool(&clerk->matrix->inquiry), &clerk->lent_bytes,
                                              navigator_bytes(&clerk->navigator) + clerk->flood.bytes);
    return true;
}

static void matrix_free(Matrix *matrix) {
    for (size_t i = 0; matrix->trips && i < matrix->sources + matrix->targets; i++) {
        trip_free(&matrix->trips[i]);
    }
    free(matrix->trips);
    terrain_release(matrix->terrain);
    atlas_release(matrix->atlas);
    free(matrix);
}

static void finish(Job *job) {
    Clerk *clerk = CONTAINER_OF(job, Clerk, job);
    Matrix *matrix = clerk->matrix;
    const Inquiry *inquiry = &matrix->inquiry;
    search_pool_lend(inquiry_pool(inquiry), &clerk->lent_bytes, 0);
    if (clerk->out_of_memory || matrix->terrain->failures != matrix->failures) {
        inquiry->findings->status = STATUS_NO_MEMORY;
        matrix->next_line = line_count(matrix);
    }
    if (--matrix->clerks_at_work == 0) {
        inquiry_leave(inquiry, matrix->terrain, NULL);
        batch_release(inquiry->fleet->host, inquiry->batch);
        matrix_free(matrix);
    }
}

static Status read_trips(Matrix *matrix) {
    const Inquiry *inquiry = &matrix->inquiry;
    Findings *findings = inquiry->findings;
    const Grid *grid = inquiry->fleet->map->grid;
    matrix->trips = calloc(inquiry->report_count + 1, sizeof(Trip));
    Status status = matrix->trips ? STATUS_OK : STATUS_NO_MEMORY;
    for (size_t i = 0; status == STATUS_OK && i < inquiry->report_count; i++) {
        findings->report = i;
        status = trip_apply(&matrix->trips[i], &inquiry->reports[i], grid, inquiry->batch->wishes->cells_meant,
                            &findings->at_goal);
    }
    return status;
}

static Status prepare(Matrix *matrix) {
    const Inquiry *inquiry = &matrix->inquiry;
    const Grid *grid = inquiry->fleet->map->grid;
    const Status status = read_trips(matrix);
    if (status != STATUS_OK || !line_count(matrix)) {
        return status;
    }
    const Vehicle *vehicle = &matrix->trips->vehicle;
    matrix->terrain = inquiry_terrain(inquiry, vehicle);
    inquiry->findings->costs = budget_allocate(grid_budget(grid), matrix->sources * matrix->targets * sizeof(Cost));
    if (!matrix->terrain || !inquiry->findings->costs) {
        return STATUS_NO_MEMORY;
    }
    matrix->failures = matrix->terrain->failures;
    if (!grid->frame->graph && !vehicle_turn_cost(vehicle, grid->frame)) {
        matrix->floor = grid_space(matrix->terrain, vehicle_moves(vehicle), 0);
        const uint64_t cells = rect_cells(grid_bounds(grid));
        matrix->may_jump = true;
        matrix->atlas = inquiry_atlas(inquiry, &matrix->terrain->profile, true);
        matrix->floods = cells <= FLOOD_MOST_CELLS && line_length(matrix) >= LEAST_FLOODED &&
                         cells * sizeof(Cost) * MOST_JOBS < grid_budget(grid)->limit_bytes / 2;
    }
    return STATUS_OK;
}

void matrix_begin(const Inquiry *inquiry) {
    const size_t sources = inquiry->question->source_count;
    const size_t targets = inquiry->report_count - sources;
    const uint64_t cells = rect_cells(grid_bounds(inquiry->fleet->map->grid));
    const size_t lines = sources < targets ? sources : targets;
    const size_t most = cells > FLOOD_MOST_CELLS ? FEW_JOBS : MOST_JOBS;
    const size_t clerks = lines < most ? lines : most;
    Matrix *matrix = calloc(1, sizeof *matrix + clerks * sizeof(Clerk));
    if (!matrix) {
        inquiry->findings->status = STATUS_NO_MEMORY;
        return;
    }
    matrix->inquiry = *inquiry;
    matrix->sources = sources;
    matrix->targets = targets;
    matrix->tactics = (Tactics){.on_cells = true, .forwards = sources < targets, .alone = true};
    inquiry->findings->status = prepare(matrix);
    if (inquiry->findings->status != STATUS_OK || !clerks) {
        matrix_free(matrix);
        return;
    }
    matrix->clerks_at_work = clerks;
    batch_hold(inquiry->batch);
    for (Clerk *clerk = matrix->clerks; clerk < matrix->clerks + clerks; clerk++) {
        /* The loop is spared even the first slice of a large one. */
        const int64_t work = cells * lines > SMALL_MATRIX_CELLS ? (int64_t)(cells * lines) : 0;
        clerk->matrix = matrix;
        clerk->route.map_version = inquiry->fleet->map->version;
        clerk->job = (Job){.run = run, .may_resume = may_resume, .finish = finish, .unsliced_work = work};
        job_queue_push(&inquiry->fleet->host->jobs, &clerk->job);
    }
}
