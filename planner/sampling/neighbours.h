/* Finds the points nearest to another. It is a k-d tree with buckets that halves its area at each level, so its depth
 * does not depend on the order in which points come. */
#pragma once

#include "planner/map/point.h"
#include "planner/sampling/shelf.h"

typedef struct Branch Branch;

/* Set the bounds, and leave the rest zero. */
typedef struct {
    Rect bounds;
    Branch *root;
    Shelf branches;
} Neighbours;

typedef struct {
    void *item;
    double square; /* of its distance */
} Neighbour;

/* False without memory. A point is left out if many others are at the very same place. */
bool neighbours_add(Neighbours *neighbours, Point point, void *item);

/* Writes up to `most`, nearest first, and returns their number. Adds what that took to `*work`. */
size_t neighbours_find(const Neighbours *neighbours, Point point, Neighbour *found, size_t most, int64_t *work);

size_t neighbours_bytes(const Neighbours *neighbours);
void neighbours_free(Neighbours *neighbours);
