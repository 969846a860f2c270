#include "planner/fleet/trip.h"

#include "planner/map/graph/nearby.h"

#include <stdio.h>

void reports_free(Report *reports, size_t count) {
    for (size_t i = 0; i < count; i++) {
        errand_release(reports[i].errand);
        release_drop(reports[i].release);
    }
    free(reports);
}

static void set_errand(Trip *trip, Errand *errand) {
    errand_retain(errand);
    errand_release(trip->errand);
    trip->errand = errand;
}

void trip_set_release(Trip *trip, Release *release) {
    if (release != trip->release) {
        release_drop(trip->release);
        trip->release = release_retain(release);
    }
}

void trip_assign(Trip *trip, const Trip *model) {
    set_errand(trip, model->errand);
    trip_set_release(trip, model->release);
    *trip = *model;
}

void trip_free(Trip *trip) {
    set_errand(trip, NULL);
    trip_set_release(trip, NULL);
}

static Status apply_traffic(Trip *trip, const Report *report, const Grid *grid) {
    for (size_t i = 0; i < TRIP_FLAGS; i++) {
        trip->flags[i] = report->flags[i] == SWITCH_KEEP ? trip->flags[i] : report->flags[i] == SWITCH_ON;
    }
    trip->flags[FLAG_UNCONFIRMED] &= !report->is_stopped;
    const Switch operator_hold = report->flags[FLAG_OPERATOR_HOLD];
    if (report->kind == REPORT_RESTORE) {
        trip_set_release(trip, grid->traffic.enabled ? report->release : NULL);
        return STATUS_OK;
    }
    if (!grid->traffic.enabled) {
        return operator_hold == SWITCH_ON ? STATUS_NEEDS_TRAFFIC : STATUS_OK;
    }
    if (report->kind == REPORT_UPDATE && report->has_position && !report->has_seq && operator_hold == SWITCH_KEEP) {
        return STATUS_NEEDS_SEQ;
    }
    /* It has no tolerance, and taking a pose for its cell would free places that the vehicle is still on. */
    if (report->has_position && !trip->in_metres &&
        !point_equal(trip_point(trip, grid->frame, &trip->position), frame_point(grid->frame, &trip->position))) {
        return STATUS_NEEDS_CENTRE;
    }
    return vehicle_suits_traffic(&trip->vehicle, grid->frame) ? STATUS_OK : STATUS_NEEDS_RADIUS;
}

static Status apply_position(Trip *trip, const Report *report, const Grid *grid, bool cells_meant) {
    Place place = report->position;
    const Status status = place_resolve(grid, &place, &report->position_station, cells_meant);
    if (status != STATUS_OK) {
        return status;
    }
    const Places found = station_lookup(grid, &place, &report->position_station);
    if (found.count > 1) {
        return STATUS_MANY_PLACES;
    }
    /* A forgotten floor must not move a vehicle to the ground floor. */
    const bool is_named = report->position.form == PLACE_STATION || place.has_last_node;
    if (report->kind == REPORT_UPDATE && !is_named && !place.has_floor && trip->position.floor) {
        return STATUS_NEEDS_FLOOR;
    }
    trip->position = *found.places;
    const Graph *graph = grid->frame->graph;
    if (trip->position.form == PLACE_NODE || trip->position.has_last_node) {
        snprintf(trip->node.text, sizeof trip->node.text, "%s",
                 graph_words(graph, graph->nodes[trip->position.node].name));
    }
    return STATUS_OK;
}

const Rule *trip_goal_action(const Trip *trip, const Graph *graph, uint32_t node) {
    static const Id ANY_STATION;
    const Id *station = trip->goal.form == PLACE_STATION ? &trip->station : &ANY_STATION;
    return trip->errand ? graph_find_action(graph, node, &trip->errand->action, station,
                                            graph_type_bit(graph, &trip->vehicle.type))
                        : NULL;
}

size_t trip_goal_nodes(const Trip *trip, const Grid *grid, Place nodes[STATION_MAX_PLACES]) {
    const Graph *graph = grid->frame->graph;
    const uint64_t type = graph_type_bit(graph, &trip->vehicle.type);
    const Places goals = station_lookup(grid, &trip->goal, &trip->station);
    size_t count = 0;
    for (const Place *goal = goals.places; goal < goals.places + goals.count; goal++) {
        Place *node = &nodes[count];
        *node = *goal;
        if (place_snap(grid, node, type) == STATUS_OK) {
            node->yaw = goal->yaw;
            node->has_yaw = goal->has_yaw;
            count += !trip->errand || trip_goal_action(trip, graph, node->node);
        }
    }
    return count;
}

static Status check_goal_nodes(const Trip *trip, const Grid *grid) {
    Place nodes[STATION_MAX_PLACES];
    return trip_goal_nodes(trip, grid, nodes) ? STATUS_OK : trip->errand ? STATUS_NO_ACTION : STATUS_OFF_MAP;
}

Status trip_apply(Trip *trip, const Report *report, const Grid *grid, bool cells_meant, bool *at_goal) {
    const bool restoring = report->kind == REPORT_RESTORE;
    Status status = report->has_position ? apply_position(trip, report, grid, cells_meant || restoring) : STATUS_OK;
    trip->came_by = restoring ? report->came_by : trip->came_by;
    if (report_opens(report)) {
        trip->vehicle = (Vehicle){0};
        trip->has_goal = false;
        trip->in_metres = restoring ? report->in_metres : trip->position.form == PLACE_POSE || grid->frame->graph;
        set_errand(trip, NULL);
    }
    if (report->goal_change != GOAL_KEEP) {
        trip->has_goal = report->goal_change == GOAL_SET;
        trip->goal = report->goal;
        trip->station = report->goal_station;
        set_errand(trip, report->errand);
    }
    if (status == STATUS_OK && report->goal_change == GOAL_SET) {
        const Status goal = place_resolve(grid, &trip->goal, &trip->station, cells_meant);
        status = restoring ? STATUS_OK : goal;
        *at_goal = status != STATUS_OK;
    }
    if (report->has_seq) {
        trip->has_seq = true;
        trip->seq = report->seq;
    }
    vehicle_merge(&trip->vehicle, &report->vehicle, report->vehicle_keys);
    const bool states_vehicle = report->kind == REPORT_OPEN || (report->kind == REPORT_UPDATE && report->vehicle_keys);
    if (status == STATUS_OK && states_vehicle) {
        status = vehicle_check(&trip->vehicle, grid->frame);
    }
    if (status == STATUS_OK && grid->frame->graph && report->goal_change == GOAL_SET && !restoring) {
        status = check_goal_nodes(trip, grid);
        *at_goal = status != STATUS_OK;
    }
    return status == STATUS_OK ? apply_traffic(trip, report, grid) : status;
}

static bool carry_place(Place *place, const Frame *from, const Frame *to) {
    if (from->graph) {
        return graph_carry_place(from->graph, to->graph, place);
    }
    *place = frame_pin(from, place);
    return frame_check(to, place, true) == STATUS_OK;
}

bool trip_carry(Trip *trip, const Frame *from, const Frame *to) {
    trip->came_by = 0;
    return carry_place(&trip->position, from, to) &&
           (!trip->has_goal || trip->goal.form == PLACE_STATION || carry_place(&trip->goal, from, to));
}

bool trip_same_goal(const Trip *a, const Trip *b) {
    return a->has_goal == b->has_goal && a->in_metres == b->in_metres &&
           (!a->has_goal || (place_equal(&a->goal, &b->goal) && id_equal(&a->station, &b->station) &&
                             errand_equal(a->errand, b->errand)));
}
