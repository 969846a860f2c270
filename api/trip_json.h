/* What clients say to a session, as JSON. */
#pragma once

#include "api/place_json.h"
#include "planner/fleet/trip.h"

#define LEAST_SPEED 0.001
#define MOST_SPEED 1e6

#define REPORT_KEYS "position, seq, goal, vehicle, stopped, hold, may_yield"

bool field_load(const Field *loaded, Load *load);

/* These fill their part of a report, unless the field is not given. */
bool report_read_goal(const Field *goal, Report *report);
bool report_read_vehicle(const Field *vehicle, Report *report);

/* `position_key` is NULL for a call that takes no position. */
bool report_read(const Field *object, const char *keys, const char *position_key, Report *report);

bool report_read_opening(const Field *object, Report *report);

/* A session as the store has it: the body that would open it as it is now, how it came there, and what it holds. */
bool report_read_stored(const Field *object, Report *report);
void trip_write(Buffer *out, const Trip *trip);

/* As a member after a comma, with the keys that were given. Nothing if there are none. */
void vehicle_write(Buffer *out, const Vehicle *vehicle);

/* As members, each after a comma. Nothing for NULL. */
void errand_write(Buffer *out, const Errand *errand);
