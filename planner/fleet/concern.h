/* Whether a change to the map can matter to a route. Most cannot, and those sessions sleep. */
#pragma once

#include "planner/fleet/lane_outline.h"
#include "planner/fleet/way.h"
#include "planner/map/update.h"
#include "planner/search/atlas.h"

typedef enum {
    CONCERN_NONE = 0,
    CONCERN_OWN_COST = 1, /* the way itself may cost something else now, or be barred */
    CONCERN_RIVAL = 2,    /* another way may be cheaper */
    CONCERN_ALL = 3,
} Concern;

enum { OUTLINE_AREAS = 16 };

/* A few areas that cover many, so that the test of each route stays short however wide the change. */
typedef struct {
    Rect areas[OUTLINE_AREAS];
    size_t count;
} Outline;

typedef struct {
    const GridUpdate *update;
    Outline rises, falls;
    LaneOutline lanes; /* on a graph */
} UpdateOutline;

void update_outline(const GridUpdate *update, UpdateOutline *outline);

/* The way must be a cheapest one on the map before the change, or within its switch margin of that. `reopens`
 * says that all the falls were open at some time since the way was last planned, so that they hold no better one.
 * `atlas` is optional, and is surveyed and fits the map after the change. */
Concern way_concern(const Way *way, const UpdateOutline *change, bool reopens, const Atlas *atlas);
