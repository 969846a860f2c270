#include "planner/site/site.h"

#include "planner/array.h"

#include <utlist.h>

/* Editing a cell, or comparing it with an upload's, takes a fraction of a search's unit of work. */
enum { EDITED_CELLS_PER_WORK = 2, UPLOADED_CELLS_PER_WORK = 16 };

struct Site {
    Fleet fleet;
    SiteListener listener;
    Effects *edits; /* in order; the first is being worked out, and reports go on meanwhile */
    size_t users;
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
    site->fleet.host = host;
    site->fleet.map = &site->map;
    site->fleet.listener = options->listener.fleet;
    site->fleet.revision_floor = options->revision_floor;
    return site;
}

static void site_release(Site *site) {
    if (--site->users == 0) {
        fleet_free(&site->fleet);
        search_pool_adjust(&site->fleet.host->searches, sizeof *site, 0);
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

static void conclude(Effects *effects, Status status) {
    const Site *site = effects->site;
    effects->status = status;
    grid_release(effects->grid);
    effects->grid = grid_retain(site->map.grid);
    effects->version = site->map.version;
    effects->sessions = site->fleet.open_count;
    batch_release(site->fleet.host, &effects->batch);
}

static bool same_size(const Grid *a, const Grid *b) {
    return a->width == b->width && a->height == b->height;
}

static bool run_edit(Job *job, int64_t *work) {
    Effects *effects = CONTAINER_OF(job, Effects, job);
    const Command *command = effects->command;
    *work -= job->unsliced_work;
    if (command->kind == COMMAND_DELTA) {
        effects->status = grid_edit(effects->grid, &command->delta, &effects->update, &effects->fault);
    } else if (same_size(effects->grid, command->upload)) {
        effects->status = grid_replace(effects->grid, command->upload, &effects->update);
    } else {
        effects->update.grid = grid_retain(command->upload);
    }
    return true;
}

static Status commit_edit(Site *site, Effects *effects) {
    GridUpdate *update = &effects->update;
    const bool is_delta = effects->command->kind == COMMAND_DELTA;
    if (!same_size(update->grid, site->map.grid) && (site->fleet.sessions || grid_has_overlay(site->map.grid))) {
        return STATUS_OTHER_SIZE;
    }
    if (!fleet_mark(&site->fleet, update, &effects->batch)) {
        return STATUS_NO_MEMORY;
    }
    effects->changed = update->changed;
    effects->walls_kept = update->walls_kept;
    if (update->changed || !is_delta) {
        grid_release(site->map.grid);
        site->map.grid = grid_retain(update->grid);
        site->map.version++;
        change_log_append(&site->map.log, &update->falls);
        if (site->listener.map_changed) {
            site->listener.map_changed(site->listener.fleet.context, &site->map, effects->command);
        }
    }
    fleet_wake(&effects->batch);
    return STATUS_OK;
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
        } else {
            const uint64_t work = command->kind == COMMAND_DELTA
                                      ? delta_cells(&command->delta) / EDITED_CELLS_PER_WORK
                                      : rect_cells(grid_bounds(command->upload)) / UPLOADED_CELLS_PER_WORK;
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
    end_edit(site, status == STATUS_OK ? commit_edit(site, effects) : status);
    start_next_edit(site);
}

void site_apply(Site *site, const Command *command, Effects *effects, EffectsReady *ready) {
    *effects = (Effects){.site = site, .command = command, .ready = ready};
    site->users++;
    batch_hold(&effects->batch);
    bool allocated = true;
    switch (command->kind) {
    case COMMAND_DELTA:
    case COMMAND_REPLACE:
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
        effects->batch.since = command->since > site->map.version ? 0 : command->since;
        allocated = fleet_read_all(&site->fleet, &effects->batch);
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
        grid_release(effects->grid);
        site_release(effects->site);
        effects->site = NULL;
    }
}

void command_free(Command *command) {
    delta_free(&command->delta);
    grid_release(command->upload);
    free(command->reports);
    *command = (Command){0};
}
