/* The judge's own site, in plain arrays. It reads the commands that the planner gets, and runs none of its code. */
#pragma once

#include "planner/fleet/trip.h"
#include "planner/map/delta.h"
#include "tests/support/floor.h"
#include "tests/support/shapes.h"

enum { WORLD_SIDE = 64, WORLD_LEVELS = 3, WORLD_SPOTS = WORLD_SIDE * WORLD_SIDE * WORLD_LEVELS };
enum { WORLD_LIFTS = 2, WORLD_ZONES = 5, WORLD_SOURCES = 3, WORLD_VEHICLES = 3, WORLD_PLACES = 5 };

/* The last is a vehicle's name. */
static const Id WORLD_SOURCE_NAMES[WORLD_SOURCES] = {{""}, {"operator"}, {"0"}};

#define FOR_EVER INT64_MAX

/* It stops at every floor. */
typedef struct {
    Spot stops[WORLD_LEVELS];
    double cost;
} Lift;

/* What an upload brings. */
typedef struct {
    double resolution, yaw;
    int32_t level_count, lift_count;
    Floor floors[WORLD_LEVELS];
    Dot origins[WORLD_LEVELS]; /* in metres */
    Lift lifts[WORLD_LIFTS];
} Layout;

/* A list of cells has no outline. */
typedef struct {
    bool covers[WORLD_SPOTS];
    Place outline[WORLD_PLACES]; /* in metres */
    size_t corner_count;
} Patch;

typedef struct {
    int64_t ends_ms; /* 0 if there is no such zone */
    ZoneRules rules; /* with `one_way` in metres */
    Patch patch;
} WorldZone;

typedef struct {
    Layout layout;
    double costs[WORLD_SPOTS];                         /* that deltas set, or 0 */
    int64_t block_ends_ms[WORLD_SOURCES][WORLD_SPOTS]; /* or 0 */
    WorldZone zones[WORLD_ZONES];
    Place station[WORLD_PLACES]; /* the only one */
    size_t station_size;
    Trip trips[WORLD_VEHICLES];
} World;

size_t spot_index(Spot spot);
Spot spot_at_index(size_t index);

/* NULL off the map. */
Square *layout_square(const Layout *layout, Spot spot);

/* Moves to the next cell of the map. Start with x at -1. */
bool layout_next_spot(const Layout *layout, Spot *spot);

Dot layout_dot(const Layout *layout, Place place);
Place layout_pose(const Layout *layout, Dot dot);
void layout_free(Layout *layout);

/* Where a place of a trip lies: in the middle of its cell, unless the trip is in metres. */
Dot world_trip_dot(const World *world, const Trip *trip, Place place);

bool world_is_blocked(const World *world, Spot spot);

/* When the next block or zone ends, or 0. */
int64_t world_next_end(const World *world);

void world_change(World *world, const Delta *delta, int64_t now_ms);
void world_put_zone(World *world, size_t index, const Zone *zone);
void world_expire(World *world, int64_t now_ms);

/* Takes the layout over. All that the world holds must lie on it. */
void world_survey(World *world, Layout layout, bool keeps_masks);
