/* A sampling planner under test, for a vehicle without a body on uniform costs. Another planner joins the benchmark as
 * a shared library that exports `const SamplingContender sampling_contender`, named with --sampling-peer. */
#pragma once

#include "planner/map/point.h"

typedef struct {
    int32_t width, height;
    void *ground;
    bool (*is_clear)(void *ground, Point from, Point to); /* the collision rule of all; a point is a leg of no length */
    Point start, goal;
    uint64_t seed;
    bool improves; /* RRT*, until the budget ends or the path is no longer than `enough`; otherwise RRT */
    double budget_us, enough;
} SamplingTrip;

typedef struct {
    double length;   /* INFINITY with no path */
    double found_us; /* when it first had that path */
} SamplingResult;

typedef struct {
    const char *name;
    SamplingResult (*plan)(const SamplingTrip *trip);
} SamplingContender;
