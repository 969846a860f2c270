/* Checks what a caller passes, since the planner trusts its commands. False comes with an error. */
#pragma once

#include "planner/fleetpath.h"
#include "planner/map/frame.h"

/* These return false. */
__attribute__((format(printf, 3, 4))) bool error_set(FleetpathError *error, FleetpathErrorCode code, const char *format,
                                                     ...);
bool error_no_memory(FleetpathError *error);

/* Says which item of an array the error is about. */
bool error_in_item(FleetpathError *error, const char *array, size_t index);

static inline bool argument_given(const void *pointer, const char *name, FleetpathError *error) {
    if (!pointer) {
        error_set(error, FLEETPATH_ERROR_ARGUMENT, "%s is NULL", name);
    }
    return pointer != NULL;
}

bool argument_within(double number, double least, double most, const char *name, FleetpathError *error);
bool argument_weight(double cost, uint16_t *weight, FleetpathError *error);
bool argument_pose(const FleetpathPose *pose, const char *name, FleetpathError *error);

/* In the frame's units. It may be off the map. */
bool argument_place(const FleetpathPose *pose, const Frame *frame, const char *name, Place *place,
                    FleetpathError *error);
