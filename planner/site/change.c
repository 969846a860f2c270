#include "planner/site/change.h"

/* Comparing a cell with an upload's takes a fraction of a search's unit of work. */
enum { UPLOADED_CELLS_PER_WORK = 16 };

Status change_prepare(Effects *effects) {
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

uint64_t change_work(const Command *command, const Grid *grid) {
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

Status change_settle(Site *site, Effects *effects) {
    const Command *command = effects->command;
    const bool carries = command->kind == COMMAND_REPLACE && survey_carries(&command->survey, site->map.grid->frame);
    Status status = fleet_check(&site->fleet, effects->update.grid, carries, &effects->fault);
    if (status == STATUS_OK) {
        status = traffic_check(&site->fleet, effects->update.grid, command->wishes.force, &effects->fault);
    }
    return status != STATUS_OK ? status : command->dry_run ? rehearse_edit(site, effects) : commit_edit(site, effects);
}
