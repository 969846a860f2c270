/* One A* that jumps over even floor, for a vehicle with no cost for turning. It answers one question on one terrain. */
#pragma once

#include "planner/search/atlas.h"
#include "planner/search/heap.h"
#include "planner/search/tail.h"

typedef struct {
    Cell cell;
    Cost entry;
} JumpEnd;

/* All is borrowed until the answer. */
typedef struct {
    const GridSpace *space;
    EdgeSide side; /* EDGES_IN searches against the direction of travel */
    const Terminal *sources, *targets;
    size_t source_count, target_count;
    SearchOptions options;
    Tail tail; /* leads to one of the targets */
} JumpQuestion;

typedef struct {
    Cell cell;
    Cost cost, estimate;
    uint32_t parent; /* from there it is a trunk and then a branch, or a ride */
    uint8_t arrival; /* the last step's heading, or HEADING_RIDE for any other way to get here */
    bool is_expanded;
} JumpPoint;

typedef struct {
    uint64_t expanded;
    uint64_t rims;    /* of those: cells that had to be taken one by one */
    uint64_t covered; /* about how many cells its runs have passed */
} JumpEffort;

enum { JUMPER_OFFERS = 16 };

/* Zero has not begun. */
typedef struct {
    JumpQuestion question;
    JumpEnd *ends; /* the targets */
    JumpPoint *points;
    uint32_t *slots; /* a hash table of the points by cell: an index plus one, or 0 */
    uint32_t point_count, slot_bits;
    Heap heap;
    Cost bound;    /* only a cheaper way is of use */
    uint32_t last; /* the point where the best way ends or meets the tail, plus one */
    size_t kept;   /* how many points of the tail it then takes */
    int32_t long_run_tiles;
    bool failed;
    JumpEffort effort;
    Edge *edges; /* scratch */
    uint64_t offered;
    size_t offer_count; /* that wait */
    JumpPoint offers[JUMPER_OFFERS];
} Jumper;

/* False without memory. Free it either way. */
bool jumper_begin(Jumper *jumper, const JumpQuestion *question);

/* Takes one point, and its work from `*work`. The result is as that of search_run. */
SearchResult jumper_step(Jumper *jumper, int64_t *work);

/* After SEARCH_FOUND: the way from a source to a target, as search_legs has it, from malloc. NULL without memory. */
Edge *jumper_legs(const Jumper *jumper, size_t *count);

size_t jumper_bytes(const Jumper *jumper);
void jumper_free(Jumper *jumper);
