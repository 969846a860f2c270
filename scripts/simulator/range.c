#include "scripts/simulator/range.h"

enum { MOST_PLACES = 50000, HUB_TRIALS = 12, MATRIX_PLACES = 1000 };

typedef struct {
    Locations *kept;
    size_t offered;
    Chance *chance;
} Sample;

/* Keeps a fair sample, shuffled. */
static void offer(Sample *sample, Location place) {
    Locations *kept = sample->kept;
    const size_t slot = chance_below(sample->chance, ++sample->offered);
    if (kept->count < MOST_PLACES) {
        locations_add(kept, slot < kept->count ? kept->items[slot] : place);
    }
    if (slot < kept->count) {
        kept->items[slot] = place;
    }
}

static bool is_near_lift(const Chart *chart, Location place) {
    size_t i = 0;
    const json_t *lift = NULL;
    json_array_foreach (json_object_get(chart->export, "lifts"), i, lift) {
        for (size_t k = 0; k < member_count(lift, "places"); k++) {
            const Location landing = chart_read(chart, json_array_get(json_object_get(lift, "places"), k));
            if (location_distance(landing, place) < (chart->stride - 0.5) * chart->cell_size) {
                return true;
            }
        }
    }
    return false;
}

static void offer_floor(Sample *sample, const Chart *chart, uint32_t floor) {
    const json_t *rows = json_object_get(chart_floor(chart, floor), "rows");
    for (size_t row = chart->stride / 2; row < json_array_size(rows); row += chart->stride) {
        const json_t *letters = json_array_get(rows, row);
        for (size_t column = chart->stride / 2; column < json_string_length(letters); column += chart->stride) {
            const Location place = chart_locate(chart, floor, (double)column, (double)row);
            if (!strchr("#?", json_string_value(letters)[column]) && !is_near_lift(chart, place)) {
                offer(sample, place);
            }
        }
    }
}

/* Nobody has work to do in a lift. */
static void list_candidates(const Chart *chart, Chance *chance, Locations *places) {
    Sample sample = {places, 0, chance};
    for (uint32_t node = 0; node < chart->nodes.count; node++) {
        if (!json_object_get(chart_node(chart, node), "lift")) {
            offer(&sample, chart->nodes.items[node]);
        }
    }
    for (uint32_t floor = 0; chart->form != CHART_NODES && floor < chart->floor_count; floor++) {
        offer_floor(&sample, chart, floor);
    }
}

static json_t *write_places(const Chart *chart, const Location *places, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, chart_write(chart, places[i]));
    }
    return list;
}

static json_t *ask_costs(Channel *channel, json_t *vehicle, json_t *sources, json_t *targets) {
    return channel_call(channel, "POST",
                        json_pack("{sOsOsO}", "vehicle", vehicle, "sources", sources, "targets", targets), "/matrix");
}

static bool has_way(const json_t *matrix, size_t source, size_t target) {
    return json_is_number(json_array_get(json_array_get(json_object_get(matrix, "costs"), source), target));
}

/* Adds the candidates that have a way to the hub and back. */
static bool add_connected(Channel *channel, const Chart *chart, json_t *vehicle, Location hub,
                          const Locations *candidates, Locations *connected) {
    json_t *centre = write_places(chart, &hub, 1);
    bool asked = true;
    for (size_t first = 0; asked && first < candidates->count; first += MATRIX_PLACES) {
        const size_t count = candidates->count - first < MATRIX_PLACES ? candidates->count - first : MATRIX_PLACES;
        json_t *places = write_places(chart, candidates->items + first, count);
        json_t *out = ask_costs(channel, vehicle, centre, places);
        json_t *back = out ? ask_costs(channel, vehicle, places, centre) : NULL;
        for (size_t i = 0; i < count; i++) {
            if (has_way(out, 0, i) && has_way(back, i, 0)) {
                locations_add(connected, candidates->items[first + i]);
            }
        }
        asked = reply_discard(back);
        json_decref(out);
        json_decref(places);
    }
    json_decref(centre);
    return asked;
}

/* Tries hubs until one is connected to most of the candidates, and else keeps the best. */
static bool keep_largest_part(Range *range, Channel *channel, const Chart *chart, json_t *vehicle,
                              const Locations *candidates) {
    bool asked = true;
    for (size_t i = 0; asked && i < HUB_TRIALS && i < candidates->count && range->places.count * 2 <= candidates->count;
         i++) {
        Locations part = {0};
        if (locations_find(&range->places, 0, candidates->items[i]) == range->places.count) {
            asked = add_connected(channel, chart, vehicle, candidates->items[i], candidates, &part);
        }
        const bool is_larger = part.count > range->places.count;
        free(is_larger ? range->places.items : part.items);
        range->places = is_larger ? part : range->places;
    }
    return asked;
}

bool range_survey(Range *range, Channel *channel, const Chart *chart, json_t *vehicle, Chance *chance) {
    *range = (Range){.vehicle = vehicle, .radius = member_number(vehicle, "radius")};
    Locations candidates = {0};
    list_candidates(chart, chance, &candidates);
    json_t *surveyor = json_copy(vehicle);
    json_object_set_new(surveyor, "moves", json_integer(4));
    if (chart->form == CHART_POSES) {
        /* So that the places are clear of the margin too. */
        const json_t *margin = json_object_get(vehicle, "margin");
        const double radius = range->radius + (margin ? json_number_value(margin) : range->radius / 5);
        json_object_update_new(surveyor, json_pack("{sfsi}", "radius", radius, "margin", 0));
    }
    const bool asked = keep_largest_part(range, channel, chart, surveyor, &candidates);
    json_decref(surveyor);
    free(candidates.items);
    return asked &&
           (range->places.count > 1 ||
            channel_fail(channel, "the map has no two places between which a vehicle of radius %g can drive both ways.",
                         range->radius));
}

void range_free(Range *range) {
    json_decref(range->vehicle);
    free(range->places.items);
}
