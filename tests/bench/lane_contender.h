/* A baseline on a network of one-way lanes. Another joins the lane delta as a shared library that exports
 * `const LaneContender lane_contender`, named with --lane-peer. This header is also C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In metres. */
typedef struct {
    double x, y;
} Spot;

typedef struct {
    uint32_t from, to;
    double length; /* of the straight line */
    bool closed;
} Lane;

/* The lanes that leave node n are those from firsts[n] up to firsts[n + 1]. No two have the same ends. */
typedef struct {
    uint32_t node_count, lane_count;
    Spot *spots;
    uint32_t *firsts;
    Lane *lanes;
} Network;

/* Only plans are timed, and the network does not change between `open` and `close`. A plan writes the nodes from the
 * start to the goal, and returns their number. That is 0 if there is no way. */
typedef struct {
    const char *name;
    void *(*open)(const Network *network);
    size_t (*plan)(void *planner, uint32_t start, uint32_t goal, uint32_t *nodes);
    void (*close)(void *planner);
} LaneContender;

extern const LaneContender LANE_A_STAR;
