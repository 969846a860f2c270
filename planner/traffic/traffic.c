#include "planner/traffic/traffic.h"

#include "planner/traffic/bulletin.h"
#include "planner/traffic/hearing.h"

/* In units of work. */
enum { WORK_PER_MOVER = 8, WORK_PER_LINK = 4 };

bool fleet_may_be_moving(const Fleet *fleet, Fault *fault) {
    for (const Session *session = fleet->sessions; session; session = session->hh.next) {
        if (session->trip.release && holding_may_move(&session->trip.release->holding)) {
            *fault = (Fault){.part = PART_SESSION, .name = session->route.session};
            return true;
        }
    }
    return false;
}

Status traffic_check(const Fleet *fleet, const Grid *next, bool force, Fault *fault) {
    const Status status = network_check(next);
    if (status != STATUS_OK) {
        return status;
    }
    for (const Session *session = fleet->sessions; next->traffic.enabled && !fleet_is_directed(fleet) && session;
         session = session->hh.next) {
        if (session->open && !vehicle_suits_traffic(&session->trip.vehicle, next->frame)) {
            *fault = (Fault){.part = PART_SESSION, .name = session->route.session};
            return STATUS_NEEDS_RADIUS;
        }
    }
    return !(force && !next->traffic.enabled) && releases_end(fleet->map->grid, next) &&
                   fleet_may_be_moving(fleet, fault)
               ? STATUS_IS_RELEASED
               : STATUS_OK;
}

bool traffic_outlasts(const Grid *before, const Grid *after) {
    return before->traffic.enabled && !releases_end(before, after) && before->traffic.pitch == after->traffic.pitch;
}

Traffic *traffic_new(Fleet *fleet, const Grid *grid, bool is_rehearsal) {
    Traffic *traffic = calloc(1, sizeof *traffic);
    if (!traffic) {
        return NULL;
    }
    traffic->fleet = fleet;
    traffic->is_rehearsal = is_rehearsal;
    traffic->map_has_changed = true;
    Network *network = traffic->network = network_new(grid);
    if (network) {
        claims_reset(&traffic->claims, network, 0);
        traffic->visits = budget_allocate_zeros(network->budget, network->node_count, sizeof(uint32_t));
    }
    if (!traffic->visits || traffic->claims.failed || !flow_init(&traffic->flow, network)) {
        traffic_free(traffic);
        return NULL;
    }
    return traffic;
}

/* Moves what the last run has counted into the host's sums. */
static void report_counters(Traffic *traffic) {
    Host *host = traffic->fleet->host;
    TrafficCounters *own = &traffic->counters;
    TrafficCounters *told = &traffic->told_counters;
    host->traffic.waiting += own->waiting - told->waiting;
    host->traffic.stuck += own->stuck - told->stuck;
    host->traffic.silent += own->silent - told->silent;
    host->traffic.goals_reached += own->goals_reached - told->goals_reached;
    host->traffic.knots += own->knots - told->knots;
    host->searches.counters.replans += own->replans - told->replans;
    *told = *own;
}

void traffic_free(Traffic *traffic) {
    if (!traffic) {
        return;
    }
    while (traffic->movers) {
        hearing_unseat(traffic, traffic->movers);
    }
    traffic->counters = traffic->told_counters;
    traffic->counters.waiting = traffic->counters.stuck = traffic->counters.silent = 0;
    report_counters(traffic);
    search_pool_lend(&traffic->fleet->host->searches, &traffic->lent_bytes, 0);
    claims_free(&traffic->claims);
    gates_free(&traffic->gates);
    flow_free(&traffic->flow);
    budget_free(traffic->visits);
    network_free(traffic->network);
    free(traffic->changes.areas);
    free(traffic->remarked);
    free(traffic);
}

void traffic_note_update(Traffic *traffic, const Grid *before, const GridUpdate *update) {
    const Grid *after = update->grid;
    const Areas *const lists[] = {&update->rises, &update->falls};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i]->count; k++) {
            traffic->changes_are_lost |= !areas_add(&traffic->changes, lists[i]->areas[k]);
        }
    }
    traffic->map_has_changed |= update->changed > 0;
    traffic->paces_have_changed |= (before->rosters[ROSTER_ZONES] != after->rosters[ROSTER_ZONES] ||
                                    before->layers[GRID_SPEEDS] != after->layers[GRID_SPEEDS]) &&
                                   (grid_limits_speeds(before) || grid_limits_speeds(after));
    traffic->has_lanes &= before->layers[GRID_LAYOUT] == after->layers[GRID_LAYOUT];
    traffic->epoch++;
    for (Mover *mover = traffic->movers; before->rosters[ROSTER_STATIONS] != after->rosters[ROSTER_STATIONS] && mover;
         mover = mover->next) {
        mover->is_stale |= mover_trip(mover)->has_goal && mover_trip(mover)->goal.form == PLACE_STATION;
    }
}

bool traffic_begin(Traffic *traffic, int64_t now_ms) {
    const Fleet *fleet = traffic->fleet;
    const SearchPool *pool = &fleet->host->searches;
    const size_t reserved = budget_reserved(&pool->budget);
    traffic->rules = fleet->map->grid->traffic;
    traffic->now_ms = now_ms > traffic->now_ms ? now_ms : traffic->now_ms;
    traffic->has_failed = false;
    traffic->search_limit = reserved < pool->budget.limit_bytes ? (pool->budget.limit_bytes - reserved) / 2 : 0;
    for (View *view = traffic->views; view; view = view->next) {
        view_follow_map(view);
    }
    if (!gates_update(&traffic->gates, traffic->network, fleet->map->grid)) {
        return false;
    }
    for (Session *session = fleet->sessions; !traffic->is_whole && session; session = session->hh.next) {
        if (session->open && !session->mover && !hearing_seat(traffic, session)) {
            return false;
        }
    }
    traffic->is_whole = true;
    return true;
}

static void hear(Traffic *traffic, Task *task) {
    Answer *answer = &task->answer;
    Session *session = session_for(traffic->fleet, task);
    if (!session) {
        return;
    }
    answer->status = session_admit(session, task);
    answer->created = !session->open;
    if (answer->status == STATUS_OK && !answer->ignored) {
        answer->status = hearing_take(traffic, session, task);
        if (answer->status == STATUS_OK && session->mover) {
            session->mover->has_reported = true;
        }
    }
    kind_release(task->kind);
    task->kind = NULL;
    if (!session->open) {
        session_remove(session);
    }
}

bool traffic_hear(Traffic *traffic, const Report *reports, size_t count, Batch *batch) {
    if (!batch_extend(batch, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        batch->tasks[i].report = &reports[i];
        hear(traffic, &batch->tasks[i]);
    }
    return true;
}

int64_t traffic_work(const Traffic *traffic) {
    const Network *network = traffic->network;
    uint64_t work = traffic->mover_count * WORK_PER_MOVER + areas_cells(&traffic->changes) +
                    (traffic->new_goal_count + traffic->counters.stuck +
                     traffic->map_has_changed * (1 + traffic->mover_count / 8)) *
                        network->node_count / 2;
    for (const View *view = traffic->views; view; view = view->next) {
        work += view->is_built
                    ? 0
                    : (uint64_t)network->link_count * WORK_PER_LINK + rect_cells(grid_bounds(view->terrain->grid)) / 8;
    }
    return (int64_t)work;
}

bool traffic_publish(Traffic *traffic, bool is_heard) {
    Host *host = traffic->fleet->host;
    for (Mover *mover = traffic->movers; mover; mover = mover->next) {
        mover->listed_in = NULL;
        mover->has_changed = mover->bulletin && mover->is_news;
        if (mover->bulletin) {
            mover->session->unannounced |= mover->has_changed && !is_heard;
            host->searches.counters.expanded += mover->guide.expanded;
            bulletin_publish(mover);
        }
    }
    if (!traffic->is_rehearsal) {
        report_counters(traffic);
    }
    search_pool_lend(&host->searches, &traffic->lent_bytes, traffic->search_bytes);
    return !traffic->has_failed;
}

static void answer_with(Task *task, Session *session) {
    route_free(&task->answer.route);
    task->answer.route = route_copy(&session->route);
    task->answer.route.map_version = session->fleet->map->version;
    task->answer.news = true;
    session->mover->listed_in = task->batch;
}

static bool is_owed(const Mover *mover, const Batch *batch) {
    return (mover->has_changed || mover->session->unannounced) && mover->listed_in != batch &&
           mover->session->route.way.frame;
}

bool traffic_answer(Traffic *traffic, Batch *batch, bool with_others) {
    const size_t reported = batch->count;
    for (Task *task = batch->tasks; task < batch->tasks + reported; task++) {
        Session *session =
            task->answer.status == STATUS_OK ? session_find(traffic->fleet, &task->report->session) : NULL;
        if (session && session->route.way.frame) {
            answer_with(task, session);
        } else if (task->answer.status == STATUS_OK && task->report->kind != REPORT_CLOSE) {
            task->answer.status = session ? STATUS_NO_MEMORY : STATUS_NO_SESSION;
        }
    }
    size_t owed = 0;
    for (const Mover *mover = traffic->movers; with_others && mover; mover = mover->next) {
        owed += is_owed(mover, batch);
    }
    if (!batch_extend(batch, owed)) {
        return false;
    }
    Task *task = batch->tasks + reported;
    for (Mover *mover = traffic->movers; with_others && mover; mover = mover->next) {
        if (is_owed(mover, batch)) {
            answer_with(task++, mover->session);
        }
        mover->session->unannounced = false;
    }
    return true;
}

int64_t traffic_deadline(const Traffic *traffic) {
    return traffic ? traffic->deadline_ms : 0;
}
