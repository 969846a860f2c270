/* The coordinator of one map: who may drive where, next. While it lives, it gives the fleet's sessions their routes.
 *
 * It works in turns, one at a time, and nothing else may touch its sessions meanwhile:
 *
 *     traffic_begin -> traffic_hear, any number of times -> traffic_run -> traffic_publish -> traffic_answer
 *
 * traffic_run may be on any thread. All else is on the home thread. */
#pragma once

#include "planner/fleet/fleet.h"

typedef struct Traffic Traffic;

/* Whether the fleet can go on in a new version of its map. With `force`, traffic may end while steps are released. */
Status traffic_check(const Fleet *fleet, const Grid *next, bool force, Fault *fault);

/* Whether any vehicle may be away from where it last reported itself. `fault` then names one. */
bool fleet_may_be_moving(const Fleet *fleet, Fault *fault);

/* Whether a coordinator for one version of a map serves for the next. */
bool traffic_outlasts(const Grid *before, const Grid *after);

/* For the fleet's map as it is, or is about to be. A rehearsal releases nothing. NULL without memory. */
Traffic *traffic_new(Fleet *fleet, const Grid *grid, bool is_rehearsal);
void traffic_free(Traffic *traffic);

/* Before the turn that follows a change of the map. */
void traffic_note_update(Traffic *traffic, const Grid *before, const GridUpdate *update);

/* False without memory, and then the turn is over. */
bool traffic_begin(Traffic *traffic, int64_t now_ms);

/* As fleet_report, but not for reads. */
bool traffic_hear(Traffic *traffic, const Report *reports, size_t count, Batch *batch);

/* About how long traffic_run will take, in a search's units. */
int64_t traffic_work(const Traffic *traffic);

void traffic_run(Traffic *traffic);

/* False if memory ran out, so that some routes are not up to date. */
bool traffic_publish(Traffic *traffic, bool is_heard);

/* Fills in the routes of a batch's reports. `with_others` adds answers for the other sessions whose routes have
 * changed. False without memory. */
bool traffic_answer(Traffic *traffic, Batch *batch, bool with_others);

/* When a vehicle that stays silent will next have been so for too long, or 0. */
int64_t traffic_deadline(const Traffic *traffic);
