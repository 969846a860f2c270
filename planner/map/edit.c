#include "planner/map/edit.h"

#include "planner/map/source.h"

Status grid_edit(const Grid *base, const Delta *delta, const DeltaContext *context, GridUpdate *update, Fault *fault) {
    Grid *grid = grid_fork(base);
    uint64_t walls_kept = 0;
    Status status = grid ? delta_apply(delta, context, grid, &walls_kept, fault) : STATUS_NO_MEMORY;
    status = grid_update_conclude(base, grid, status, update);
    update->walls_kept = walls_kept;
    return status;
}

static Status add_station(Grid *grid, Station *station, bool cells_meant, size_t *fault) {
    for (*fault = 0; *fault < station->count; ++*fault) {
        const Status status = frame_check(grid->frame, &station->places[*fault], cells_meant);
        if (status != STATUS_OK) {
            return status;
        }
    }
    Entry *entry = &station->entry;
    const Station *old = grid_station(grid, &entry->name);
    if (old && station_equal(old, station)) {
        return STATUS_OK;
    }
    return entry_charge(entry, grid_budget(grid), sizeof *station + station->count * sizeof(Place))
               ? grid_put(grid, ROSTER_STATIONS, &entry->name, entry)
               : STATUS_NO_MEMORY;
}

Status grid_add_entry(Grid *grid, GridRoster roster, Entry *entry, bool cells_meant, size_t *fault) {
    if (roster == ROSTER_STATIONS) {
        return add_station(grid, (Station *)entry, cells_meant, fault);
    }
    const Status status = zone_place((Zone *)entry, grid, cells_meant, fault);
    return status == STATUS_OK ? grid_put(grid, roster, &entry->name, entry) : status;
}

Status grid_edit_entry(const Grid *base, GridRoster roster, const Id *name, Entry *entry, bool cells_meant,
                       GridUpdate *update, Fault *fault) {
    if (!entry && !roster_find(base->rosters[roster], name)) {
        return STATUS_NO_ENTRY;
    }
    Grid *grid = grid_fork(base);
    const Status status = !grid   ? STATUS_NO_MEMORY
                          : entry ? grid_add_entry(grid, roster, entry, cells_meant, &fault->place)
                                  : grid_put(grid, roster, name, NULL);
    return grid_update_conclude(base, grid, status, update);
}

Status grid_expire(const Grid *base, int64_t now_ms, GridUpdate *update) {
    Grid *grid = grid_fork(base);
    Status status = grid ? sources_expire(grid, now_ms) : STATUS_NO_MEMORY;
    for (size_t i = 0; status == STATUS_OK && i < roster_count(base->rosters[ROSTER_ZONES]); i++) {
        const Entry *zone = &grid_zone_at(base, i)->entry;
        if (zone->expires_ms && zone->expires_ms <= now_ms) {
            status = grid_put(grid, ROSTER_ZONES, &zone->name, NULL);
        }
    }
    return grid_update_conclude(base, grid, status, update);
}
