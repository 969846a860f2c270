#include "planner/library/handle.h"

/* Leaves room for the sums that are compared with it. */
#define MOST_MEMORY (SIZE_MAX / 2)

FleetpathMap *handle_new(GridBuilder *build, const void *source, size_t memory_bytes, FleetpathError *error) {
    FleetpathMap *map = malloc(sizeof *map);
    if (!map) {
        error_no_memory(error);
        return NULL;
    }
    host_init(&map->host, memory_bytes && memory_bytes < MOST_MEMORY ? memory_bytes : MOST_MEMORY, SIZE_MAX, SIZE_MAX);
    Grid *grid = build(source, &map->host.searches.budget, error);
    if (grid) {
        grid_finish(grid);
        map->site = site_new(&map->host, grid, &(SiteOptions){.version = 1});
        grid_release(grid);
        if (map->site) {
            return map;
        }
        error_no_memory(error);
    }
    free(map);
    return NULL;
}

Grid *grid_taking_frame(Budget *budget, Frame *frame, FleetpathError *error) {
    Grid *grid = frame ? grid_new(budget, frame) : NULL;
    frame_release(frame);
    if (!grid) {
        error_no_memory(error);
    }
    return grid;
}

void fleetpath_map_free(FleetpathMap *map) {
    if (map) {
        site_close(map->site);
        job_queue_drain(&map->host.jobs);
        free(map);
    }
}
