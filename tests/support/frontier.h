/* The priority queue of the judges' searches. */
#pragma once

#include <stddef.h>

typedef struct {
    double cost;
    size_t node;
} Visit;

/* Zero is empty. */
typedef struct {
    Visit *visits; /* from index 1 */
    size_t count, capacity;
} Frontier;

/* Ends the program without memory. */
void frontier_add(Frontier *frontier, Visit visit);
Visit frontier_take(Frontier *frontier);
