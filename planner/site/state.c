#include "planner/site/state.h"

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

void site_release(Site *site) {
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
