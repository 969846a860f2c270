/* A planner under test, for one vehicle with 8 neighbours on uniform costs. Another planner joins the benchmark as a
 * shared library that exports `const Contender contender`, named with --peer. */
#pragma once

#include "tests/support/floor.h"

typedef struct {
    Rect area;
    bool blocked;
} Edit;

/* Plans write points with straight legs between them, from the position to the goal, and return their number. That is
 * 0 if there is no way. Edits never cover a wall or another block. */
typedef struct {
    const char *name;
    void *(*open)(const Floor *floor);
    size_t (*first_plan)(void *planner, Cell start, Cell goal, Cell *points);
    size_t (*replan)(void *planner, Cell position, const Edit *edits, size_t edit_count, Cell *points);
    void (*close)(void *planner);
} Contender;

extern const Contender FLEETPATH;
extern const Contender FRESH_A_STAR;

/* The nodes that fleetpath's last plan expanded. */
uint64_t fleetpath_expanded(const void *planner);
