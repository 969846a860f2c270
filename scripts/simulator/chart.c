#include "scripts/simulator/chart.h"

typedef struct {
    char text[24];
} LaneKey;

static LaneKey lane_key(uint32_t from, uint32_t to) {
    LaneKey key;
    snprintf(key.text, sizeof key.text, "%u>%u", from, to);
    return key;
}

static uint32_t node_number(const Chart *chart, const char *id) {
    const json_t *number = json_object_get(chart->node_numbers, id);
    return number ? (uint32_t)json_integer_value(number) : NO_NODE;
}

static void index_graph(Chart *chart) {
    const json_t *levels = json_object_get(chart->summary, "levels");
    chart->form = CHART_NODES;
    chart->floor_count = json_array_size(levels);
    chart->node_numbers = json_object();
    chart->lanes = json_object();
    size_t i = 0;
    json_t *element = NULL;
    json_array_foreach (json_object_get(chart->export, "nodes"), i, element) {
        const uint32_t level = (uint32_t)list_find(levels, member_text(element, "level"));
        locations_add(&chart->nodes, (Location){member_number(element, "x"), member_number(element, "y"),
                                                level < chart->floor_count ? level : 0, (uint32_t)i, false});
        json_object_set_new(chart->node_numbers, member_text(element, "id"), json_integer((json_int_t)i));
    }
    json_array_foreach (json_object_get(chart->export, "edges"), i, element) {
        const LaneKey key =
            lane_key(node_number(chart, member_text(element, "from")), node_number(chart, member_text(element, "to")));
        if (!json_object_get(chart->lanes, key.text)) {
            json_object_set_new(chart->lanes, key.text, json_array());
        }
        json_array_append(json_object_get(chart->lanes, key.text), element);
    }
}

static void measure_grid(Chart *chart) {
    const double resolution = member_number(chart_floor(chart, 0), "resolution");
    const double pitch = member_number(chart->traffic, "pitch");
    chart->form = resolution > 0 && pitch > 0 ? CHART_POSES : CHART_CELLS;
    chart->floor_count = json_object_get(chart->export, "floors") ? member_count(chart->export, "floors") : 1;
    chart->cell_size = resolution > 0 ? resolution : 1;
    chart->stride = chart->form == CHART_POSES ? (uint32_t)fmax(1, round(pitch / resolution)) : 1;
}

static bool hold_traffic(Chart *chart, Channel *channel) {
    json_object_update_missing(chart->traffic, json_object_get(chart->export, "traffic"));
    json_object_set_new(chart->traffic, "enabled", json_true());
    json_object_set_new(chart->traffic, "hold", json_true());
    if (member_flag(chart->export, "ros") && member_number(chart->traffic, "pitch") <= 0) {
        return channel_fail(channel, "a ROS map needs --pitch, the metres between the points that vehicles drive on.");
    }
    return reply_discard(channel_call(channel, "PUT", json_incref(chart->traffic), "/traffic"));
}

bool chart_open(Chart *chart, Channel *channel, Text upload, json_t *traffic) {
    *chart = (Chart){.traffic = traffic, .summary = channel->send(channel, &(Request){"PUT", "", upload})};
    chart->export = chart->summary ? channel_call(channel, "GET", NULL, "/export") : NULL;
    if (!chart->export || !hold_traffic(chart, channel)) {
        return false;
    }
    (member_is(chart->summary, "kind", "graph") ? index_graph : measure_grid)(chart);
    return true;
}

void chart_free(Chart *chart) {
    json_decref(chart->summary);
    json_decref(chart->export);
    json_decref(chart->traffic);
    json_decref(chart->node_numbers);
    json_decref(chart->lanes);
    free(chart->nodes.items);
}

Location chart_locate(const Chart *chart, uint32_t floor, double column, double row) {
    if (chart->form == CHART_CELLS) {
        return (Location){column * chart->cell_size, row * chart->cell_size, floor, NO_NODE, false};
    }
    const json_t *origin = json_object_get(chart_floor(chart, floor), "origin");
    const double yaw = item_number(origin, 2);
    const double x = (column + 0.5) * chart->cell_size;
    const double y = (row + 0.5) * chart->cell_size;
    return (Location){item_number(origin, 0) + x * cos(yaw) - y * sin(yaw),
                      item_number(origin, 1) + x * sin(yaw) + y * cos(yaw), floor, NO_NODE, true};
}

Location chart_read(const Chart *chart, const json_t *place) {
    if (json_is_array(place)) {
        return chart_locate(chart, (uint32_t)item_number(place, 2), item_number(place, 0), item_number(place, 1));
    }
    const uint32_t node =
        node_number(chart, json_is_string(place) ? text_or_empty(place) : member_text(place, "last_node"));
    if (json_is_string(place) && node != NO_NODE) {
        return chart->nodes.items[node];
    }
    return (Location){member_number(place, "x"), member_number(place, "y"), (uint32_t)member_number(place, "floor"),
                      node, true};
}

void chart_read_all(const Chart *chart, const json_t *places, Locations *locations) {
    locations->count = 0;
    for (size_t i = 0; i < json_array_size(places); i++) {
        locations_add(locations, chart_read(chart, json_array_get(places, i)));
    }
}

json_t *chart_write(const Chart *chart, Location location) {
    json_t *id = location.node == NO_NODE ? NULL : json_object_get(chart_node(chart, location.node), "id");
    json_t *floor = chart->floor_count > 1 ? json_integer(location.floor) : NULL;
    if (location.is_pose) {
        return json_pack("{sfsfso*sO*}", "x", location.x, "y", location.y, "floor", floor, "last_node", id);
    }
    if (id) {
        json_decref(floor);
        return json_incref(id);
    }
    return json_pack("[IIo*]", llround(location.x / chart->cell_size), llround(location.y / chart->cell_size), floor);
}

const json_t *chart_floor(const Chart *chart, uint32_t floor) {
    const json_t *floors = json_object_get(chart->export, "floors");
    return floors ? json_array_get(floors, floor) : chart->export;
}

const json_t *chart_node(const Chart *chart, uint32_t node) {
    return json_array_get(json_object_get(chart->export, "nodes"), node);
}

const json_t *chart_edges(const Chart *chart, uint32_t from, uint32_t to) {
    return chart->lanes ? json_object_get(chart->lanes, lane_key(from, to).text) : NULL;
}
