#include "planner/library/argument.h"

#include "planner/ranges.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(FleetpathError *error, FleetpathErrorCode code, const char *format, ...) {
    if (error) {
        va_list values;
        va_start(values, format);
        error->code = code;
        vsnprintf(error->message, sizeof error->message, format, values);
        va_end(values);
    }
    return false;
}

bool error_no_memory(FleetpathError *error) {
    return error_set(error, FLEETPATH_ERROR_NO_MEMORY, "out of memory, or over the map's memory_bytes");
}

bool error_in_item(FleetpathError *error, const char *array, size_t index) {
    if (error) {
        const FleetpathError inner = *error;
        error_set(error, inner.code, "%s[%zu]: %s", array, index, inner.message);
    }
    return false;
}

bool argument_within(double number, double least, double most, const char *name, FleetpathError *error) {
    return (number >= least && number <= most) ||
           error_set(error, FLEETPATH_ERROR_ARGUMENT, "%s is %.10g, but must be from %.10g to %.10g", name, number,
                     least, most);
}

bool argument_weight(double cost, uint16_t *weight, FleetpathError *error) {
    const bool valid = argument_within(cost, 1, (double)WEIGHT_MAX / WEIGHT_PLAIN, "cost", error);
    *weight = (uint16_t)(valid ? lround(cost * WEIGHT_PLAIN) : 0);
    return valid;
}

bool argument_pose(const FleetpathPose *pose, const char *name, FleetpathError *error) {
    return argument_given(pose, name, error) &&
           ((fabs(pose->x) <= MOST_COORDINATE && fabs(pose->y) <= MOST_COORDINATE &&
             (!pose->has_yaw || fabs(pose->yaw) <= MOST_COORDINATE)) ||
            error_set(error, FLEETPATH_ERROR_ARGUMENT, "%s must hold numbers from %g to %g", name, -MOST_COORDINATE,
                      MOST_COORDINATE));
}

bool argument_place(const FleetpathPose *pose, const Frame *frame, const char *name, Place *place,
                    FleetpathError *error) {
    if (!argument_pose(pose, name, error)) {
        return false;
    }
    *place = (Place){pose->x, pose->y, pose->has_yaw ? pose->yaw : 0,
                     .form = frame_has_metres(frame) ? PLACE_POSE : PLACE_CELL, .has_yaw = pose->has_yaw};
    return place->form == PLACE_POSE || (pose->x == floor(pose->x) && pose->y == floor(pose->y)) ||
           error_set(error, FLEETPATH_ERROR_ARGUMENT,
                     "%s is (%.10g, %.10g), but a grid without a resolution takes whole cells", name, pose->x, pose->y);
}
