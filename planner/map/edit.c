#include "planner/map/edit.h"

#include "planner/map/fixture.h"
#include "planner/map/graph/area.h"
#include "planner/map/source.h"

Status grid_edit(const Grid *base, const Delta *delta, const DeltaContext *context, GridUpdate *update, Fault *fault) {
    Grid *grid = grid_fork(base);
    uint64_t walls_kept = 0;
    Status status = grid ? delta_apply(delta, context, grid, &walls_kept, fault) : STATUS_NO_MEMORY;
    status = grid_update_conclude(base, grid, status, update);
    update->walls_kept = walls_kept;
    return status;
}

static Status resolve_own_place(const Grid *grid, Station *station, size_t index, bool cells_meant) {
    Place *place = &station->places[index];
    const Graph *graph = grid->frame->graph;
    if (place->form != PLACE_STATION) {
        const Status status = frame_check(grid->frame, place, cells_meant);
        return status == STATUS_OK ? place_snap(grid, place, GRAPH_ALL) : status;
    }
    const uint32_t node = graph ? graph_find_node(graph, station->nodes[index].text) : GRAPH_NONE;
    *place = node == GRAPH_NONE ? *place : graph->nodes[node].place;
    return !graph ? STATUS_NEEDS_GRAPH : node == GRAPH_NONE ? STATUS_NO_NODE : STATUS_OK;
}

static Status add_station(Grid *grid, Station *station, bool cells_meant, size_t *fault) {
    for (*fault = 0; *fault < station->count; ++*fault) {
        const Status status = resolve_own_place(grid, station, *fault, cells_meant);
        if (status != STATUS_OK) {
            return status;
        }
    }
    free(station->nodes);
    station->nodes = NULL;
    Entry *entry = &station->entry;
    const Station *old = grid_station(grid, &entry->name);
    if (old && station_equal(old, station)) {
        return STATUS_OK;
    }
    return entry_charge(entry, grid_budget(grid), sizeof *station + station->count * sizeof(Place))
               ? grid_put(grid, ROSTER_STATIONS, &entry->name, entry)
               : STATUS_NO_MEMORY;
}

/* It is named anew, since its corners or the number of its level may be others on this graph. */
static Status add_area(Grid *grid, Zone *area) {
    Entry *entry = &area->entry;
    entry->name = area_name(&area->where, &area->rules);
    const Entry *twin = roster_find(grid->rosters[ROSTER_AREAS], &entry->name);
    const bool outlasted = twin && expiry_first(twin->expires_ms, entry->expires_ms) == entry->expires_ms;
    return outlasted ? STATUS_OK : grid_put(grid, ROSTER_AREAS, &entry->name, entry);
}

Status grid_add_entry(Grid *grid, GridRoster roster, Entry *entry, bool cells_meant, size_t *fault) {
    if (roster == ROSTER_STATIONS) {
        return add_station(grid, (Station *)entry, cells_meant, fault);
    }
    const Status status = zone_place((Zone *)entry, grid, cells_meant, fault);
    if (status != STATUS_OK) {
        return status;
    }
    return roster == ROSTER_AREAS ? add_area(grid, (Zone *)entry) : grid_put(grid, roster, &entry->name, entry);
}

/* For a gate that names no place, or with NULL for one that is to go: a layout's own is known though on no roster. */
static Status find_gate(const Grid *base, const Id *name, Zone *placeless) {
    Grid *gated = grid_with_gates(base);
    const Zone *known = gated ? (const Zone *)roster_find(gated->rosters[ROSTER_ZONES], name) : NULL;
    Status status = known && known->rules.is_gate ? STATUS_OK : STATUS_NO_ENTRY;
    if (!gated || (status == STATUS_OK && placeless && !where_copy(&known->where, &placeless->where))) {
        status = STATUS_NO_MEMORY;
    }
    grid_release(gated);
    return status;
}

Status grid_edit_traffic(const Grid *base, const TrafficChange *change, GridUpdate *update) {
    Grid *grid = grid_fork(base);
    if (grid) {
        grid->traffic = traffic_rules_after(&base->traffic, change);
    }
    return grid_update_conclude(base, grid, grid ? STATUS_OK : STATUS_NO_MEMORY, update);
}

Status grid_edit_entry(const Grid *base, GridRoster roster, const Id *name, Entry *entry, bool cells_meant,
                       GridUpdate *update, Fault *fault) {
    Zone *zone = roster == ROSTER_ZONES ? (Zone *)entry : NULL;
    if (entry ? zone && zone->is_placeless : !roster_find(base->rosters[roster], name)) {
        const Status found = roster == ROSTER_ZONES ? find_gate(base, name, zone) : STATUS_NO_ENTRY;
        if (found != STATUS_OK) {
            return found;
        }
        cells_meant = true;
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
    for (GridRoster roster = ROSTER_ZONES; roster < GRID_ROSTERS; roster++) {
        for (size_t i = 0; status == STATUS_OK && roster_holds_zones(roster) && i < roster_count(base->rosters[roster]);
             i++) {
            const Entry *zone = base->rosters[roster]->entries[i];
            if (zone->expires_ms && zone->expires_ms <= now_ms) {
                status = grid_put(grid, roster, &zone->name, NULL);
            }
        }
    }
    return grid_update_conclude(base, grid, status, update);
}
