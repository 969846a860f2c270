#include "planner/library/handle.h"
#include "planner/library/route_export.h"
#include "planner/library/session_id.h"
#include "planner/ranges.h"

static bool explain(const Answer *answer, const Report *report, const Frame *frame, FleetpathError *error) {
    const Place *place = answer->at_goal ? &report->goal : &report->position;
    const char *position = report->kind == REPORT_OPEN ? "start" : "position";
    switch (answer->status) {
    case STATUS_NO_SESSION:
        return error_set(error, FLEETPATH_ERROR_NO_SESSION, "session %s is not open", report->session.text);
    case STATUS_OFF_MAP:
        return error_set(error, FLEETPATH_ERROR_OFF_MAP, "%s (%.10g, %.10g) is %s", answer->at_goal ? "goal" : position,
                         place->x, place->y, frame->graph ? "at no node" : "off the map");
    case STATUS_TOO_WIDE:
        return error_set(error, FLEETPATH_ERROR_ARGUMENT, "radius and margin may together reach at most %d cells",
                         PROFILE_MAX_REACH);
    default:
        return error_no_memory(error);
    }
}

/* Gives `route`, if there is one, a copy of the answer's. */
static bool submit(FleetpathMap *map, FleetpathSession session, Report *report, bool smooth, Route *route,
                   FleetpathError *error) {
    report->session = id_of_session(session);
    const Command command = {.kind = COMMAND_REPORT, .wishes.smooth = smooth, .reports = report, .report_count = 1};
    Effects effects;
    site_execute(map->site, &command, &effects);
    const Answer *answer = effects.status == STATUS_OK ? &effects.batch.tasks->answer : NULL;
    const bool done = answer && answer->status == STATUS_OK;
    if (!answer) {
        error_no_memory(error);
    } else if (!done) {
        explain(answer, report, handle_frame(map), error);
    } else if (route) {
        *route = route_copy(&answer->route);
    }
    effects_free(&effects);
    return done;
}

static bool tell(FleetpathMap *map, FleetpathSession session, Report *report, FleetpathError *error) {
    return submit(map, session, report, false, NULL, error);
}

static bool read_position(const FleetpathMap *map, const FleetpathPose *pose, const char *name, Report *report,
                          FleetpathError *error) {
    report->has_position = true;
    return argument_place(pose, handle_frame(map), name, &report->position, error);
}

static bool read_goal(const FleetpathMap *map, const FleetpathPose *goal, Report *report, FleetpathError *error) {
    report->goal_change = goal ? GOAL_SET : GOAL_NONE;
    return !goal || argument_place(goal, handle_frame(map), "goal", &report->goal, error);
}

static bool read_vehicle(const FleetpathVehicle *given, Report *report, FleetpathError *error) {
    Vehicle *vehicle = &report->vehicle;
    vehicle_set(vehicle, VEHICLE_RADIUS, given->radius);
    vehicle_set(vehicle, VEHICLE_MARGIN, given->margin);
    vehicle_set(vehicle, VEHICLE_TURN_COST, given->turn_cost);
    vehicle_set(vehicle, VEHICLE_MOVES, given->moves ? given->moves : HEADING_COUNT);
    if (given->tolerance > 0) {
        vehicle_set(vehicle, VEHICLE_TOLERANCE, given->tolerance);
    }
    report->vehicle_keys = vehicle->given;
    return argument_within(given->radius, 0, MOST_LENGTH, "radius", error) &&
           argument_within(given->margin, 0, MOST_LENGTH, "margin", error) &&
           argument_within(given->turn_cost, 0, MOST_TURN_COST, "turn_cost", error) &&
           argument_within(given->tolerance, 0, MOST_LENGTH, "tolerance", error) &&
           (!given->moves || given->moves == HEADING_STRAIGHT_COUNT || given->moves == HEADING_COUNT ||
            error_set(error, FLEETPATH_ERROR_ARGUMENT, "moves is %u, but must be 4 or 8", given->moves));
}

bool fleetpath_session_open(FleetpathMap *map, FleetpathSession session, const FleetpathPose *start,
                            const FleetpathPose *goal, const FleetpathVehicle *vehicle, FleetpathError *error) {
    Report report = {.kind = REPORT_OPEN};
    return argument_given(map, "map", error) && read_position(map, start, "start", &report, error) &&
           read_goal(map, goal, &report, error) &&
           read_vehicle(vehicle ? vehicle : &(FleetpathVehicle){0}, &report, error) &&
           tell(map, session, &report, error);
}

bool fleetpath_session_move(FleetpathMap *map, FleetpathSession session, const FleetpathPose *position,
                            FleetpathError *error) {
    Report report = {.kind = REPORT_UPDATE};
    return argument_given(map, "map", error) && read_position(map, position, "position", &report, error) &&
           tell(map, session, &report, error);
}

bool fleetpath_session_set_goal(FleetpathMap *map, FleetpathSession session, const FleetpathPose *goal,
                                FleetpathError *error) {
    Report report = {.kind = REPORT_UPDATE};
    return argument_given(map, "map", error) && read_goal(map, goal, &report, error) &&
           tell(map, session, &report, error);
}

bool fleetpath_session_close(FleetpathMap *map, FleetpathSession session, FleetpathError *error) {
    return argument_given(map, "map", error) && tell(map, session, &(Report){.kind = REPORT_CLOSE}, error);
}

static bool read_form(FleetpathPathForm given, TraceForm *form, FleetpathError *error) {
    *form = given == FLEETPATH_PATH_CELLS    ? TRACE_CELLS
            : given == FLEETPATH_PATH_SMOOTH ? TRACE_SMOOTH
                                             : TRACE_WAYPOINTS;
    return *form != TRACE_WAYPOINTS || given == FLEETPATH_PATH_WAYPOINTS ||
           error_set(error, FLEETPATH_ERROR_ARGUMENT, "form is not a FleetpathPathForm");
}

FleetpathRoute *fleetpath_session_route(FleetpathMap *map, FleetpathSession session, FleetpathPathForm form,
                                        FleetpathError *error) {
    TraceForm trace = TRACE_WAYPOINTS;
    Route route;
    if (!argument_given(map, "map", error) || !read_form(form, &trace, error) ||
        !submit(map, session, &(Report){.kind = REPORT_READ}, trace == TRACE_SMOOTH, &route, error)) {
        return NULL;
    }
    FleetpathRoute *exported = route_export(&route, trace);
    route_free(&route);
    if (!exported) {
        error_no_memory(error);
    }
    return exported;
}
