#include "tests/unit/simulation/ground.h"

#include "tests/support/shapes.h"

static Dot dot_at(Location place) {
    return (Dot){place.x, place.y, (int32_t)place.floor};
}

static double side_of(Location place, Leg leg) {
    return (leg.to.x - leg.from.x) * (place.y - leg.from.y) - (leg.to.y - leg.from.y) * (place.x - leg.from.x);
}

static bool straddles(Leg a, Leg b) {
    const double one = side_of(a.from, b);
    const double other = side_of(a.to, b);
    return fmin(one, other) < -1e-9 && fmax(one, other) > 1e-9;
}

static bool is_ride(Leg leg) {
    return leg.from.floor != leg.to.floor;
}

static double gap_to_leg(Location place, Leg leg) {
    if (is_ride(leg) || place.floor != leg.from.floor) {
        return fmin(location_distance(place, leg.from), location_distance(place, leg.to));
    }
    return gap_to_segment(dot_at(place), dot_at(leg.from), dot_at(leg.to));
}

double leg_gap(Leg a, Leg b) {
    if (!is_ride(a) && !is_ride(b) && a.from.floor == b.from.floor && straddles(a, b) && straddles(b, a)) {
        return 0;
    }
    return fmin(fmin(gap_to_leg(a.from, b), gap_to_leg(a.to, b)), fmin(gap_to_leg(b.from, a), gap_to_leg(b.to, a)));
}

Ground ground_new(const Chart *chart) {
    return (Ground){.chart = chart, .group_names = json_array(), .gate_names = json_array()};
}

void ground_free(Ground *ground) {
    free(ground->blocks.items);
    json_decref(ground->group_names);
    json_decref(ground->gate_names);
}

void ground_set_blocked(Ground *ground, Location place, bool blocked) {
    Locations *blocks = &ground->blocks;
    const size_t index = locations_find(blocks, 0, place);
    if (blocked && index == blocks->count) {
        locations_add(blocks, place);
    } else if (!blocked && index < blocks->count) {
        blocks->items[index] = blocks->items[--blocks->count];
    }
}

static Dot in_cells(const Chart *chart, Location place) {
    const Location first = chart_locate(chart, place.floor, 0, 0);
    const Location next = chart_locate(chart, place.floor, 1, 0);
    const Dot axis = {next.x - first.x, next.y - first.y, 0};
    const double square = chart->cell_size * chart->cell_size;
    return (Dot){((place.x - first.x) * axis.x + (place.y - first.y) * axis.y) / square,
                 ((place.y - first.y) * axis.x - (place.x - first.x) * axis.y) / square, (int32_t)place.floor};
}

/* From a line to the nearest wall or block, in cells, and at most `reach`. */
static double clearance(const Ground *ground, Dot from, Dot to, double reach) {
    const json_t *rows = json_object_get(chart_floor(ground->chart, (uint32_t)to.level), "rows");
    const Spot low = spot_of((Dot){fmin(from.x, to.x) - reach, fmin(from.y, to.y) - reach, to.level});
    const Spot high = spot_of((Dot){fmax(from.x, to.x) + reach, fmax(from.y, to.y) + reach, to.level});
    double least = reach;
    for (Spot cell = low; cell.y <= high.y; cell.y++) {
        const json_t *row = json_array_get(rows, (size_t)cell.y);
        for (cell.x = low.x; cell.x <= high.x; cell.x++) {
            const bool is_wall = (size_t)cell.x >= json_string_length(row) || strchr("#?", text_or_empty(row)[cell.x]);
            least = is_wall ? fmin(least, gap_to_spot(from, to, cell)) : least;
        }
    }
    for (size_t i = 0; i < ground->blocks.count; i++) {
        const Spot block = spot_of(in_cells(ground->chart, ground->blocks.items[i]));
        least = block.level == to.level ? fmin(least, gap_to_spot(from, to, block)) : least;
    }
    return least;
}

/* Only a rectangle of cells, on the lowest floor. */
static bool zone_holds(const Chart *chart, const json_t *zone, Location place) {
    const json_t *rect = json_object_get(zone, "rect");
    if (chart->form == CHART_NODES || !rect || place.floor) {
        return false;
    }
    const Spot cell = spot_of(in_cells(chart, place));
    return cell.x >= item_number(rect, 0) && cell.y >= item_number(rect, 1) && cell.x <= item_number(rect, 2) &&
           cell.y <= item_number(rect, 3);
}

static bool goes_against_zone(const Chart *chart, Leg leg) {
    size_t i = 0;
    const json_t *zone = NULL;
    json_array_foreach (json_object_get(chart->export, "zones"), i, zone) {
        const json_t *way = json_object_get(zone, "one_way");
        const double along =
            (leg.to.x - leg.from.x) * item_number(way, 0) + (leg.to.y - leg.from.y) * item_number(way, 1);
        if (along < 0 && (zone_holds(chart, zone, leg.from) || zone_holds(chart, zone, leg.to))) {
            return true;
        }
    }
    return false;
}

static bool has_lift(const Chart *chart, Leg ride) {
    Locations landings = {0};
    bool found = false;
    for (size_t i = 0; !found && i < member_count(chart->export, "lifts"); i++) {
        chart_read_all(chart, json_object_get(json_array_get(json_object_get(chart->export, "lifts"), i), "places"),
                       &landings);
        found = locations_find(&landings, 0, ride.from) < landings.count &&
                locations_find(&landings, 0, ride.to) < landings.count;
    }
    free(landings.items);
    return found;
}

static const char *grid_forbids(const Ground *ground, Leg leg, double radius) {
    const Chart *chart = ground->chart;
    if (is_ride(leg)) {
        return has_lift(chart, leg) ? NULL : "no lift goes there";
    }
    const Dot from = in_cells(chart, leg.from);
    const Dot to = in_cells(chart, leg.to);
    if (chart->form == CHART_CELLS && fabs(dot_distance(from, to) - 1) > LOCATION_EPSILON) {
        return "it is no step to a neighbour";
    }
    /* A vehicle that stands too near may be led out, but never nearer still. */
    const double reach = radius / chart->cell_size;
    if (clearance(ground, from, to, reach) < clearance(ground, from, from, reach) - 1e-3) {
        return "it is too near a wall or a block";
    }
    return goes_against_zone(chart, leg) ? "it goes against a one-way zone" : NULL;
}

const char *ground_forbids(const Ground *ground, Leg leg, double radius) {
    if (locations_find(&ground->blocks, 0, leg.to) < ground->blocks.count) {
        return "it is blocked";
    }
    if (ground->chart->form != CHART_NODES) {
        return grid_forbids(ground, leg, radius);
    }
    const bool turns_back = leg.from.is_pose && leg.from.node == leg.to.node;
    return turns_back || chart_edges(ground->chart, leg.from.node, leg.to.node) ? NULL : "no edge leads there";
}

/* Of a name or a list of them, which may be NULL. They are known as KIND:NAME, unless the kind is empty. */
static uint64_t mask_of(json_t *known, const char *kind, const json_t *names) {
    uint64_t mask = 0;
    for (size_t i = 0; i < (json_is_string(names) ? 1 : json_array_size(names)); i++) {
        char name[256];
        snprintf(name, sizeof name, "%s%s%s", kind, *kind ? ":" : "",
                 text_or_empty(json_is_string(names) ? names : json_array_get(names, i)));
        const size_t index = list_find(known, name);
        if (index == json_array_size(known)) {
            json_array_append_new(known, json_string(name));
        }
        if (index >= 64) {
            abort();
        }
        mask |= UINT64_C(1) << index;
    }
    return mask;
}

/* A release does not say which of several parallel edges it means, so only what they all have counts. */
static uint64_t graph_mask(const Chart *chart, json_t *known, Leg leg, const char *key) {
    const json_t *edges = chart_edges(chart, leg.from.node, leg.to.node);
    uint64_t mask = edges ? UINT64_MAX : 0;
    for (size_t i = 0; i < json_array_size(edges); i++) {
        mask &= mask_of(known, key, json_object_get(json_array_get(edges, i), key));
    }
    const json_t *node = location_is_node(leg.to) ? chart_node(chart, leg.to.node) : NULL;
    return mask | mask_of(known, key, json_object_get(node, key));
}

uint64_t ground_groups(const Ground *ground, Leg leg) {
    return graph_mask(ground->chart, ground->group_names, leg, "mutex") |
           graph_mask(ground->chart, ground->group_names, leg, "lift");
}

static uint64_t zone_gates(const Ground *ground, Location place) {
    uint64_t mask = 0;
    size_t i = 0;
    const json_t *zone = NULL;
    json_array_foreach (json_object_get(ground->chart->export, "zones"), i, zone) {
        if (member_flag(zone, "gate") && zone_holds(ground->chart, zone, place)) {
            mask |= mask_of(ground->gate_names, "", json_object_get(zone, "zone"));
        }
    }
    return mask;
}

uint64_t ground_gates(const Ground *ground, Leg leg) {
    return zone_gates(ground, leg.to) | graph_mask(ground->chart, ground->gate_names, leg, "door") |
           graph_mask(ground->chart, ground->gate_names, leg, "lift");
}

bool ground_is_doorway(const Ground *ground, Location place) {
    return zone_gates(ground, place) != 0;
}
