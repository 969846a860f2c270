#include "planner/map/station.h"

static void destroy(Entry *entry) {
    free(entry);
}

Station *station_new(const Id *name, size_t count) {
    Station *station = calloc(1, sizeof *station + count * sizeof(Place));
    if (station) {
        entry_init(&station->entry, name, destroy);
        station->count = count;
    }
    return station;
}

bool station_equal(const Station *a, const Station *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = place_equal(&a->places[i], &b->places[i]);
    }
    return same;
}

Places station_lookup(const Grid *grid, const Place *place, const Id *station) {
    if (place->form != PLACE_STATION) {
        return (Places){place, 1};
    }
    const Station *found = grid_station(grid, station);
    return found ? (Places){found->places, found->count} : (Places){NULL, 0};
}
