/* One incremental shortest-path search over any space. It grows a tree from its roots towards its targets, and keeps
 * the tree when edges change or the targets move. A session's roots are its goals, and its target is the vehicle. */
#pragma once

#include "planner/search/space.h"

#include <stddef.h>

typedef struct Search Search;

typedef enum { SEARCH_BACKWARD, SEARCH_FORWARD } SearchDirection;

/* A root or target, with the cost of getting onto or off the space there. */
typedef struct {
    Node node;
    Cost entry;
} Terminal;

typedef enum {
    SEARCH_PAUSED,    /* out of work; run it again */
    SEARCH_FOUND,     /* search_legs holds a cheapest way */
    SEARCH_NO_BETTER, /* no way is cheaper than the ceiling; with COST_INFINITE, there is none */
    SEARCH_NO_MEMORY, /* the search can only be freed */
} SearchResult;

/* One node taken from the queue, as D* Lite sees it just before it is expanded. */
typedef struct {
    Cell place;
    Cost g, rhs, key;
    bool expands; /* otherwise it is only checked, and does not count */
} SearchStep;

typedef void SearchObserver(const void *context, const SearchStep *step);

typedef struct {
    Cost ceiling;
    size_t queue_cap;         /* in a hasty space: the worst entries beyond so many are dropped; 0 is none */
    SearchObserver *observer; /* optional */
    const void *context;
} SearchOptions;

/* NULL without memory. It must be aimed before anything else. */
Search *search_new(const Space *space, SearchDirection direction, const Terminal *roots, size_t root_count);
void search_free(Search *search);

/* Sets the targets, at least one, and starts a new question. False without memory. */
bool search_aim(Search *search, const Space *space, const Terminal *targets, size_t count);

/* Must be called for both ends of every edge that appeared or got cheaper, then search_aim. Edges that vanished or got
 * dearer need no call. False without memory, after which the search can only be freed. */
bool search_lower(Search *search, const Space *space, Node node);

/* Works until there is an answer or `*work` is used up, at one unit for each node looked at. Where it pauses has no
 * effect on the answer. */
SearchResult search_run(Search *search, const Space *space, const SearchOptions *options, int64_t *work);

/* The way found, from a target to a root. The first leg is the target with its entry cost; each further one ends a
 * straight run, and holds that run's cost. */
const Edge *search_legs(const Search *search, size_t *count);

/* Makes the legs run from the root to the target. Aim the search before it runs again. */
void search_turn_round(Search *search);

/* Whether its queue has passed a cap. */
bool search_has_dropped(const Search *search);

/* The cost of the way found, with both entry costs. */
Cost search_cost(const Search *search);

/* A node's cost from the roots, once a first question has run dry. */
Cost search_value(const Search *search, Node node);

bool search_has_reached(const Search *search, Node node);

/* Moves `*node` to the first node at or after it that the search holds. False at the end. */
bool search_next_node(const Search *search, const Space *space, uint64_t *node);

/* False only if no node of this node's page was ever touched. */
bool search_has_page(const Search *search, Node node);

uint64_t search_expansions(const Search *search);
size_t search_bytes(const Search *search);
