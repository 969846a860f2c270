/* Picks the next landmark in one pass over the nodes: the most remote; or, while many have no landmark, one of those.
 */
#pragma once

#include <stdint.h>

/* Zero has seen no node. */
typedef struct {
    uint32_t remotest, uncovered;
    uint32_t covered_count, uncovered_count;
    int32_t remoteness;
} LandmarkChoice;

/* `remoteness` is the node's distance to the nearest landmark. */
static inline void choice_see_covered(LandmarkChoice *choice, uint32_t node, int32_t remoteness) {
    choice->covered_count++;
    if (remoteness >= choice->remoteness) {
        choice->remoteness = remoteness;
        choice->remotest = node;
    }
}

/* The last that doubles their number lies well inside them. */
static inline void choice_see_uncovered(LandmarkChoice *choice, uint32_t node) {
    choice->uncovered = choice->uncovered_count & (choice->uncovered_count - 1) ? choice->uncovered : node;
    choice->uncovered_count++;
}

static inline uint32_t choice_landmark(const LandmarkChoice *choice) {
    enum { UNCOVERED_SHARE = 4 };
    return choice->uncovered_count > (choice->covered_count + choice->uncovered_count) / UNCOVERED_SHARE
               ? choice->uncovered
               : choice->remotest;
}
