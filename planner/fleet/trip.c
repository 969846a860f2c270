#include "planner/fleet/trip.h"

#include "planner/map/station.h"

static Status check_place(const Grid *grid, const Place *place, const Id *station, bool cells_meant) {
    if (place->form == PLACE_STATION) {
        return grid_station(grid, station) ? STATUS_OK : STATUS_NO_STATION;
    }
    return frame_check(grid->frame, place, cells_meant);
}

static Status apply_position(Trip *trip, const Report *report, const Grid *grid, bool cells_meant) {
    const Place *place = &report->position;
    const Status status = check_place(grid, place, &report->position_station, cells_meant);
    if (status != STATUS_OK) {
        return status;
    }
    const Places found = station_lookup(grid, place, &report->position_station);
    if (found.count > 1) {
        return STATUS_MANY_PLACES;
    }
    /* A forgotten floor must not move a vehicle to the ground floor. */
    if (report->kind == REPORT_UPDATE && place->form != PLACE_STATION && !place->has_floor && trip->position.floor) {
        return STATUS_NEEDS_FLOOR;
    }
    trip->position = *found.places;
    return STATUS_OK;
}

Status trip_apply(Trip *trip, const Report *report, const Grid *grid, bool cells_meant, bool *at_goal) {
    const bool restoring = report->kind == REPORT_RESTORE;
    Status status = report->has_position ? apply_position(trip, report, grid, cells_meant || restoring) : STATUS_OK;
    if (report_opens(report)) {
        trip->vehicle = (Vehicle){0};
        trip->has_goal = false;
        trip->in_metres = restoring ? report->in_metres : trip->position.form == PLACE_POSE;
    }
    if (report->goal_change != GOAL_KEEP) {
        trip->has_goal = report->goal_change == GOAL_SET;
        trip->goal = report->goal;
        trip->station = report->goal_station;
    }
    if (status == STATUS_OK && report->goal_change == GOAL_SET && !restoring) {
        status = check_place(grid, &report->goal, &report->goal_station, cells_meant);
        *at_goal = status != STATUS_OK;
    }
    if (report->has_seq) {
        trip->has_seq = true;
        trip->seq = report->seq;
    }
    vehicle_merge(&trip->vehicle, &report->vehicle, report->vehicle_keys);
    const bool states_vehicle = report->kind == REPORT_OPEN || (report->kind == REPORT_UPDATE && report->vehicle_keys);
    return status == STATUS_OK && states_vehicle ? vehicle_check(&trip->vehicle, grid->frame) : status;
}

bool trip_pin(Trip *trip, const Frame *frame) {
    const bool goal_is_cell = trip->has_goal && trip->goal.form == PLACE_CELL;
    const bool had_cells = goal_is_cell || trip->position.form == PLACE_CELL;
    trip->position = frame_pin(frame, &trip->position);
    trip->goal = goal_is_cell ? frame_pin(frame, &trip->goal) : trip->goal;
    return had_cells;
}

bool trip_same_goal(const Trip *a, const Trip *b) {
    return a->has_goal == b->has_goal && a->in_metres == b->in_metres &&
           (!a->has_goal || (place_equal(&a->goal, &b->goal) && id_equal(&a->station, &b->station)));
}
