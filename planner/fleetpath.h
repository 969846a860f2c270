/* libfleetpath: the cheapest routes for a fleet on a grid or on lanes, replanned as the map changes.
 *
 * - A call that fails returns false or NULL, changes nothing, and fills `error` unless that is NULL.
 * - Arguments are copied. What a call returns is the caller's to free, and outlives its map.
 * - All work is done on the calling thread. A map takes one call at a time; different maps share nothing.
 * - Places, lengths and costs are in metres, or in cells on a grid without a resolution. Angles are in radians. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
    FLEETPATH_ERROR_ARGUMENT = 1, /* missing, out of range, or not for this kind of map */
    FLEETPATH_ERROR_OFF_MAP,
    FLEETPATH_ERROR_NO_SESSION,
    FLEETPATH_ERROR_NO_MEMORY,
} FleetpathErrorCode;

typedef struct {
    FleetpathErrorCode code;
    char message[188];
} FleetpathError;

/* In cells, a column and a row: whole numbers from 0. */
typedef struct {
    double x, y;
} FleetpathPoint;

typedef struct {
    double x, y;
    double yaw; /* from the x axis towards the y axis */
    bool has_yaw;
} FleetpathPose;

/* A map with its sessions. */
typedef struct FleetpathMap FleetpathMap;

typedef struct {
    int32_t width, height;
    const uint8_t *walls; /* row after row, from row 0: anything but 0 is a wall. NULL is none. */
    const double *costs;  /* likewise: factors from 1 to 255. NULL is all 1. */
    double resolution;    /* metres a cell, or 0 */
    FleetpathPose origin; /* with a resolution: the outer corner of cell (0, 0) */
    size_t memory_bytes;  /* for the map, its sessions and their searches; 0 is no limit */
} FleetpathGrid;

typedef struct {
    uint32_t from, to; /* indices of nodes */
    double length;     /* 0 is the straight line */
    bool one_way;
} FleetpathLane;

typedef struct {
    const FleetpathPoint *nodes;
    size_t node_count;
    const FleetpathLane *lanes;
    size_t lane_count;
    size_t memory_bytes; /* as for a grid */
} FleetpathGraph;

FleetpathMap *fleetpath_map_from_grid(const FleetpathGrid *grid, FleetpathError *error);
FleetpathMap *fleetpath_map_from_graph(const FleetpathGraph *graph, FleetpathError *error);

/* Like the other two that free, it takes NULL. */
void fleetpath_map_free(FleetpathMap *map);

/* Any number that the caller chooses for a vehicle. */
typedef uint64_t FleetpathSession;

/* Zero is a point that turns for free. */
typedef struct {
    double radius;    /* no route comes nearer to an obstacle */
    double margin;    /* kept clear too, except where an end lies within it */
    double turn_cost; /* for each quarter turn */
    double tolerance; /* in metres: this near its goal it has arrived, and this near its route it keeps it; 0 is 0.25 */
    uint32_t moves;   /* on a grid: 4 or 8; 0 is 8 */
} FleetpathVehicle;

/* Opens a session and plans its route, or states an open one anew. `goal` and `vehicle` may be NULL. */
bool fleetpath_session_open(FleetpathMap *map, FleetpathSession session, const FleetpathPose *start,
                            const FleetpathPose *goal, const FleetpathVehicle *vehicle, FleetpathError *error);

/* The position need not be on the route. */
bool fleetpath_session_move(FleetpathMap *map, FleetpathSession session, const FleetpathPose *position,
                            FleetpathError *error);

/* NULL parks. */
bool fleetpath_session_set_goal(FleetpathMap *map, FleetpathSession session, const FleetpathPose *goal,
                                FleetpathError *error);

bool fleetpath_session_close(FleetpathMap *map, FleetpathSession session, FleetpathError *error);

typedef enum {
    FLEETPATH_BLOCK,
    FLEETPATH_UNBLOCK, /* never opens a wall */
    FLEETPATH_SET_COST,
    FLEETPATH_ADD_WALL,
    FLEETPATH_REMOVE_WALL,
} FleetpathAction;

typedef enum { FLEETPATH_RECT, FLEETPATH_NODE, FLEETPATH_LANE } FleetpathTarget;

typedef struct {
    FleetpathAction action;
    FleetpathTarget target;
    FleetpathPoint from, to; /* of a rect: opposite corners, both included */
    uint32_t index;          /* of a node or a lane */
    double cost;             /* for FLEETPATH_SET_COST: a factor from 1 to 255, kept to 0.01 */
} FleetpathChange;

typedef struct {
    const FleetpathSession *sessions;
    size_t count;
} FleetpathRerouted;

/* Applies all the changes in order, or none, and replans. Returns the sessions whose routes changed. */
FleetpathRerouted *fleetpath_map_change(FleetpathMap *map, const FleetpathChange *changes, size_t count,
                                        FleetpathError *error);
void fleetpath_rerouted_free(FleetpathRerouted *rerouted);

typedef enum {
    FLEETPATH_ROUTE_OK,
    FLEETPATH_ROUTE_ARRIVED,
    FLEETPATH_ROUTE_PARKED,
    FLEETPATH_ROUTE_START_BLOCKED,
    FLEETPATH_ROUTE_GOAL_BLOCKED,
    FLEETPATH_ROUTE_UNREACHABLE,
    FLEETPATH_ROUTE_OFF_LANES,
    FLEETPATH_ROUTE_UNPLANNED, /* memory ran out in a replan; the next move plans again */
} FleetpathRouteStatus;

/* On a graph all are alike. */
typedef enum {
    FLEETPATH_PATH_WAYPOINTS, /* the position, each turn and the goal */
    FLEETPATH_PATH_CELLS,
    FLEETPATH_PATH_SMOOTH, /* at any angle. From then on the session keeps this line, as part of its route. */
} FleetpathPathForm;

/* Unless it is OK or ARRIVED, it has no points or nodes, and its cost and length are infinite. */
typedef struct {
    FleetpathRouteStatus status;
    uint64_t revision;   /* rises when the route changes, and stays while the vehicle follows it */
    double cost, length; /* from the position on */
    const FleetpathPoint *points;
    size_t point_count;
    const uint32_t *nodes; /* on a graph: the one that the vehicle is on, if any, and those ahead */
    size_t node_count;
} FleetpathRoute;

FleetpathRoute *fleetpath_session_route(FleetpathMap *map, FleetpathSession session, FleetpathPathForm form,
                                        FleetpathError *error);
void fleetpath_route_free(FleetpathRoute *route);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
