/* A VDA 5050 order in the making, and all that differs between its versions. Add nodes and edges in turn. */
#pragma once

#include "api/query.h"

typedef struct {
    const OrderHeader *header;
    json_t *nodes, *edges;
    json_int_t first_sequence;
    json_int_t base_parts; /* the nodes and edges that are released */
    bool failed;           /* memory ran out */
} OrderDraft;

typedef struct {
    const char *id, *map_id;
    Point point;
    bool has_yaw;
    double yaw;
    double deviation; /* or 0 */
} OrderNode;

typedef struct {
    const char *id;
    double length, max_speed; /* the second may be 0 */
    bool has_orientation;
    double orientation;
    const json_t *segment; /* optional: as a route's segment has it */
} OrderEdge;

/* All base, and counted from 0. */
OrderDraft order_draft(const OrderHeader *header);

/* These return the new part's list of actions, which is NULL without memory. */
json_t *order_add_node(OrderDraft *draft, const OrderNode *node);
json_t *order_add_edge(OrderDraft *draft, const OrderEdge *edge);

/* `offered` is the JSON of a graph's action, and the errand's parameters are laid over its own. Either may be NULL. */
void order_add_action(OrderDraft *draft, json_t *actions, const char *offered, const Errand *errand);

/* Frees the draft. NULL without memory. */
json_t *order_finish(OrderDraft *draft, int64_t now_ms);
