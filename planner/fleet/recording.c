#include "planner/fleet/recording.h"

Recording *recording_new(const Grid *grid, Budget *budget) {
    Recording *recording = calloc(1, sizeof *recording);
    Layer *expanded = recording ? layer_new(budget, grid->width, grid->height) : NULL;
    if (!expanded) {
        free(recording);
        return NULL;
    }
    atomic_init(&recording->refs, 1);
    recording->expanded = expanded;
    recording->frame = frame_retain(grid->frame);
    return recording;
}

Recording *recording_retain(Recording *recording) {
    if (recording) {
        refcount_retain(&recording->refs);
    }
    return recording;
}

void recording_release(Recording *recording) {
    if (recording && refcount_release(&recording->refs)) {
        layer_release(recording->expanded);
        budget_free(recording->legs);
        frame_release(recording->frame);
        trip_free(&recording->trip);
        free(recording);
    }
}

void recording_add(Recording *recording, const SearchStep *step) {
    if (step->expands && !recording->is_partial) {
        recording->is_partial =
            ++recording->node_count > RECORDING_MOST_NODES || !layer_set(&recording->expanded, step->place, 1);
    }
}

void recording_conclude(Recording *recording, const Route *route, RouteStats stats, Recording **latest) {
    if (recording && stats.expanded) {
        trip_assign(&recording->trip, &route->trip);
        recording->map_version = route->map_version;
        recording->stats = stats;
        recording_release(*latest);
        *latest = recording_retain(recording);
    }
}
