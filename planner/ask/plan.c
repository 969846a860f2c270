/* One job goes through the stages that its algorithm needs, and looks at the clock between short turns. */
#include "planner/ask/plan.h"

#include "planner/fleet/trace.h"
#include "planner/map/edit.h"
#include "planner/sampling/sampler.h"

enum { WORK_BETWEEN_CLOCKS = 2048, NS_PER_WORK = 40 };

typedef enum {
    STAGE_CHANGING,
    STAGE_SURVEYING,
    STAGE_BEFORE,
    STAGE_SEARCHING,
    STAGE_NEAREST,
    STAGE_SAMPLING,
    STAGE_DONE
} Stage;

typedef struct {
    Job job;
    Inquiry inquiry;
    Stage stage;
    Terrain *base, *terrain; /* without the changes, and with them */
    GridUpdate update;
    Atlas *atlas;
    Body *bodies;
    size_t body_count;
    bool out_of_memory;
    Tactics tactics;
    Route route; /* what the navigator is asked */
    Navigator navigator;
    Sampler *sampler;
    Point goals[STATION_MAX_PLACES];
    uint64_t began_ns;
    size_t lent_bytes;
} Plan;

static const Question *question_of(const Plan *plan) {
    return plan->inquiry.question;
}

static SearchResult fail(Plan *plan, Status status) {
    plan->inquiry.findings->status = status;
    plan->stage = STAGE_DONE;
    return SEARCH_PAUSED;
}

static bool is_late(const Plan *plan, uint64_t work_ahead) {
    const Question *question = question_of(plan);
    return (plan->stage == STAGE_SAMPLING && plan->inquiry.fleet->host->hurries) ||
           (question->deadline_ns && question->clock_ns() + work_ahead * NS_PER_WORK >= question->deadline_ns);
}

static bool is_navigating(const Plan *plan) {
    return plan->stage >= STAGE_BEFORE && plan->stage <= STAGE_NEAREST;
}

static void take_navigated_way(Plan *plan, bool complete) {
    const Way way = navigator_take_way(&plan->navigator, complete);
    plan->route.stats.expanded += plan->navigator.expanded;
    plan->route.stats.method = plan->navigator.method;
    plan->route.stats.memory_bytes = navigator_bytes(&plan->navigator);
    way_free(&plan->route.way);
    plan->route.way = way;
}

static SearchResult navigate(Plan *plan, Stage stage, Terrain *terrain, const ChangeLog *log) {
    const Replan replan = {.terrain = terrain,
                           .log_end = log ? log->end : 0,
                           .route = &plan->route,
                           .concern = CONCERN_ALL,
                           .plans = true,
                           .smooths = stage != STAGE_BEFORE && plan->inquiry.batch->wishes->smooth,
                           .tactics = &plan->tactics,
                           .atlas = atlas_fits(plan->atlas, terrain->grid) ? plan->atlas : NULL,
                           .recording = plan->inquiry.findings->recording};
    if (!navigator_prepare(&plan->navigator, &replan, log)) {
        navigator_drop_searches(&plan->navigator);
    }
    plan->stage = stage;
    return SEARCH_PAUSED;
}

static SearchResult begin_sampling(Plan *plan) {
    const Question *question = question_of(plan);
    const Trip *trip = &plan->route.trip;
    const Places goals = station_lookup(plan->terrain->grid, &trip->goal, &trip->station);
    if (!plan->route.way.frame) {
        plan->route.way = way_begin(trip, plan->terrain);
    }
    for (size_t i = 0; i < goals.count; i++) {
        plan->goals[i] = trip_point(trip, plan->route.way.frame, &goals.places[i]);
    }
    plan->sampler = sampler_new(&(SamplerQuestion){.algorithm = (Sampling)(question->algorithm - ALGORITHM_RRT),
                                                   .terrain = plan->terrain,
                                                   .start = plan->route.way.start,
                                                   .goals = plan->goals,
                                                   .goal_count = goals.count,
                                                   .guide = plan->route.way.path ? &plan->route.way : NULL,
                                                   .seed = question->seed,
                                                   .max_samples = question->max_samples});
    plan->stage = STAGE_SAMPLING;
    return plan->sampler ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

static bool is_exact(const Plan *plan) {
    return !tactics_cut_short(&question_of(plan)->tactics) &&
           !tactics_overestimate(&plan->tactics, terrain_frame(plan->base), vehicle_moves(&plan->route.trip.vehicle));
}

/* A repair needs a heuristic that is true both before and after. */
static SearchResult begin_planning(Plan *plan) {
    const Algorithm algorithm = question_of(plan)->algorithm;
    if (algorithm_is_unguided(algorithm)) {
        return begin_sampling(plan);
    }
    const bool repairs = algorithm_repairs(algorithm) && plan->update.grid && is_exact(plan) &&
                         (!plan->atlas || atlas_fits(plan->atlas, plan->base->grid));
    return repairs ? navigate(plan, STAGE_BEFORE, plan->base, NULL)
                   : navigate(plan, STAGE_SEARCHING, plan->terrain, NULL);
}

static SearchResult change(Plan *plan, int64_t *work) {
    const Inquiry *inquiry = &plan->inquiry;
    const Grid *grid = plan->base->grid;
    if (inquiry->changes->count) {
        const DeltaContext context = {inquiry->now_ms, inquiry->batch->wishes->cells_meant, plan->bodies,
                                      plan->body_count};
        const Status status = grid_edit(grid, inquiry->changes, &context, &plan->update, &inquiry->findings->fault);
        inquiry->findings->at_delta = status != STATUS_OK;
        *work -= plan->job.unsliced_work;
        if (status != STATUS_OK) {
            return fail(plan, status);
        }
        plan->terrain = grid_update_reach(grid, &plan->update, plan->base->profile.radius)
                            ? terrain_after(plan->base, &plan->update)
                            : NULL;
    } else {
        plan->terrain = terrain_retain(plan->base);
    }
    if (!plan->terrain) {
        return SEARCH_NO_MEMORY;
    }
    if (plan->tactics.heuristic != HEURISTIC_LANDMARKS || grid->frame->graph) {
        return begin_planning(plan);
    }
    if (!atlas_fits(plan->atlas, plan->terrain->grid)) {
        atlas_release(plan->atlas);
        plan->atlas = atlas_new(plan->terrain->grid, &plan->base->profile, plan->base->budget);
    }
    plan->stage = STAGE_SURVEYING;
    return plan->atlas ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

static SearchResult survey(Plan *plan, int64_t *work) {
    const SearchResult result = atlas_survey(plan->atlas, work);
    return result == SEARCH_FOUND ? begin_planning(plan) : result;
}

static SearchResult begin_repair(Plan *plan) {
    Findings *findings = plan->inquiry.findings;
    ChangeLog *log = malloc(sizeof *log);
    if (!log) {
        return SEARCH_NO_MEMORY;
    }
    findings->was_repaired = true;
    findings->first = plan->route.stats;
    findings->first.time_ns = question_of(plan)->clock_ns() - plan->began_ns;
    log->end = 0;
    change_log_append(log, &plan->update.falls);
    /* Only the search is kept. No vehicle is on the first way, so it must not decide where the second begins. */
    way_free(&plan->route.way);
    navigator_forget_goal(&plan->navigator);
    navigate(plan, STAGE_SEARCHING, plan->terrain, log);
    free(log);
    return SEARCH_PAUSED;
}

/* A search that was cut short has no way to tell, so the way to where it came nearest is planned afresh. */
static SearchResult go_nearest(Plan *plan, const Place *nearest) {
    navigator_drop_searches(&plan->navigator);
    navigator_forget_goal(&plan->navigator);
    trip_free(&plan->route.trip);
    plan->route.trip.goal = *nearest;
    plan->tactics.queue_cap = 0;
    plan->inquiry.findings->aim = plan->route.way.goal_place;
    return navigate(plan, STAGE_NEAREST, plan->terrain, NULL);
}

static SearchResult search(Plan *plan, int64_t *work) {
    if (!navigator_run(&plan->navigator, work)) {
        return SEARCH_PAUSED;
    }
    take_navigated_way(plan, true);
    Way *way = &plan->route.way;
    Place nearest;
    if (way->status == WAY_UNPLANNED) {
        return SEARCH_NO_MEMORY;
    }
    if (plan->stage == STAGE_BEFORE) {
        return begin_repair(plan);
    }
    if (plan->stage == STAGE_NEAREST) {
        way->status = WAY_PARTIAL;
    } else if (way->status == WAY_UNREACHABLE && navigator_was_cut_short(&plan->navigator, &nearest)) {
        return go_nearest(plan, &nearest);
    } else if (way->status == WAY_OK && algorithm_samples(question_of(plan)->algorithm)) {
        return begin_sampling(plan);
    }
    plan->inquiry.findings->is_optimal = is_exact(plan) && !algorithm_samples(question_of(plan)->algorithm);
    plan->stage = STAGE_DONE;
    return SEARCH_PAUSED;
}

static SearchResult take_sampled_way(Plan *plan) {
    Findings *findings = plan->inquiry.findings;
    const Trip *trip = &plan->route.trip;
    Way *way = &plan->route.way;
    SamplerAnswer answer;
    if (!sampler_answer(plan->sampler, &answer)) {
        return SEARCH_NO_MEMORY;
    }
    plan->stage = STAGE_DONE;
    plan->route.stats.expanded += answer.nodes;
    plan->route.stats.memory_bytes += sampler_bytes(plan->sampler);
    findings->samples = answer.samples;
    if (findings->recording) {
        sampler_record(plan->sampler, findings->recording);
    }
    findings->first_cost = answer.line ? answer.first_cost : way_total(way);
    if (answer.line || !way->path) {
        way_clear(way, answer.status == WAY_UNPLANNED ? WAY_TIMEOUT : answer.status);
    }
    if (answer.line) {
        way->is_free = true;
        way->line = answer.line;
        way->line_next = 1;
        way->cost = answer.cost;
        way->turning = 0;
        way->goal = plan->goals[answer.goal];
        way->goal_place = station_lookup(plan->terrain->grid, &trip->goal, &trip->station).places[answer.goal];
        const double cells = way_measure(way, TRACE_SMOOTH, 0).length / frame_cell_size(way->frame);
        way->status = way_is_near_goal(way, trip, cells) ? WAY_ARRIVED : WAY_OK;
    }
    return SEARCH_PAUSED;
}

static SearchResult sample(Plan *plan, int64_t *work) {
    const SearchResult result = sampler_run(plan->sampler, work);
    return result == SEARCH_FOUND ? take_sampled_way(plan) : result;
}

static SearchResult time_out(Plan *plan) {
    if (plan->stage == STAGE_SAMPLING) {
        return take_sampled_way(plan);
    }
    if (is_navigating(plan)) {
        take_navigated_way(plan, false);
    }
    way_free(&plan->route.way);
    plan->route.way = way_begin(&plan->inquiry.findings->route.trip, plan->base);
    plan->route.way.status = WAY_TIMEOUT;
    plan->stage = STAGE_DONE;
    return SEARCH_PAUSED;
}

static bool run(Job *job, int64_t *work) {
    static SearchResult (*const STAGES[])(Plan *, int64_t *) = {change, survey, search, search, search, sample};
    Plan *plan = CONTAINER_OF(job, Plan, job);
    while (plan->stage != STAGE_DONE && *work > 0) {
        int64_t turn = WORK_BETWEEN_CLOCKS;
        /* Changes cannot pause, so they are begun only if there is time for them. */
        const bool late = is_late(plan, plan->stage == STAGE_CHANGING ? (uint64_t)job->unsliced_work : 0);
        if (plan->out_of_memory || inquiry_is_cancelled(&plan->inquiry) ||
            (late ? time_out(plan) : STAGES[plan->stage](plan, &turn)) == SEARCH_NO_MEMORY) {
            fail(plan, STATUS_NO_MEMORY);
        }
        *work -= 1 + WORK_BETWEEN_CLOCKS - turn;
    }
    return plan->stage == STAGE_DONE;
}

static size_t bytes_of(const Plan *plan) {
    return navigator_bytes(&plan->navigator) + (plan->sampler ? sampler_bytes(plan->sampler) : 0);
}

static bool may_resume(Job *job) {
    Plan *plan = CONTAINER_OF(job, Plan, job);
    plan->out_of_memory |= !search_pool_lend(inquiry_pool(&plan->inquiry), &plan->lent_bytes, bytes_of(plan));
    return true;
}

static bool dismantle(Job *job, int64_t *work) {
    Plan *plan = CONTAINER_OF(job, Plan, job);
    *work -= job->unsliced_work;
    navigator_free(&plan->navigator);
    sampler_free(plan->sampler);
    atlas_release(plan->atlas);
    route_free(&plan->route);
    free(plan->bodies);
    grid_update_free(&plan->update);
    terrain_release(plan->terrain);
    terrain_release(plan->base);
    return true;
}

static void free_plan(Job *job) {
    free(CONTAINER_OF(job, Plan, job));
}

/* Freeing a large search takes time, so the answer does not wait for that. */
static void finish(Job *job) {
    Plan *plan = CONTAINER_OF(job, Plan, job);
    const Inquiry *inquiry = &plan->inquiry;
    Host *host = inquiry->fleet->host;
    Route *answer = &inquiry->findings->route;
    answer->way = way_copy(&plan->route.way);
    answer->stats = plan->route.stats;
    answer->stats.time_ns = job->busy_ns;
    host->searches.counters.expanded += answer->stats.expanded;
    inquiry_leave(inquiry, plan->base, plan->tactics.heuristic == HEURISTIC_LANDMARKS ? plan->atlas : NULL);
    search_pool_lend(&host->searches, &plan->lent_bytes, 0);
    batch_release(host, inquiry->batch);
    plan->job =
        (Job){.run = dismantle, .finish = free_plan, .unsliced_work = (int64_t)(bytes_of(plan) / BYTES_FREED_PER_WORK)};
    job_queue_push(&host->jobs, &plan->job);
}

static bool needs_lift(const Trip *trip, const Grid *grid) {
    const Places goals = station_lookup(grid, &trip->goal, &trip->station);
    bool needs = true;
    for (size_t i = 0; i < goals.count; i++) {
        needs &= goals.places[i].floor != trip->position.floor;
    }
    return needs;
}

static Status check(const Inquiry *inquiry, Trip *trip) {
    const Question *question = inquiry->question;
    const Grid *grid = inquiry->fleet->map->grid;
    if (grid->frame->graph && algorithm_samples(question->algorithm)) {
        return STATUS_NEEDS_GRID;
    }
    if (question->tactics.heuristic == HEURISTIC_LANDMARKS && !grid->frame->graph &&
        rect_cells(grid_bounds(grid)) > ATLAS_MAX_CELLS) {
        return STATUS_NO_LANDMARKS;
    }
    const Status status =
        trip_apply(trip, inquiry->reports, grid, inquiry->batch->wishes->cells_meant, &inquiry->findings->at_goal);
    return status == STATUS_OK && algorithm_is_unguided(question->algorithm) && needs_lift(trip, grid)
               ? STATUS_NEEDS_LIFT
               : status;
}

static Tactics tactics_for(const Question *question) {
    const Algorithm algorithm = question->algorithm;
    Tactics tactics = question->tactics;
    tactics.alone = tactics_cut_short(&tactics);
    tactics.forwards = tactics.alone || algorithm == ALGORITHM_A_STAR || algorithm == ALGORITHM_DIJKSTRA ||
                       algorithm == ALGORITHM_LPA_STAR;
    tactics.on_cells = tactics.forwards || algorithm == ALGORITHM_D_STAR_LITE;
    tactics.heuristic = algorithm == ALGORITHM_DIJKSTRA ? HEURISTIC_ZERO : tactics.heuristic;
    return tactics;
}

void plan_begin(const Inquiry *inquiry) {
    Findings *findings = inquiry->findings;
    Route *answer = &findings->route;
    const Map *map = inquiry->fleet->map;
    answer->map_version = map->version;
    findings->status = check(inquiry, &answer->trip);
    Plan *plan = findings->status == STATUS_OK ? calloc(1, sizeof *plan) : NULL;
    Terrain *base = plan ? inquiry_terrain(inquiry, &answer->trip.vehicle) : NULL;
    if (!base) {
        findings->status = findings->status == STATUS_OK ? STATUS_NO_MEMORY : findings->status;
        free(plan);
        return;
    }
    plan->inquiry = *inquiry;
    plan->base = base;
    plan->out_of_memory = !fleet_bodies(inquiry->fleet, &inquiry->changes->source, &plan->bodies, &plan->body_count);
    if (inquiry->batch->wishes->records) {
        findings->recording = recording_new(map->grid, grid_budget(map->grid));
        plan->out_of_memory |= !findings->recording;
    }
    plan->route = route_copy(answer);
    plan->tactics = tactics_for(inquiry->question);
    const bool names_landmarks = plan->tactics.heuristic == HEURISTIC_LANDMARKS;
    const bool is_as_session = !plan->tactics.on_cells && !tactics_need_lens(&plan->tactics);
    plan->atlas = names_landmarks || is_as_session ? inquiry_atlas(inquiry, &base->profile, is_as_session) : NULL;
    plan->began_ns = inquiry->question->clock_ns();
    plan->job = (Job){.run = run,
                      .may_resume = may_resume,
                      .finish = finish,
                      .unsliced_work = (int64_t)(delta_weight(inquiry->changes, map->grid) / EDITED_CELLS_PER_WORK)};
    batch_hold(inquiry->batch);
    job_queue_push(&inquiry->fleet->host->jobs, &plan->job);
}
