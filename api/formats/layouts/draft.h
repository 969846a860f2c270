/* A graph in our own JSON, while a translator writes it. After an allocation fails the draft takes nothing more and
 * cannot be finished, so translators check only where they would read back what they wrote. */
#pragma once

#include "api/formats/tally.h"

typedef struct {
    const Reader *reader;
    json_t *graph, *nodes, *edges;
    json_t *scratch; /* an array of what lives only as long as the draft */
    size_t used_bytes, taken_bytes;
    bool failed;
    Tally tally;
} Draft;

Draft draft_begin(const Reader *reader);

/* Gives the budget back. Returns the graph if it is `whole` and nothing failed, or else NULL with a problem. */
json_t *draft_end(Draft *draft, bool whole);

/* Counts memory against the budget until the draft ends. */
bool draft_charge(Draft *draft, size_t bytes);

/* These take over `value`, for which NULL is a failed allocation. They return it borrowed, or NULL. */
json_t *draft_put(Draft *draft, json_t *object, const char *key, json_t *value);
json_t *draft_add(Draft *draft, json_t *array, json_t *value);

/* Adds to the array under `key`, which is made if need be. */
json_t *draft_add_under(Draft *draft, json_t *object, const char *key, json_t *value);

/* An empty object that the draft owns. */
json_t *draft_table(Draft *draft);

/* These borrow their arguments. `level` and an edge's `id` may be NULL. */
json_t *draft_node(Draft *draft, json_t *id, double x, double y, json_t *level);
json_t *draft_edge(Draft *draft, json_t *id, json_t *from, json_t *to);
json_t *draft_action(Draft *draft, json_t *element, json_t *name, bool required);
json_t *draft_station(Draft *draft, json_t *name);

/* Closes a node or edge to every vehicle. Unlike a wall, no delta opens it. */
void draft_forbid(Draft *draft, json_t *element);

/* As tally_warn. A draft that has failed may lack the names for it. */
#define draft_warn(draft, ...) ((draft)->failed ? (void)0 : tally_warn(&(draft)->tally, __VA_ARGS__))
