/* Places as JSON: cells, poses and the names of stations. */
#pragma once

#include "api/field.h"
#include "planner/map/grid.h"

/* In metres, either way from zero. */
#define MOST_COORDINATE 1e9

/* `station` gets the name, if the place is one. With NULL it may not be. */
bool field_place(const Field *field, Place *place, Id *station);

/* One coordinate of a cell, in an array. */
bool field_coordinate(const Field *field, double *value);

/* Says why the map refused the place that stood in this field. Returns false. */
bool field_fail_place(const Field *field, Status status, const Place *place, const Id *station, const Frame *frame);

/* As a client wrote it. `station` is read only if the place is one. */
void place_write(Buffer *out, const Place *place, const Id *station);

/* For a pose that was worked out: to the nanometre. */
void place_write_rounded(Buffer *out, const Place *place);
