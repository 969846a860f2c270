#include "planner/site/site.h"

#include "planner/array.h"
#include "planner/ask/matrix.h"
#include "planner/ask/plan.h"

#include <utlist.h>

/* Comparing a cell with an upload's takes a fraction of a search's unit of work. */
enum { UPLOADED_CELLS_PER_WORK = 16 };

struct Site {
    Fleet fleet;
    SiteListener listener;
    Effects *edits; /* in order; the first is being worked out, and reports go on meanwhile */
    size_t users;
    int64_t next_expiry_ms;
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
    return site->next_expiry_ms;
}

static void conclude(Effects *effects, Status status) {
    const Site *site = effects->rehearsal ? effects->rehearsal : effects->site;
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
    if (!grid_update_reach(site->map.grid, update, kinds_widest_radius(&site->fleet.kinds)) ||
        !fleet_mark(&site->fleet, update, &effects->batch)) {
        return STATUS_NO_MEMORY;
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
    const Status status = copy ? fleet_copy(&copy->fleet, &site->fleet) : STATUS_NO_MEMORY;
    return status == STATUS_OK ? commit_edit(copy, effects) : status;
}

static Status settle_edit(Site *site, Effects *effects) {
    const Command *command = effects->command;
    const bool carries = command->kind == COMMAND_REPLACE && survey_carries(&command->survey, site->map.grid->frame);
    const Status status = fleet_check(&site->fleet, effects->update.grid, carries, &effects->fault);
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

static void end_edit(Site *site, Status status) {
    Effects *effects = site->edits;
    DL_DELETE(site->edits, effects);
    grid_update_free(&effects->update);
    free(effects->bodies);
    conclude(effects, status);
}

static void finish_edit(Job *job);

static void start_next_edit(Site *site) {
    while (site->edits) {
        Effects *effects = site->edits;
        const Command *command = effects->command;
        if (atomic_load(&site->fleet.closed)) {
            end_edit(site, STATUS_CLOSED);
        } else if (!expectation_holds(&command->expectation, site->map.version)) {
            end_edit(site, STATUS_STALE_VERSION);
        } else if (!fleet_bodies(&site->fleet, &command->delta.source, &effects->bodies, &effects->body_count)) {
            end_edit(site, STATUS_NO_MEMORY);
        } else {
            const uint64_t work = edit_work(command, site->map.grid);
            effects->grid = grid_retain(site->map.grid);
            effects->job = (Job){.run = run_edit, .finish = finish_edit, .unsliced_work = (int64_t)work};
            job_queue_push(&site->fleet.host->jobs, &effects->job);
            return;
        }
    }
}

static void finish_edit(Job *job) {
    Effects *effects = CONTAINER_OF(job, Effects, job);
    Site *site = effects->site;
    const Status status = atomic_load(&site->fleet.closed) ? STATUS_CLOSED : effects->status;
    end_edit(site, status == STATUS_OK ? settle_edit(site, effects) : status);
    start_next_edit(site);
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
    bool allocated = true;
    switch (command->kind) {
    case COMMAND_DELTA:
    case COMMAND_REPLACE:
    case COMMAND_ENTRY:
    case COMMAND_EXPIRE:
        DL_APPEND(site->edits, effects);
        if (site->edits == effects) {
            start_next_edit(site);
        }
        return;
    case COMMAND_REPORT:
        allocated = fleet_report(&site->fleet, command->reports, command->report_count, &effects->batch);
        break;
    case COMMAND_READ_ROUTES:
        /* A version that this map never had comes from before a restored backup, so everything is news. */
        effects->wishes.since = command->wishes.since > site->map.version ? 0 : command->wishes.since;
        allocated = fleet_read_all(&site->fleet, &effects->batch);
        break;
    case COMMAND_PLAN:
    case COMMAND_MATRIX:
        allocated = ask(site, command, effects);
        break;
    case COMMAND_READ_MAP:
        break;
    }
    conclude(effects, allocated ? STATUS_OK : STATUS_NO_MEMORY);
}

bool host_deliver(Host *host) {
    Batch *batch = host->finished;
    if (!batch) {
        return false;
    }
    DL_DELETE(host->finished, batch);
    Effects *effects = CONTAINER_OF(batch, Effects, batch);
    if (atomic_load(&effects->site->fleet.closed)) {
        effects->status = STATUS_CLOSED;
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
