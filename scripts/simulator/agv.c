#include "scripts/simulator/agv.h"

void agv_free(Agv *agv) {
    free(agv->ahead.items);
    json_decref(agv->stop_report);
    json_decref(agv->route);
}

static bool is_older(const json_t *route, const json_t *other) {
    const json_int_t rise = member_whole(route, "revision") - member_whole(other, "revision");
    return rise ? rise < 0 : member_whole(route, "seq") < member_whole(other, "seq");
}

/* A release begins where the vehicle was when it reported, so what is new is what follows the far end that it knows. */
static void extend(Agv *agv, const Chart *chart, const json_t *places) {
    Locations released = {0};
    chart_read_all(chart, places, &released);
    const Location far_end = agv->ahead.count ? agv->ahead.items[agv->ahead.count - 1] : agv->at;
    size_t first = locations_find(&released, 0, far_end) + 1;
    if (first > released.count) {
        const bool counts_as_on_node = released.count && location_is_node(released.items[0]) && !agv->ahead.count;
        first = agv->is_adrift && counts_as_on_node ? 0 : 1;
    }
    for (size_t i = first; i < released.count; i++) {
        locations_add(&agv->ahead, released.items[i]);
    }
    free(released.items);
}

void agv_hear(Agv *agv, const Chart *chart, json_t *route) {
    if (is_older(route, agv->route)) {
        return;
    }
    json_incref(route);
    json_decref(agv->route);
    agv->route = route;
    if (agv->must_stop || (agv->stop_report && member_whole(route, "seq") < agv->seq)) {
        return;
    }
    json_decref(agv->stop_report);
    agv->stop_report = NULL;
    if (agv_status_is(agv, "stop")) {
        agv_stop(agv);
    } else {
        extend(agv, chart, json_object_get(route, "released"));
    }
}

static bool is_curved(const json_t *edges) {
    bool curved = false;
    for (size_t i = 0; i < json_array_size(edges); i++) {
        curved |= json_object_get(json_array_get(edges, i), "trajectory") != NULL;
    }
    return curved;
}

bool agv_drive(Agv *agv, const Chart *chart, double stride) {
    if (!agv->ahead.count) {
        return false;
    }
    const Location next = agv->ahead.items[0];
    const double distance = location_distance(agv->at, next);
    if (stride == 0 || chart->form == CHART_CELLS || isinf(distance) ||
        distance - agv->driven <= stride + LOCATION_EPSILON) {
        agv->at = next;
        agv->driven = 0;
        agv->is_adrift = false;
        locations_drop_first(&agv->ahead, 1);
    } else if (is_curved(chart_edges(chart, agv->at.node, next.node))) {
        agv->driven += stride;
    } else {
        agv->at.x += (next.x - agv->at.x) * stride / distance;
        agv->at.y += (next.y - agv->at.y) * stride / distance;
        agv->at.is_pose = true;
    }
    return true;
}

/* A vehicle that is adrift may be off its line by the whole tolerance already. */
static Location measure_position(const Agv *agv, const Chart *chart, double noise, Chance *chance) {
    if (noise == 0 || chart->form == CHART_CELLS || agv->is_adrift) {
        return agv->at;
    }
    const Point point = chance_in_disc(chance, (Point){agv->at.x, agv->at.y}, noise);
    return (Location){point.x, point.y, agv->at.floor, agv->at.node, true};
}

json_t *agv_report(Agv *agv, const Chart *chart, double noise, Chance *chance) {
    /* Under a new seq it would hand back what the first one's reply releases. */
    if (agv->stop_report) {
        return json_incref(agv->stop_report);
    }
    const Location position = measure_position(agv, chart, noise, chance);
    json_t *report = json_pack("{sssosI}", "session", agv->name, "position", chart_write(chart, position), "seq",
                               (json_int_t)++agv->seq);
    if (member_whole(agv->route, "seq") < agv->news_seq) {
        json_t *goal = agv->has_goal ? chart_write(chart, agv->goal) : NULL;
        json_object_update_new(report, json_pack("{so*sb}", "goal", goal, "hold", agv->holds));
    }
    if (agv->must_stop) {
        json_object_set_new(report, "stopped", json_true());
        agv->stop_report = json_incref(report);
        agv->must_stop = false;
        agv->at = position;
        agv->is_adrift = position.is_pose;
    }
    return report;
}

void agv_set_goal(Agv *agv, Location goal) {
    agv->goal = goal;
    agv->has_goal = true;
    agv->news_seq = agv->seq + 1;
}

void agv_set_hold(Agv *agv, bool holds) {
    agv->holds = holds;
    agv->news_seq = agv->seq + 1;
}

void agv_stop(Agv *agv) {
    agv->must_stop = !agv->stop_report;
    agv->ahead.count = 0;
    agv->driven = 0;
}

bool agv_is_understood(const Agv *agv) {
    return !agv->must_stop && !agv->stop_report && member_whole(agv->route, "seq") >= agv->news_seq;
}

bool agv_has_arrived(const Agv *agv) {
    return agv->has_goal &&
           (location_equal(agv->at, agv->goal) || (agv_is_understood(agv) && agv_status_is(agv, "arrived")));
}
