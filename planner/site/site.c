/* Changes of the map take turns, while reports go on beside them. Under traffic, and while a change may bring that,
 * reports and reads take their turns too, and each change or report is followed by a run of the coordinator. */
#include "planner/site/site.h"

#include "planner/array.h"
#include "planner/ask/matrix.h"
#include "planner/ask/plan.h"
#include "planner/traffic/traffic.h"

#include <utlist.h>

/* Comparing a cell with an upload's takes a fraction of a search's unit of work. */
enum { UPLOADED_CELLS_PER_WORK = 16 };

struct Site {
    Fleet fleet;
    SiteListener listener;
    Traffic *traffic;
    Effects *queue;      /* in order */
    size_t in_hand;      /* how many at its head are being worked out */
    size_t strict_count; /* of those in it that no report may pass */
    size_t fleet_count;  /* of the commands that sessions may still be working on */
    size_t users;
    bool is_rehearsal;
    int64_t next_expiry_ms, traffic_deadline_ms;
    Leftovers leftovers;
    Map map;
};

Site *site_new(Host *host, Grid *grid, const SiteOptions *options) {
    Site *site = calloc(1, sizeof *site);
    if (!site || !search_pool_reserve(&host->searches, sizeof *site)) {
        free(site);
        return NULL;
    }
    site->users = 1;
    site->listener = options->listener;
    site->map.grid = grid_retain(grid);
    site->map.version = options->version;
    site->next_expiry_ms = grid_next_expiry(grid);
    site->fleet.host = host;
    site->fleet.kinds.pool = &host->searches.kinds;
    site->fleet.map = &site->map;
    site->fleet.listener = options->listener.fleet;
    site->fleet.revision_floor = options->revision_floor;
    return site;
}

static void site_release(Site *site) {
    if (--site->users == 0) {
        traffic_free(site->traffic);
        fleet_free(&site->fleet);
        search_pool_adjust(&site->fleet.host->searches, sizeof *site, 0);
        leftovers_tidy(&site->leftovers, NULL);
        block_history_clear(&site->map.history);
        grid_release(site->map.grid);
        free(site);
    }
}

void site_close(Site *site) {
    atomic_store(&site->fleet.closed, true);
    site_release(site);
}

const Map *site_map(const Site *site) {
    return &site->map;
}

Fleet *site_fleet(Site *site) {
    return &site->fleet;
}

int64_t site_next_expiry(const Site *site) {
    return expiry_first(site->next_expiry_ms, site->traffic_deadline_ms);
}

bool site_has_steps_released(const Site *site, Fault *fault) {
    return fleet_may_be_moving(&site->fleet, fault);
}

/* The site that a command acts on. */
static Site *stage_of(const Effects *effects) {
    return effects->rehearsal ? effects->rehearsal : effects->site;
}

static bool is_closed(const Site *site) {
    return atomic_load(&site->fleet.closed);
}

static void conclude(Effects *effects, Status status) {
    const Site *site = stage_of(effects);
    effects->status = status;
    grid_release(effects->grid);
    effects->grid = grid_retain(site->map.grid);
    effects->version = site->map.version;
    effects->sessions = site->fleet.open_count;
    batch_release(site->fleet.host, &effects->batch);
}

static Status make_update(Effects *effects) {
    const Command *command = effects->command;
    const bool cells_meant = command->wishes.cells_meant;
    const DeltaContext context = {command->now_ms, cells_meant, effects->bodies, effects->body_count};
    switch (command->kind) {
    case COMMAND_DELTA:
        return grid_edit(effects->grid, &command->delta, &context, &effects->update, &effects->fault);
    case COMMAND_REPLACE:
        return grid_replace(effects->grid, &command->survey, &effects->update, &effects->fault);
    case COMMAND_ENTRY:
        return grid_edit_entry(effects->grid, command->roster, &command->name, command->entry, cells_meant,
                               &effects->update, &effects->fault);
    case COMMAND_TRAFFIC:
        return grid_edit_traffic(effects->grid, &command->traffic, &effects->update);
    default:
        return grid_expire(effects->grid, command->now_ms, &effects->update);
    }
}

static uint64_t edit_work(const Command *command, const Grid *grid) {
    if (command->kind == COMMAND_DELTA) {
        return delta_weight(&command->delta, grid) / EDITED_CELLS_PER_WORK;
    }
    if (command->kind == COMMAND_REPLACE) {
        return rect_cells(grid_bounds(command->survey.grid)) / UPLOADED_CELLS_PER_WORK;
    }
    if (command->kind == COMMAND_EXPIRE) {
        return grid->layers[GRID_BLOCKS]->tiles_in_use * TILE_CELLS / UPLOADED_CELLS_PER_WORK;
    }
    const bool is_zone = command->entry && command->roster == ROSTER_ZONES;
    return is_zone ? where_weight(&((const Zone *)command->entry)->where, grid) / EDITED_CELLS_PER_WORK : 0;
}

static bool run_edit(Job *job, int64_t *work) {
    Effects *effects = CONTAINER_OF(job, Effects, job);
    *work -= job->unsliced_work;
    effects->status = make_update(effects);
    return true;
}

static Status commit_edit(Site *site, Effects *effects) {
    GridUpdate *update = &effects->update;
    const Command *command = effects->command;
    const bool changes = update->changed || command->kind == COMMAND_REPLACE;
    const bool keeps_traffic = site->traffic && traffic_outlasts(site->map.grid, update->grid);
    const bool begins_traffic = update->grid->traffic.enabled && !keeps_traffic;
    Traffic *traffic = begins_traffic ? traffic_new(&site->fleet, update->grid, site->is_rehearsal) : NULL;
    if ((begins_traffic && !traffic) ||
        !grid_update_reach(site->map.grid, update, kinds_widest_radius(&site->fleet.kinds)) ||
        !fleet_mark(&site->fleet, update, &effects->batch)) {
        traffic_free(traffic);
        return STATUS_NO_MEMORY;
    }
    if (keeps_traffic) {
        traffic_note_update(site->traffic, site->map.grid, update);
    } else {
        traffic_free(site->traffic);
        site->traffic = traffic;
        site->traffic_deadline_ms = 0;
    }
    effects->changed = update->changed;
    effects->walls_kept = update->walls_kept;
    Grid *before = site->map.grid;
    block_history_add(&site->map.history, site->map.version, before, update->grid);
    site->map.grid = grid_retain(update->grid);
    site->map.version += changes;
    leftovers_tidy(&site->leftovers, update->grid);
    site->next_expiry_ms = grid_next_expiry(update->grid);
    change_log_append(&site->map.log, &update->falls);
    if (site->listener.map_changed && (changes || update->renewed)) {
        site->listener.map_changed(site->listener.fleet.context, &site->map, changes ? before : NULL, command);
    }
    grid_release(before);
    fleet_wake(&effects->batch);
    return STATUS_OK;
}

/* A dry run is a real one on a copy of the site, which nobody listens to. */
static Status rehearse_edit(const Site *site, Effects *effects) {
    Site *copy = site_new(site->fleet.host, site->map.grid, &(SiteOptions){.version = site->map.version});
    effects->rehearsal = copy;
    if (!copy) {
        return STATUS_NO_MEMORY;
    }
    copy->is_rehearsal = true;
    const Status status = fleet_copy(&copy->fleet, &site->fleet);
    return status == STATUS_OK ? commit_edit(copy, effects) : status;
}

static Status settle_edit(Site *site, Effects *effects) {
    const Command *command = effects->command;
    const bool carries = command->kind == COMMAND_REPLACE && survey_carries(&command->survey, site->map.grid->frame);
    Status status = fleet_check(&site->fleet, effects->update.grid, carries, &effects->fault);
    if (status == STATUS_OK) {
        status = traffic_check(&site->fleet, effects->update.grid, command->wishes.force, &effects->fault);
    }
    return status != STATUS_OK ? status : command->dry_run ? rehearse_edit(site, effects) : commit_edit(site, effects);
}

bool expectation_holds(const Expectation *expectation, uint64_t version) {
    for (size_t i = 0; i < expectation->count; i++) {
        if (expectation->versions[i] == version) {
            return true;
        }
    }
    return !expectation->required || expectation->any_version;
}

static bool is_edit(const Command *command) {
    return command->kind <= COMMAND_EXPIRE;
}

static bool may_begin_traffic(const Command *command) {
    return command->kind == COMMAND_TRAFFIC ||
           (command->kind == COMMAND_REPLACE && command->survey.grid->traffic.enabled);
}

static bool is_strict(const Command *command) {
    return !is_edit(command) || may_begin_traffic(command);
}

static bool is_report(const Command *command) {
    return command->kind == COMMAND_REPORT && (!command->report_count || command->reports->kind != REPORT_READ);
}

static void hand_to_fleet(Effects *effects, Status status) {
    effects->is_with_fleet = true;
    effects->site->fleet_count++;
    conclude(effects, status);
}

/* For reads, and for reports without traffic. */
static Status tell_fleet(Site *site, Effects *effects) {
    const Command *command = effects->command;
    /* A version that this map never had comes from before a restored backup, so everything is news. */
    effects->wishes.since = command->wishes.since > site->map.version ? 0 : command->wishes.since;
    const bool allocated = command->kind == COMMAND_REPORT
                               ? fleet_report(&site->fleet, command->reports, command->report_count, &effects->batch)
                               : fleet_read_all(&site->fleet, &effects->batch);
    return allocated ? STATUS_OK : STATUS_NO_MEMORY;
}

static void end_first(Site *site, Status status) {
    Effects *effects = site->queue;
    DL_DELETE(site->queue, effects);
    site->in_hand -= site->in_hand > 0;
    site->strict_count -= is_strict(effects->command);
    grid_update_free(&effects->update);
    free(effects->bodies);
    hand_to_fleet(effects, status);
}

static void start_next(Site *site);

static bool run_turn(Job *job, int64_t *work) {
    *work -= job->unsliced_work;
    traffic_run(stage_of(CONTAINER_OF(job, Effects, job))->traffic);
    return true;
}

static void finish_turn(Job *job) {
    const Effects *first = CONTAINER_OF(job, Effects, job);
    Site *site = first->site;
    Site *stage = stage_of(first);
    const bool whole = !is_closed(site) && traffic_publish(stage->traffic, !first->batch.unheard);
    stage->traffic_deadline_ms = traffic_deadline(stage->traffic);
    if (!is_closed(site) && stage->listener.rescheduled) {
        stage->listener.rescheduled(stage->listener.fleet.context);
    }
    while (site->in_hand) {
        Effects *effects = site->queue;
        const bool with_others = is_edit(effects->command) ? !effects->batch.unheard : effects->wishes.with_others;
        const bool answered =
            whole && effects->status == STATUS_OK && traffic_answer(stage->traffic, &effects->batch, with_others);
        end_first(site, answered ? STATUS_OK : STATUS_NO_MEMORY);
    }
    start_next(site);
}

/* All the reports that wait in a row share one run. False without memory. */
static bool begin_turn(Site *site) {
    Effects *first = site->queue;
    Site *stage = stage_of(first);
    stage->traffic = stage->traffic ? stage->traffic : traffic_new(&stage->fleet, stage->map.grid, false);
    if (!stage->traffic || !traffic_begin(stage->traffic, first->command->now_ms)) {
        return false;
    }
    site->in_hand = is_edit(first->command);
    for (Effects *effects = first; effects && is_report(effects->command); effects = effects->next) {
        const Command *command = effects->command;
        const bool heard = traffic_hear(stage->traffic, command->reports, command->report_count, &effects->batch);
        effects->status = heard ? STATUS_OK : STATUS_NO_MEMORY;
        site->in_hand++;
    }
    first->job = (Job){.run = run_turn, .finish = finish_turn, .unsliced_work = traffic_work(stage->traffic)};
    job_queue_push(&site->fleet.host->jobs, &first->job);
    return true;
}

static void finish_edit(Job *job) {
    Effects *effects = CONTAINER_OF(job, Effects, job);
    Site *site = effects->site;
    Status status = is_closed(site) ? STATUS_CLOSED : effects->status;
    status = status == STATUS_OK ? settle_edit(site, effects) : status;
    if (status != STATUS_OK || !fleet_is_directed(&stage_of(effects)->fleet)) {
        end_first(site, status);
    } else if (!begin_turn(site)) {
        end_first(site, STATUS_NO_MEMORY);
    }
    start_next(site);
}

static void begin_edit(Site *site, Effects *effects) {
    const Command *command = effects->command;
    if (!expectation_holds(&command->expectation, site->map.version)) {
        end_first(site, STATUS_STALE_VERSION);
    } else if (!fleet_bodies(&site->fleet, &command->delta.source, &effects->bodies, &effects->body_count)) {
        end_first(site, STATUS_NO_MEMORY);
    } else {
        const uint64_t work = edit_work(command, site->map.grid);
        effects->grid = grid_retain(site->map.grid);
        effects->job = (Job){.run = run_edit, .finish = finish_edit, .unsliced_work = (int64_t)work};
        job_queue_push(&site->fleet.host->jobs, &effects->job);
        site->in_hand = 1;
    }
}

static void start_next(Site *site) {
    while (site->queue && !site->in_hand) {
        Effects *effects = site->queue;
        const Command *command = effects->command;
        if (is_closed(site)) {
            end_first(site, STATUS_CLOSED);
        } else if (may_begin_traffic(command) && site->fleet_count) {
            return;
        } else if (is_edit(command)) {
            begin_edit(site, effects);
        } else if (!is_report(command) || !fleet_is_directed(&site->fleet)) {
            end_first(site, tell_fleet(site, effects));
        } else if (!begin_turn(site)) {
            end_first(site, STATUS_NO_MEMORY);
        }
    }
}

static bool ask(Site *site, const Command *command, Effects *effects) {
    effects->findings = calloc(1, sizeof(Findings));
    const Inquiry inquiry = {&command->question, command->reports, command->report_count,
                             &command->delta,    command->now_ms,  &site->fleet,
                             &site->leftovers,   &effects->batch,  effects->findings};
    if (effects->findings) {
        (command->kind == COMMAND_PLAN ? plan_begin : matrix_begin)(&inquiry);
    }
    return effects->findings != NULL;
}

void site_apply(Site *site, const Command *command, Effects *effects, EffectsReady *ready) {
    *effects = (Effects){.site = site, .command = command, .wishes = command->wishes, .ready = ready};
    effects->batch.wishes = &effects->wishes;
    effects->batch.unheard = command->kind == COMMAND_EXPIRE;
    site->users++;
    batch_hold(&effects->batch);
    if (command->kind == COMMAND_READ_MAP) {
        conclude(effects, STATUS_OK);
    } else if (command->kind == COMMAND_PLAN || command->kind == COMMAND_MATRIX) {
        conclude(effects, ask(site, command, effects) ? STATUS_OK : STATUS_NO_MEMORY);
    } else if (is_edit(command) || site->strict_count || fleet_is_directed(&site->fleet)) {
        DL_APPEND(site->queue, effects);
        site->strict_count += is_strict(command);
        start_next(site);
    } else {
        hand_to_fleet(effects, tell_fleet(site, effects));
    }
}

bool host_deliver(Host *host) {
    Batch *batch = host->finished;
    if (!batch) {
        return false;
    }
    DL_DELETE(host->finished, batch);
    Effects *effects = CONTAINER_OF(batch, Effects, batch);
    if (is_closed(effects->site)) {
        effects->status = STATUS_CLOSED;
    }
    if (effects->is_with_fleet) {
        effects->site->fleet_count--;
        start_next(effects->site);
    }
    if (effects->ready) {
        effects->ready(effects);
    }
    return true;
}

void site_execute(Site *site, const Command *command, Effects *effects) {
    Host *host = site->fleet.host;
    site_apply(site, command, effects, NULL);
    do {
        job_queue_drain(&host->jobs);
    } while (host_deliver(host));
}

void effects_free(Effects *effects) {
    if (effects->site) {
        batch_free(&effects->batch);
        findings_free(effects->findings);
        grid_release(effects->grid);
        if (effects->rehearsal) {
            site_release(effects->rehearsal);
        }
        site_release(effects->site);
        effects->site = NULL;
    }
}

void command_free(Command *command) {
    delta_free(&command->delta);
    grid_release(command->survey.grid);
    entry_release(command->entry);
    reports_free(command->reports, command->report_count);
    *command = (Command){0};
}
