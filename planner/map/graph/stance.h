/* How vehicles may face along edges, and turn on the nodes between them. */
#pragma once

#include "planner/map/graph/graph.h"

/* False without memory. */
bool stances_build(Graph *graph);

/* How a vehicle faces at one end of an edge, and what that edge allows on the node. */
typedef struct {
    Bearing facing;
    uint8_t bars;
    bool turns_on_edge;
} Attitude;

static const Attitude ATTITUDE_ANY = {BEARING_ANY, 0, false};

Attitude stance_entry(const Graph *graph, const Stance *stance);
Attitude stance_exit(const Graph *graph, const Stance *stance);

#define TURN_BARRED UINT32_MAX

/* The angle that a vehicle of that type turns through on a node, or TURN_BARRED. */
uint32_t graph_turn(const Graph *graph, uint32_t node, uint64_t type, Attitude arrival, Attitude departure);

/* How it faces where the edge's line has that direction. */
Bearing stance_facing(const Graph *graph, const Stance *stance, Point direction);

/* False if the stance leaves that to the vehicle. */
bool stance_orientation(const Graph *graph, const Stance *stance, double *orientation);
