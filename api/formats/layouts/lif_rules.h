/* What one entry of a LIF node's or edge's properties says. The names of both versions are taken in either. */
#pragma once

#include "api/formats/layouts/loose.h"

/* As many as a graph may have of vehicle types, and of load sets. */
enum { LIF_MOST_NAMES = 64 };

typedef struct {
    bool unloaded, loaded;
    json_t *sets; /* that a loaded vehicle may carry; NULL for all */
} LifLoads;

typedef struct {
    Draft *draft;
    const Field *field;
    const char *owner; /* the id of the node or edge */
    json_t *rules;     /* an object that takes our keys */
    LifLoads loads;
    bool closed; /* by something that cannot be honoured */
} LifEntry;

/* An array of names, which the draft owns. */
bool lif_read_types(Draft *draft, const Field *entry, json_t **types);

bool lif_read_loads(Draft *draft, const Field *restriction, LifLoads *loads);

/* What both admit. */
LifLoads lif_common_loads(Draft *draft, LifLoads first, LifLoads second);

bool lif_read_node_entry(LifEntry *entry);
bool lif_read_edge_entry(LifEntry *entry);
