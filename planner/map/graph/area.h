/* What a delta does to a graph with a shape. Each block, wall or cost that it sets is an *area*: a zone with no name
 * of the client's. One goes when a later change undoes it over a shape that holds all of it. */
#pragma once

#include "planner/map/delta.h"
#include "planner/map/zone.h"

/* The same shape and rule get the same name, so that repeating a delta changes nothing. */
Id area_name(const Where *where, const ZoneRules *rules);

/* `where` is the change's own, expanded. `*work` grows by about the cells that this is worth. */
Status areas_apply(const Change *change, const Where *where, const Delta *delta, const DeltaContext *context,
                   Grid *grid, uint64_t *work);

/* Adds the cells of the elements that lie wholly in its shapes. False without memory. */
bool areas_find_held(const Where *where, const Graph *graph, Areas *areas);
