/* Places as JSON: cells, poses and the names of stations and nodes. */
#pragma once

#include "api/field.h"
#include "planner/map/grid.h"
#include "planner/ranges.h"

#define POSE_FORM "{\"x\": 1.5, \"y\": 2}"

/* `name` gets the name that the place is. With NULL it may not be one. */
bool field_place(const Field *field, Place *place, Id *name);

/* The same, but a pose may have a last node, which `name` then gets. */
bool field_position(const Field *field, Place *place, Id *name);

/* The same as field_place, but a station may have an action and parameters, which are left to the caller. */
bool field_goal(const Field *field, Place *place, Id *name);

/* One coordinate of a cell, in an array. */
bool field_coordinate(const Field *field, double *value);

/* Says why the map refused the place that stood in this field, or the vehicle beside it. Returns false. */
bool field_fail_place(const Field *field, Status status, const Place *place, const Id *name, const Frame *frame);

/* As a client wrote it. `name` is that of a station, a node or a pose's last node; NULL leaves out the last. */
void place_write(Buffer *out, const Place *place, const Id *name);

/* The same, but a node has its name from the frame. */
void place_write_on(Buffer *out, const Frame *frame, const Place *place, const Id *name);

/* For a pose that was worked out: to the nanometre. */
void place_write_rounded(Buffer *out, const Place *place);
